// The keyframe lane's context menu.
#include <QContextMenuEvent>
#include <QMenu>

#include "app/document/document.h"
#include "app/preview/preview.h"
#include "ui/timeline/key_lane.h"

namespace seamline {

QStringList KeyLane::easing_names() {
  return {tr("Linear"), tr("Smooth"), tr("Hold")};
}

void KeyLane::add_stroke_commands(QMenu& menu, const Keyframe& here) {
  for (const bool on : {true, false}) {
    const QString text =
        on ? tr("Stroke %1 of Camera %2 On from Playhead") : tr("Stroke %1 of Camera %2 Off from Playhead");
    menu.addAction(text.arg(here.track.stroke + 1).arg(here.track.camera), this, [=, this] {
      const auto change = [&](Project& project) { switch_stroke(project, here, on, kDefaultFadeSeconds); };
      if (document_.edit(tr("Key stroke"), change)) select({here});
    });
  }
}

void KeyLane::add_parameter_commands(QMenu& menu, const Keyframe& here) {
  menu.addAction(tr("Stop Animating %1").arg(name_of(*here.track.parameter)), this, [=, this] {
    document_.edit(tr("Delete keys"),
                   [&](Project& project) { remove_all_keys(project, *here.track.parameter, here.time); });
  });
  const std::optional<Easing> current = easing();
  if (!current) return;
  menu.addSeparator();
  for (const Easing each : {Easing::linear, Easing::smooth, Easing::hold}) {
    QAction* action =
        menu.addAction(easing_names().at(static_cast<int>(each)), this, [=, this] { ease(each); });
    action->setCheckable(true);
    action->setChecked(each == current);
  }
}

void KeyLane::contextMenuEvent(QContextMenuEvent* event) {
  const auto track = track_at(event->pos());
  if (!track) return;
  const Keyframe here{*track, preview().time()};
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addAction(tr("Add Key at Playhead"), this, [=, this] { add(here); });
  if (track->is_stroke()) add_stroke_commands(*menu, here);
  menu->addAction(tr("Delete"), this, &KeyLane::remove_selected)->setEnabled(!selection_.empty());
  if (track->parameter) add_parameter_commands(*menu, here);
  menu->addSeparator();
  QMenu* animate = menu->addMenu(tr("Animate"));
  for (const Parameter& parameter : parameters_of(document_.project())) {
    const bool elsewhere = is_of_camera(parameter) && parameter.owner != document_.selected_camera();
    if (elsewhere || is_animated(document_.project(), parameter)) continue;
    animate->addAction(name_of(parameter), this, [=, this] { add({{.parameter = parameter}, here.time}); });
  }
  menu->popup(event->globalPos());
}

}  // namespace seamline
