#include "ui/window/editor.h"

#include <QDockWidget>
#include <QFile>
#include <QLabel>
#include <QMenu>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QTimer>
#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>

#include "app/document/auto_stitch.h"
#include "app/document/calibrator.h"
#include "app/document/document.h"
#include "app/document/footage_files.h"
#include "app/document/paths.h"
#include "ui/inputs/input_list.h"
#include "ui/live_panel/live_commands.h"
#include "ui/timeline/seam_lanes.h"
#include "ui/timeline/timeline_bar.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/theme.h"
#include "ui/window/history_list.h"
#include "ui/window/panel_rail.h"
#include "ui/window/view_bar.h"

namespace seamline {
namespace {

constexpr int kHeaderHeight = 36;

/// A dock's title bar. Dragging its empty part moves the dock.
class DockHeader : public QWidget {
 public:
  explicit DockHeader(QWidget* title, const QList<QAction*>& buttons) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 0, 6, 0);
    row->setSpacing(2);
    row->addWidget(title);
    row->addStretch();
    for (QAction* action : buttons) {
      auto* button = new QToolButton;
      button->setDefaultAction(action);
      row->addWidget(button);
    }
  }
  [[nodiscard]] QSize sizeHint() const override { return {QWidget::sizeHint().width(), kHeaderHeight}; }
};

bool only_stills(const Preview& preview) {
  return !preview.sources().empty() &&
         std::ranges::all_of(preview.sources(), [](const SourcePreview& source) {
           return source.state.info && source.state.info->kind == SourceKind::still;
         });
}

}  // namespace

Editor::Editor(Document& document, JobRunner& jobs, std::shared_ptr<Device> device, const EditorMenus& menus,
               QWidget* parent)
    : QMainWindow(parent),
      document_(document),
      preview_(std::move(device)),
      calibrator_(new Calibrator(document, jobs, preview_.device(), this)),
      automatic_(new AutoStitch(document, jobs, preview_.device(), *calibrator_, this)),
      viewport_(new Viewport(preview_)),
      views_(new QStackedWidget),
      split_(new QSplitter(Qt::Vertical)),
      centre_(new QVBoxLayout),
      rail_(new PanelRail),
      first_panel_(QSettings().value("editor/panel", tr("Calibrate")).toString()) {
  setWindowFlags(Qt::Widget);
  setContextMenuPolicy(Qt::NoContextMenu);
  setDockOptions({});
  setCentralWidget(new QWidget);
  centralWidget()->setLayout(centre_);
  centre_->setContentsMargins({});
  centre_->setSpacing(0);
  centre_->addWidget(split_, 1);
  split_->addWidget(views_);
  split_->setStretchFactor(0, 1);
  split_->setChildrenCollapsible(false);
  views_->addWidget(viewport_);
  dock_panels();
  connect_document();

  to_build_ = {[this, menus] { add_picture(*menus.view); },
               [this, menus, &jobs] { add_timeline(jobs, *menus.playback); },
               [this, menus] { add_inputs(menus); }};
  plan_panels(jobs, menus);
  to_build_.emplace_back([this, menus] { arrange_docks(menus); });
  QTimer::singleShot(0, this, &Editor::build_next);
}

void Editor::build_next() {
  if (to_build_.empty()) {
    // Only now, so that every part hears all that the preview has to say of it.
    preview_.set_project(document_.snapshot());
    return emit built();
  }
  to_build_.front()();
  to_build_.pop_front();
  // The turn between is Qt's, in which it styles and lays out the new widgets.
  QTimer::singleShot(0, this, [this] { QTimer::singleShot(0, this, &Editor::build_next); });
}

void Editor::add_picture(QMenu& menu) {
  view_bar_ = new ViewBar(*viewport_, menu, centralWidget());
  view_bar_->setFixedHeight(kHeaderHeight);
  centre_->insertWidget(0, view_bar_);
  viewport_->setFocusPolicy(Qt::StrongFocus);
  viewport_->setAccessibleName(tr("Picture"));
  setFocusProxy(viewport_);
}

void Editor::add_timeline(JobRunner& jobs, QMenu& menu) {
  auto* foot = new QToolBar;
  foot->setObjectName("timeline");
  foot->setMovable(false);
  addToolBar(Qt::BottomToolBarArea, foot);
  auto* timeline = new TimelineBar(preview_, document_, jobs, menu, foot);
  connect(timeline->lanes(), &SeamLanes::look_requested, viewport_,
          [this](const Vector& direction) { viewport_->look_towards(direction, SeamLanes::kLookDegrees); });
  foot->addWidget(timeline);
  connect(&preview_, &Preview::sources_changed, foot,
          [this, foot] { foot->setVisible(!only_stills(preview_) && !preview_.is_live()); });
}

void Editor::arrange_docks(const EditorMenus& menus) {
  const QList<QDockWidget*> docks{inputs_dock_, panels_dock_};
  QDockWidget* history = add_history(*menus.edit);
  const auto reset_layout = [this, docks, history] {
    addDockWidget(Qt::LeftDockWidgetArea, docks[0]);
    addDockWidget(Qt::RightDockWidgetArea, docks[1]);
    splitDockWidget(docks[0], history, Qt::Vertical);
    history->hide();
    for (QDockWidget* dock : docks) dock->show();
    resizeDocks(docks, {256, 392}, Qt::Horizontal);
  };
  menus.view->addSeparator();
  for (const QDockWidget* dock : docks) menus.view->addAction(dock->toggleViewAction());
  add_command(*menus.view, this, {tr("Reset &Layout")}, reset_layout);
  reset_layout();
  restoreState(QSettings().value("editor/docks").toByteArray());
  rail_->show_panel(first_panel_);
}

