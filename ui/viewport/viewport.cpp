#include "ui/viewport/viewport.h"

#include <QCoreApplication>
#include <QMouseEvent>
#include <QOpenGLContext>
#include <QPainter>
#include <QTimer>
#include <cmath>
#include <glm/glm.hpp>

#include "app/preview/preview.h"
#include "compute/core/error.h"
#include "compute/core/geometry.h"
#include "ui/viewport/display.h"
#include "ui/viewport/grip.h"
#include "ui/viewport/ink.h"
#include "ui/viewport/overlay.h"
#include "ui/viewport/repaint_hold.h"
#include "ui/viewport/tool.h"
#include "ui/viewport/view_request.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// Reading a colour back waits for the GPU, and nobody reads faster.
constexpr std::chrono::milliseconds kReadoutInterval{60};
constexpr double kZoomPerNotch = 1.2;

glm::dvec2 point_of(const QSinglePointEvent& event) {
  return {event.position().x(), event.position().y()};
}

Pointer pointer_of(const QMouseEvent& event) {
  return {point_of(event), event.modifiers()};
}

}  // namespace

struct Viewport::State {
  struct Press {
    Qt::MouseButton button = Qt::NoButton;
    glm::dvec2 last{};
    std::optional<Grip> grip;  ///< Without one, the drag moves the view.
    bool dragging = false;
    bool by_tool = false;  ///< The panel's tool has taken it.
  };

  struct Painter {
    QPointer<QWidget> panel;
    OverlayPainter paint;
  };

  State(Viewport& owner, Preview& shown_preview) : self(owner), preview(shown_preview) {}

