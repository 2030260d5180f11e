// What the mouse, the pen and the keys do in the viewport.
#include <QMouseEvent>
#include <cmath>
#include <glm/glm.hpp>

#include "ui/viewport/viewport_state.h"

namespace seamline {
namespace {

constexpr double kZoomPerNotch = 1.2;

glm::dvec2 point_of(const QSinglePointEvent& event) {
  return {event.position().x(), event.position().y()};
}

Pointer pointer_of(const QMouseEvent& event) {
  return {point_of(event), event.modifiers()};
}

}  // namespace

void Viewport::State::use_tool(const std::function<void(ViewportTool&, const Stage&)>& call) {
  // The tool's edits replace the preview's project while the stage is in use.
  const auto project = preview.project();
  if (!panel_tool || !project || project->cameras.empty()) return;
  call(*panel_tool, {view, *project, preview.time()});
  if (panel_tool) self.setCursor(panel_tool->cursor());
  overlay->update();
}

void Viewport::State::change_tool(ToolKind kind, ViewportTool* own, QWidget* panel) {
  if (kind == tool && own == panel_tool) return;
  release();
  if (const auto before = std::exchange(panel_tool, own)) before->put_down();
  tool = kind;
  tool_panel = panel;
  if (hover) hover_at({*hover});
  refresh_overlay();
  overlay->update();
  emit self.tool_changed();
}

bool Viewport::State::offer_press(const Pointer& pointer) {
  bool taken = false;
  use_tool([&](ViewportTool& own, const Stage& stage) { taken = own.press(stage, pointer); });
  if (taken) press = {.button = Qt::LeftButton, .last = pointer.point, .dragging = true, .by_tool = true};
  return taken;
}

void Viewport::State::hover_at(const Pointer& pointer) {
  if (panel_tool) return use_tool([&](ViewportTool& own, const Stage& stage) { own.hover(stage, pointer); });
  const auto grip = grip_at(pointer);
  self.setCursor(grip ? grip->cursor : Qt::ArrowCursor);
}

void Viewport::State::move_to(const Pointer& pointer, Qt::MouseButtons buttons) {
  if (!std::exchange(hover, pointer.point) && view.mode() == ViewMode::reframe) overlay->update();
  ask_for_readout();
  if (press && !buttons.testFlag(press->button)) release();
  if (!press) return hover_at(pointer);
  if (!press->by_tool) return drag_to(pointer);
  use_tool([&](ViewportTool& own, const Stage& stage) { own.drag(stage, pointer); });
}

std::optional<Grip> Viewport::State::grip_at(const Pointer& pointer) const {
  if (!preview.project() || panel_tool) return std::nullopt;
  const Stage stage{view, *preview.project(), preview.time()};
  if (view.mode() == ViewMode::sources) return grip_crop(stage, pointer.point, selected);
  if (tool != ToolKind::move_camera) return std::nullopt;
  return grip_camera(stage, pointer.point, selected, pointer.modifiers.testFlag(Qt::ShiftModifier));
}

void Viewport::State::drag_to(const Pointer& pointer) {
  const glm::dvec2 point = pointer.point;
  if (!press->dragging) {
    constexpr double kSlack = 3;
    if (glm::distance(point, press->last) < kSlack) return;
    press->dragging = true;
    if (press->grip) emit self.gesture_began();
    self.setCursor(press->grip ? press->grip->cursor : Qt::ClosedHandCursor);
  }
  if (!press->grip && view.mode() == ViewMode::reframe) {
    return steering.drag(std::exchange(press->last, point), point,
                         pointer.modifiers.testFlag(Qt::ShiftModifier));
  }
  if (!press->grip) {
    view.drag(std::exchange(press->last, point), point);
    return view_changed();
  }
  const Grip grip = *press->grip;
  emit self.edit_requested(grip.name, [grip, point, seen = view, time = preview.time()](Project& project) {
    // A key may have removed it during the drag.
    if (grip.camera >= std::ssize(project.cameras)) return;
    grip.move(project.cameras[grip.camera], {seen, project, time}, point);
  });
}

void Viewport::State::release() {
  const auto ended = std::exchange(press, std::nullopt);
  steering.finish();
  if (ended && ended->dragging && ended->grip) emit self.gesture_ended();
  if (ended && ended->by_tool && panel_tool) {
    panel_tool->release();
    overlay->update();
  }
  panel_tool ? self.setCursor(panel_tool->cursor()) : self.unsetCursor();
}

void Viewport::set_tool(ToolKind tool) {
  state_->change_tool(tool, nullptr, nullptr);
}

void Viewport::set_tool(ViewportTool& tool, QWidget& panel) {
  panel.installEventFilter(this);
  state_->change_tool(state_->tool, &tool, &panel);
}

void Viewport::drop_tool() {
  set_tool(state_->tool);
}

ViewportTool* Viewport::panel_tool() const {
  return state_->panel_tool;
}

ToolKind Viewport::tool() const {
  return state_->tool;
}

bool Viewport::event(QEvent* event) {
  // A view that took this one's place may have changed the preview's request.
  if (event->type() == QEvent::Show) state_->view_changed();
  if (event->type() == QEvent::Leave) {
    state_->hover.reset();
    if (!state_->press) state_->steering.finish();
    if (mode() == ViewMode::reframe) repaint_overlay();
    state_->ask_for_readout();
    state_->use_tool([](ViewportTool& tool, const Stage& stage) { tool.hover(stage, std::nullopt); });
  } else if (event->type() == QEvent::Enter && state_->panel_tool) {
    // The tool's keys work wherever its cursor shows, unless a value is being typed.
    const QWidget* focused = window()->focusWidget();
    if (focused == nullptr || !focused->testAttribute(Qt::WA_InputMethodEnabled)) setFocus();
  } else if (event->type() == QEvent::Show) {
    // Another view may have changed the preview's request meanwhile.
    state_->view_changed();
  } else if (event->type() == QEvent::ShortcutOverride) {
    if (state_->panel_tool && state_->panel_tool->wants_key(*static_cast<QKeyEvent*>(event))) {
      event->accept();
      return true;
    }
  } else if (event->type() == QEvent::NativeGesture) {
    const auto& gesture = *static_cast<QNativeGestureEvent*>(event);
    if (gesture.gestureType() == Qt::ZoomNativeGesture) {
      state_->zoom(1 + gesture.value(), point_of(gesture));
      return true;
    }
  }
  return QOpenGLWidget::event(event);
}

bool Viewport::eventFilter(QObject* watched, QEvent* event) {
  // A spontaneous one is the window being minimised.
  if ((event->type() == QEvent::Hide || event->type() == QEvent::Show) && !event->spontaneous()) {
    if (event->type() == QEvent::Hide && watched == state_->tool_panel) drop_tool();
    state_->refresh_overlay();
    repaint_overlay();
  }
  return false;
}

void Viewport::keyPressEvent(QKeyEvent* event) {
  if (!state_->panel_tool || !state_->panel_tool->wants_key(*event))
    return QOpenGLWidget::keyPressEvent(event);
  state_->use_tool([&](ViewportTool& tool, const Stage& stage) { tool.key(stage, *event); });
}

void Viewport::tabletEvent(QTabletEvent* event) {
  const Pointer pointer{point_of(*event), event->modifiers(), event->pressure(),
                        event->pointerType() == QPointingDevice::PointerType::Eraser};
  const bool in_stroke = state_->press && state_->press->by_tool;
  // What is not accepted comes again as a mouse event.
  event->setAccepted(in_stroke);
  if (event->type() == QEvent::TabletPress && event->button() == Qt::LeftButton && !state_->press) {
    setFocus();
    event->setAccepted(state_->offer_press(pointer));
  } else if (in_stroke) {
    state_->move_to(pointer, event->buttons());
  }
}

void Viewport::mousePressEvent(QMouseEvent* event) {
  // A dialog or another program may have taken the last drag's release.
  if (state_->press && event->buttons() != event->button()) return;
  state_->release();
  if (event->button() == Qt::LeftButton && state_->offer_press(pointer_of(*event))) return;
  const auto grip = event->button() == Qt::LeftButton ? state_->grip_at(pointer_of(*event)) : std::nullopt;
  state_->press = State::Press{event->button(), point_of(*event), grip};
  if (grip) emit camera_clicked(grip->camera);
}

void Viewport::mouseMoveEvent(QMouseEvent* event) {
  state_->move_to(pointer_of(*event), event->buttons());
}

void Viewport::mouseReleaseEvent(QMouseEvent* event) {
  if (!state_->press || event->button() != state_->press->button) return;
  const bool clicked = !state_->press->dragging && event->button() == Qt::LeftButton;
  state_->release();
  if (const auto& project = state_->preview.project(); clicked && project) {
    const Stage stage{state_->view, *project, state_->preview.time()};
    if (const auto seen = stage.camera_at(point_of(*event))) emit camera_clicked(seen->camera);
  }
}

void Viewport::mouseDoubleClickEvent(QMouseEvent* event) {
  if (state_->panel_tool) {
    bool taken = false;
    state_->use_tool([&](ViewportTool& tool, const Stage& stage) {
      taken = event->button() == Qt::LeftButton && tool.double_click(stage, pointer_of(*event));
    });
    if (!taken) mousePressEvent(event);
    return;
  }
  const auto ray = state_->view.ray_at(point_of(*event));
  if (event->button() != Qt::LeftButton || mode() == ViewMode::sources || !ray) return mousePressEvent(event);
  const glm::dvec2 bearing = glm::degrees(bearing_of(*ray));
  if (mode() == ViewMode::reframe) return state_->steering.look_at(bearing.x, bearing.y);
  set_mode(ViewMode::look_around);
  state_->view.look_at(bearing.x, bearing.y);
  state_->view_changed();
}

void Viewport::wheelEvent(QWheelEvent* event) {
  const double notches = event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep};
  state_->zoom(std::pow(kZoomPerNotch, notches), point_of(*event));
}

}  // namespace seamline