Editor::~Editor() {
  // They show the preview, which would otherwise go first.
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void Editor::reread_footage() {
  const Document::Snapshot project = document_.snapshot();
  const auto go_back = [this, project, time = preview_.time()] {
    if (document_.snapshot() != project) return;
    preview_.seek(preview_.timeline().frame_at(time));
  };
  preview_.rewind();
  preview_.set_project(project);
  connect(&preview_, &Preview::timeline_changed, this, go_back, Qt::SingleShotConnection);
}

void Editor::save_layout() const {
  QSettings settings;
  settings.setValue("editor/docks", saveState());
  settings.setValue("editor/panel", rail_->tabText(rail_->currentIndex()));
}

void Editor::connect_document() {
  const auto show_project = [this] {
    if (to_build_.empty()) preview_.set_project(document_.snapshot());
  };
  const auto show_selection = [this] { viewport_->set_selected_camera(document_.selected_camera()); };
  const auto follow_playhead = [this] { document_.set_time(preview_.time()); };
  connect(&document_, &Document::was_reset, &preview_, &Preview::rewind);
  connect(&document_, &Document::seek_requested, &preview_, [this](Rational time) {
    const std::int64_t frames = preview_.timeline().frame_at(time) - preview_.frame();
    // A key between two frames must not hold up the way to the next.
    preview_.step(frames != 0 || time == preview_.time() ? frames : time < preview_.time() ? -1 : 1);
  });
  connect(&document_, &Document::changed, &preview_, show_project);
  connect(&document_, &Document::selection_changed, viewport_, show_selection);
  connect(&preview_, &Preview::frame_changed, &document_, follow_playhead);
  connect(&preview_, &Preview::timeline_changed, &document_, follow_playhead);
  connect(&preview_, &Preview::problem_changed, centre_, [this] { show_problem(); });
  connect(viewport_, &Viewport::camera_clicked, &document_, &Document::select_camera);
  connect(viewport_, &Viewport::gesture_began, &document_, &Document::begin_gesture);
  connect(viewport_, &Viewport::edit_requested, &document_, &Document::edit);
  connect(viewport_, &Viewport::gesture_ended, &document_, &Document::end_gesture);
  show_selection();
}

QDockWidget* Editor::add_dock(const QString& name, QWidget* title, QWidget* content,
                              const QList<QAction*>& buttons) {
  auto* dock = new QDockWidget(name, this);
  dock->setObjectName(name);
  dock->setAllowedAreas(Qt::LeftDockWidgetArea | Qt::RightDockWidgetArea);
  dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
  dock->setTitleBarWidget(new DockHeader(title, buttons));
  dock->setWidget(content);
  dock->setAutoFillBackground(true);
  return dock;
}

void Editor::add_inputs(const EditorMenus& menus) {
  auto* inputs = new InputList(document_, preview_, *menus.camera);
  inputs->setMinimumWidth(256);
  connect(inputs, &InputList::relink_requested, this, &Editor::relink_requested);
  connect(inputs, &InputList::address_change_requested, menus.live, &LiveCommands::change_address);
  inputs_dock_ = add_dock(tr("Inputs"), theme::label(tr("Inputs"), "title"), inputs,
                          {menus.add_footage, inputs->remove_action()});
}

QDockWidget* Editor::add_history(QMenu& menu) {
  auto* close = new QAction(theme::icon("close"), tr("Close the history"), this);
  QDockWidget* dock =
      add_dock(tr("History"), theme::label(tr("History"), "title"), new HistoryList(document_), {close});
  connect(close, &QAction::triggered, dock, &QWidget::close);
  dock->toggleViewAction()->setShortcut(Qt::CTRL | Qt::Key_H);
  menu.addSeparator();
  menu.addAction(dock->toggleViewAction());
  return dock;
}

void Editor::show_problem() {
  delete problem_;
  if (preview_.problem().isEmpty()) return;
  Notice notice{Notice::Kind::warning, {preview_.problem()}};
  const std::vector<Source>& sources = document_.project().sources;
  for (int i = 0; i < std::min(std::ssize(sources), std::ssize(preview_.sources())); ++i) {
    const QString error = QString::fromStdString(preview_.sources()[i].state.error);
    if (error.isEmpty() || sources[i].has_address()) continue;
    // The engine's own words send the user to the command line.
    if (is_undescribed(sources[i]) && preview_.problem().startsWith(error)) {
      notice.lines = {tr("%1 holds bare frames. Choose how to read them in the Format panel.")
                          .arg(to_text(sources[i].files.front().filename()))};
    }
    if (QFile::exists(to_text(sources[i].files.front()))) continue;
    notice.actions = {{tr("Relink…"), [this, i] { emit relink_requested(i); }}};
    break;
  }
  problem_ = new NoticeBar(notice);
  centre_->insertWidget(1, problem_);
}

}  // namespace seamline
