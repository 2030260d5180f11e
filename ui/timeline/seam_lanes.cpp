#include "ui/timeline/seam_lanes.h"

#include <QComboBox>
#include <QMenu>
#include <QSpinBox>
#include <QToolBar>

#include "app/preview/preview.h"
#include "ui/timeline/key_lane.h"
#include "ui/timeline/lane_grid.h"
#include "ui/timeline/time_axis.h"
#include "ui/timeline/trouble_lane.h"
#include "ui/timeline/trouble_watch.h"
#include "ui/widgets/controls.h"

namespace seamline {

SeamLanes::SeamLanes(TimeAxis& axis, Document& document, JobRunner& jobs, QObject* parent)
    : QObject(parent),
      axis_(axis),
      watch_(new TroubleWatch(axis.preview(), jobs, this)),
      trouble_(new TroubleLane(axis, *watch_)),
      keys_(new KeyLane(axis, document)) {
  connect(trouble_, &TroubleLane::visited, this, &SeamLanes::look_requested);
}

void SeamLanes::add_rows(QGridLayout& grid) {
  add_lane(grid, tr("Trouble"), trouble_);
  add_lane(grid, keys_->make_titles(), keys_);
}

QToolBar* SeamLanes::make_commands(QMenu& menu) {
  QList<QAction*> need_motion;
  const auto add = [&](const Command& command, const std::function<void()>& run) {
    return need_motion.emplace_back(add_command(menu, this, command, run));
  };
  menu.addSeparator();
  const auto add_visit = [&](const Command& command, bool next) {
    return add_command(menu, this, command, [this, next] {
      if (axis_.preview().timeline().frame_count > 1)
        return trouble_->visit(next ? watch_->next_moment() : watch_->previous_moment());
      emit axis_.preview().noted(
          tr("A still has only one moment. The Masks panel's Cost view shows where seams are worst."));
    });
  };
  QAction* worst = add_visit(
      {tr("&Next Worst Moment"), Qt::Key_N, "trouble", tr("Go to the next worst moment on a seam")}, true);
  add_visit({tr("Previous Worst Moment"), Qt::SHIFT | Qt::Key_N}, false);
  add_remembered_toggle(menu, this, {tr("Score Seams in the Background")}, "timeline/score-seams",
                        [this](bool on) { watch_->set_enabled(on); });
  menu.addSeparator();
  QAction* previous =
      add({tr("Previous Key"), Qt::ALT | Qt::Key_Left, "key-previous"}, [this] { keys_->go_to_key(-1); });
  QAction* next = add({tr("Next Key"), Qt::ALT | Qt::Key_Right, "key-next"}, [this] { keys_->go_to_key(1); });
  QAction* key = add({tr("Add &Key"), Qt::CTRL | Qt::Key_K, "key", tr("Add a key at the playhead")},
                     [this] { keys_->add_at_playhead(); });
  QAction* remove =
      add_command(menu, this, {tr("&Delete Selected Keys")}, [this] { keys_->remove_selected(); });

  auto* fade = new QSpinBox;
  fade->setObjectName("fade");
  fade->setAccessibleName(tr("Cross-fade"));
  fade->setToolTip(tr("Frames of the cross-fade that ends at the selected key"));
  fade->setRange(0, 999);
  fade->setPrefix(tr("Fade "));
  fade->setSuffix(tr(" f"));
  fade->setButtonSymbols(QAbstractSpinBox::NoButtons);
  fade->setKeyboardTracking(false);
  fade->setFocusPolicy(Qt::ClickFocus);
  connect(fade, &QSpinBox::valueChanged, keys_, &KeyLane::set_fade_frames);
  connect(fade, &QSpinBox::editingFinished, keys_, [this, fade] {
    if (fade->hasFocus()) keys_->setFocus();
  });

  auto* easing = new QComboBox;
  easing->setObjectName("easing");
  easing->setAccessibleName(tr("Easing"));
  easing->setToolTip(tr("How the value runs from the selected key to the next"));
  easing->addItems(KeyLane::easing_names());
  connect(easing, &QComboBox::activated, keys_, [this](int index) {
    keys_->ease(static_cast<Easing>(index));
    keys_->setFocus();
  });
  easing->setFixedHeight(fade->sizeHint().height());

  auto* bar = new QToolBar;
  bar->setIconSize({16, 16});
  bar->addAction(worst);
  bar->addSeparator();
  bar->addActions({previous, key, next});
  QAction* fade_place = bar->addWidget(fade);
  QAction* easing_place = bar->addWidget(easing);
  bar->addSeparator();

  const auto show_state = [=, this] {
    const std::optional<int> frames = keys_->fade_frames();
    const std::optional<Easing> eased = keys_->easing();
    const QSignalBlocker quiet(fade);
    fade->setValue(frames.value_or(0));
    fade_place->setVisible(frames || !eased);
    fade->setEnabled(frames.has_value());
    easing->setCurrentIndex(static_cast<int>(eased.value_or(Easing::linear)));
    easing_place->setVisible(eased.has_value());
    remove->setEnabled(frames || eased);
    for (QAction* action : need_motion) action->setEnabled(axis_.preview().timeline().frame_count > 1);
  };
  connect(keys_, &KeyLane::state_changed, fade, show_state);
  connect(&axis_.preview(), &Preview::timeline_changed, fade, show_state);
  show_state();
  return bar;
}

}  // namespace seamline