  /// With the context current. A failure takes the picture's place until the next picture.
  void use_display(const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      failure = error.what();
      refresh_overlay();
    }
  }

  void open_display() {
    const auto serve = [this] {
      if (!display) return;
      self.makeCurrent();
      display->serve();
    };
    failure.clear();
    use_display([&] {
      display.emplace(*preview.device(),
                      [this, serve] { QMetaObject::invokeMethod(&self, serve, Qt::QueuedConnection); });
      preview.set_canvas(display->canvas());
    });
    view_changed();
  }

  void close_display() {
    QObject::disconnect(context_watch);
    if (!display) return;
    preview.set_request({});
    preview.set_canvas(nullptr);
    self.makeCurrent();
    display.reset();
    self.doneCurrent();
  }

  /// At once rather than when painting, which a hidden window never does: the preview needs its cubemaps
  /// back.
  void take(const Picture& picture) {
    if (!display) return;
    self.makeCurrent();
    failure.clear();
    use_display([&] { display->take(picture); });
    shown = {.project = picture.project, .time = picture.time, .settled = picture.settled};
    undrawn = true;
    repaint_hold.release();
    refresh();
  }

  void forget_picture() {
    release();
    if (display) display->clear();
    shown = {};
    refresh();
  }

  void follow_project() {
    const ViewCamera before = view;
    view.set_sources(preview.project() ? sheet_sizes(*preview.project()) : std::vector<Size>());
    if (view != before) view_changed();
    if (shown.project && view.mode() != ViewMode::sources) repaint_hold.hold(self.window());
    refresh_overlay();
  }

  void view_changed() {
    if (display) preview.set_request(request_for(view, self.devicePixelRatioF(), display->filters()));
    requested_ratio = self.devicePixelRatioF();
    // Something else is now under the pointer.
    if (panel_tool && hover && !press) hover_at({*hover});
    refresh();
  }

  void refresh() {
    self.update();
    refresh_overlay();
    ask_for_readout();
  }

  void refresh_overlay() {
    // Outlines keep to the picture on show. Crops do not change the sources, so they need not wait for one.
    const bool sources = view.mode() == ViewMode::sources;
    const bool outlined = show_outlines || tool == ToolKind::move_camera;
    const auto project = sources ? preview.project() : outlined ? shown.project : nullptr;
    overlay->set_content({view, project, shown.time, selected, !show_outlines, failure});

    const auto& newest = preview.project();
    const bool wanted = panel_tool || std::ranges::any_of(painters, is_showing);
    Overlay::Content drawn;
    if (wanted && newest) drawn = {view, newest, outlines_move(*newest) ? preview.time() : 0, selected};
    if (std::exchange(drawn_for_panels, drawn) != drawn) overlay->update();
  }

  static bool is_showing(const Painter& painter) { return painter.panel && painter.panel->isVisible(); }

  void paint_for_panels(QPainter& painter) const {
    if (!preview.project() || preview.project()->cameras.empty()) return;
    const Stage stage{view, *preview.project(), preview.time()};
    for (const Painter& each : painters) {
      if (!is_showing(each)) continue;
      painter.save();
      each.paint(painter, stage);
      painter.restore();
    }
    if (!panel_tool) return;
    draw_caption(painter, self.rect(), panel_tool->hint());
    panel_tool->paint(painter, stage);
  }

  /// Does nothing unless a panel's tool has cameras to work on.
  void use_tool(const std::function<void(ViewportTool&, const Stage&)>& call) {
    // The tool's edits replace the preview's project while the stage is in use.
    const auto project = preview.project();
    if (!panel_tool || !project || project->cameras.empty()) return;
    call(*panel_tool, {view, *project, preview.time()});
    if (panel_tool) self.setCursor(panel_tool->cursor());
    overlay->update();
  }

  void change_tool(ToolKind kind, ViewportTool* own, QWidget* panel) {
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

  bool offer_press(const Pointer& pointer) {
    bool taken = false;
    use_tool([&](ViewportTool& own, const Stage& stage) { taken = own.press(stage, pointer); });
    if (taken) press = {.button = Qt::LeftButton, .last = pointer.point, .dragging = true, .by_tool = true};
    return taken;
  }

  void hover_at(const Pointer& pointer) {
    if (panel_tool)
      return use_tool([&](ViewportTool& own, const Stage& stage) { own.hover(stage, pointer); });
    const auto grip = grip_at(pointer);
    self.setCursor(grip ? grip->cursor : Qt::ArrowCursor);
  }

  void move_to(const Pointer& pointer, Qt::MouseButtons buttons) {
    hover = pointer.point;
    ask_for_readout();
    if (press && !buttons.testFlag(press->button)) release();
    if (!press) return hover_at(pointer);
    if (!press->by_tool) return drag_to(pointer.point);
    use_tool([&](ViewportTool& own, const Stage& stage) { own.drag(stage, pointer); });
  }

  void ask_for_readout() {
    if ((hover || !readout.isEmpty()) && !readout_timer.isActive()) readout_timer.start(kReadoutInterval);
  }

  void read_out() {
    QString text;
    if (hover && display && shown.project) {
      self.makeCurrent();
      use_display([&] {
        const auto colour = display->colour_at(view, self.devicePixelRatioF(), *hover);
        text = Stage{view, *shown.project, shown.time}.readout(*hover, colour);
      });
    }
    if (std::exchange(readout, text) != text) emit self.readout_changed(text);
  }

  [[nodiscard]] std::optional<Grip> grip_at(const Pointer& pointer) const {
    if (!preview.project() || panel_tool) return std::nullopt;
    const Stage stage{view, *preview.project(), preview.time()};
    if (view.mode() == ViewMode::sources) return grip_crop(stage, pointer.point, selected);
    if (tool != ToolKind::move_camera) return std::nullopt;
    return grip_camera(stage, pointer.point, selected, pointer.modifiers.testFlag(Qt::ShiftModifier));
  }

  void drag_to(glm::dvec2 point) {
    if (!press->dragging) {
      constexpr double kSlack = 3;
      if (glm::distance(point, press->last) < kSlack) return;
      press->dragging = true;
      if (press->grip) emit self.gesture_began();
      self.setCursor(press->grip ? press->grip->cursor : Qt::ClosedHandCursor);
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

  void release() {
    const auto ended = std::exchange(press, std::nullopt);
    if (ended && ended->dragging && ended->grip) emit self.gesture_ended();
    if (ended && ended->by_tool && panel_tool) {
      panel_tool->release();
      overlay->update();
    }
    panel_tool ? self.setCursor(panel_tool->cursor()) : self.unsetCursor();
  }

  Viewport& self;
  Preview& preview;
  ViewCamera view;
  double requested_ratio = 1;
  std::optional<Display> display;
  QMetaObject::Connection context_watch;
  Overlay* overlay = new Overlay(&self, [this](QPainter& painter) { paint_for_panels(painter); });
  Picture shown;  ///< Without its pixels.
  bool undrawn = false;
  QString failure;
  RepaintHold repaint_hold;

  ToolKind tool = ToolKind::look;
  QPointer<ViewportTool> panel_tool;
  QPointer<QWidget> tool_panel;
  std::vector<Painter> painters;
  Overlay::Content drawn_for_panels;
  int selected = -1;
  bool show_outlines = false;
  bool show_clipping = false;
  std::optional<Press> press;
  std::optional<glm::dvec2> hover;
  QString readout;
  QTimer readout_timer;
};

void Viewport::prepare_application() {
  QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
  QSurfaceFormat format;
  format.setVersion(3, 3);
  format.setProfile(QSurfaceFormat::CoreProfile);
  QSurfaceFormat::setDefaultFormat(format);
}

Viewport::Viewport(Preview& preview, QWidget* parent)
    : QOpenGLWidget(parent), state_(std::make_unique<State>(*this, preview)) {
  setMouseTracking(true);
  setMinimumSize(160, 90);
  setContextMenuPolicy(Qt::PreventContextMenu);
  state_->readout_timer.setSingleShot(true);
  connect(&state_->readout_timer, &QTimer::timeout, this, [this] { state_->read_out(); });
  connect(&preview, &Preview::picture_ready, this, [this](const Picture& picture) { state_->take(picture); });
  connect(&preview, &Preview::project_changed, this, [this] { state_->follow_project(); });
  connect(&preview, &Preview::rewound, this, [this] { state_->forget_picture(); });
  state_->follow_project();
}

Viewport::~Viewport() {
  state_->close_display();
}

ViewMode Viewport::mode() const {
  return state_->view.mode();
}

void Viewport::set_mode(ViewMode mode) {
  if (mode == this->mode()) return;
  state_->release();
  state_->view.set_mode(mode);
  state_->view_changed();
  emit mode_changed();
}

void Viewport::zoom(double factor) {
  state_->view.zoom(factor, state_->view.size() / 2.0);
  state_->view_changed();
}

void Viewport::reset_view() {
  state_->view.reset();
  state_->view_changed();
}

const ViewCamera& Viewport::view() const {
  return state_->view;
}

void Viewport::look_towards(const Vector& direction, std::optional<double> fov_degrees) {
  glm::dvec3 ray(direction.x, direction.y, direction.z);
  if (const auto& project = state_->preview.project())
    ray = panorama_from_rig(*project, state_->preview.time()) * ray;
  const glm::dvec2 bearing = glm::degrees(bearing_of(ray));
  set_mode(ViewMode::look_around);
  if (fov_degrees) state_->view.set_field(*fov_degrees);
  state_->view.look_at(bearing.x, bearing.y);
  state_->view_changed();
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

void Viewport::add_painter(QWidget& panel, OverlayPainter painter) {
  panel.installEventFilter(this);
  state_->painters.push_back({&panel, std::move(painter)});
  repaint_overlay();
}

void Viewport::repaint_overlay() {
  state_->overlay->update();
}

void Viewport::set_selected_camera(int camera) {
  state_->selected = camera;
  state_->refresh_overlay();
}

void Viewport::set_show_outlines(bool show) {
  state_->show_outlines = show;
  state_->refresh_overlay();
}

void Viewport::set_show_clipping(bool show) {
  state_->show_clipping = show;
  update();
}

void Viewport::initializeGL() {
  state_->context_watch =
      connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { state_->close_display(); });
  state_->open_display();
}

void Viewport::paintGL() {
  State& state = *state_;
  if (!state.display) return;
  // The window has moved to another screen.
  if (devicePixelRatioF() != state.requested_ratio) state.view_changed();
  state.use_display(
      [&] { state.display->draw(state.view, devicePixelRatioF(), state.show_clipping, theme::kCanvas); });
  if (std::exchange(state.undrawn, false)) emit picture_drawn(state.shown.project.get(), state.shown.settled);
}

bool Viewport::event(QEvent* event) {
  if (event->type() == QEvent::Leave) {
    state_->hover.reset();
    state_->ask_for_readout();
    state_->use_tool([](ViewportTool& tool, const Stage& stage) { tool.hover(stage, std::nullopt); });
  } else if (event->type() == QEvent::Enter && state_->panel_tool) {
    // The tool's keys work wherever its cursor shows, unless a value is being typed.
    const QWidget* focused = window()->focusWidget();
    if (focused == nullptr || !focused->testAttribute(Qt::WA_InputMethodEnabled)) setFocus();
  } else if (event->type() == QEvent::ShortcutOverride) {
    if (state_->panel_tool && state_->panel_tool->wants_key(*static_cast<QKeyEvent*>(event))) {
      event->accept();
      return true;
    }
  } else if (event->type() == QEvent::NativeGesture) {
    const auto& gesture = *static_cast<QNativeGestureEvent*>(event);
    if (gesture.gestureType() == Qt::ZoomNativeGesture) {
      state_->view.zoom(1 + gesture.value(), point_of(gesture));
      state_->view_changed();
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

void Viewport::resizeEvent(QResizeEvent* event) {
  state_->view.set_size({width(), height()});
  state_->overlay->setGeometry(rect());
  QOpenGLWidget::resizeEvent(event);
  state_->view_changed();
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
  set_mode(ViewMode::look_around);
  state_->view.look_at(bearing.x, bearing.y);
  state_->view_changed();
}

void Viewport::wheelEvent(QWheelEvent* event) {
  const double notches = event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep};
  state_->view.zoom(std::pow(kZoomPerNotch, notches), point_of(*event));
  state_->view_changed();
}

}  // namespace seamline
