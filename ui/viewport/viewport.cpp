#include "ui/viewport/viewport.h"

#include <QCoreApplication>
#include <QOpenGLContext>
#include <QPainter>
#include <glm/glm.hpp>

#include "compute/core/error.h"
#include "compute/core/geometry.h"
#include "ui/viewport/ink.h"
#include "ui/viewport/view_request.h"
#include "ui/viewport/viewport_state.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// Reading a colour back waits for the GPU, and nobody reads faster.
constexpr std::chrono::milliseconds kReadoutInterval{60};

}  // namespace

void Viewport::State::use_display(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    failure = error.what();
    refresh_overlay();
  }
}

void Viewport::State::open_display() {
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

void Viewport::State::close_display() {
  QObject::disconnect(context_watch);
  if (!display) return;
  preview.set_request({});
  preview.set_canvas(nullptr);
  self.makeCurrent();
  display.reset();
  self.doneCurrent();
}

void Viewport::State::take(const Picture& picture) {
  if (!display) return;
  self.makeCurrent();
  failure.clear();
  use_display([&] { display->take(picture); });
  shown = {.project = picture.project, .time = picture.time, .settled = picture.settled};
  undrawn = true;
  repaint_hold.release();
  follow_frame() ? view_changed() : refresh();
}

void Viewport::State::forget_picture() {
  release();
  if (display) display->clear();
  shown = {};
  refresh();
}

void Viewport::State::follow_project() {
  const ViewCamera before = view;
  view.set_sources(preview.project() ? sheet_sizes(*preview.project()) : std::vector<Size>());
  const bool steered = follow_frame();
  if (view != before) view_changed();
  if (shown.project && view.mode() != ViewMode::sources && !steered) repaint_hold.hold(self.window());
  refresh_overlay();
}

bool Viewport::State::follow_frame() {
  if (view.mode() != ViewMode::reframe || !preview.project()) return false;
  const auto frame =
      view_geometry({}, preview.project()->reframe, shown.project ? shown.time : preview.time());
  if (frame == view.frame()) return false;
  view.set_frame(frame);
  return true;
}

void Viewport::State::zoom(double factor, glm::dvec2 point) {
  if (view.mode() == ViewMode::reframe) return steering.zoom(factor);
  view.zoom(factor, point);
  view_changed();
}

void Viewport::State::view_changed() {
  if (display) preview.set_request(request_for(view, self.devicePixelRatioF(), display->filters()));
  requested_ratio = self.devicePixelRatioF();
  // Something else is now under the pointer.
  if (panel_tool && hover && !press) hover_at({*hover});
  refresh();
}

void Viewport::State::refresh() {
  self.update();
  refresh_overlay();
  ask_for_readout();
}

void Viewport::State::refresh_overlay() {
  // Outlines keep to the picture on show. Crops do not change the sources, so they need not wait for one.
  const bool sources = view.mode() == ViewMode::sources;
  const bool outlined = show_outlines || tool == ToolKind::move_camera;
  const auto project = sources ? preview.project() : outlined ? shown.project : nullptr;
  overlay->set_content({view, project, shown.time, selected, !show_outlines, failure});

  const auto& newest = preview.project();
  const bool wanted = panel_tool || std::ranges::any_of(painters, is_showing);
  Annotation::Content drawn;
  if (wanted && newest) drawn = {view, newest, outlines_move(*newest) ? preview.time() : 0, selected};
  if (std::exchange(drawn_for_panels, drawn) != drawn) overlay->update();
}

bool Viewport::State::is_showing(const Painter& painter) {
  return painter.panel && painter.panel->isVisible();
}

void Viewport::State::paint_for_panels(QPainter& painter) const {
  if (!preview.project() || preview.project()->cameras.empty()) return;
  const Stage stage{view, *preview.project(), preview.time()};
  for (const Painter& each : painters) {
    if (!is_showing(each)) continue;
    painter.save();
    each.paint(painter, stage);
    painter.restore();
  }
  if (!panel_tool && hover && view.mode() == ViewMode::reframe)
    draw_caption(painter, self.rect(), Steering::hint());
  if (!panel_tool) return;
  draw_caption(painter, self.rect(), panel_tool->hint());
  panel_tool->paint(painter, stage);
}

void Viewport::State::ask_for_readout() {
  if ((hover || !readout.isEmpty()) && !readout_timer.isActive()) readout_timer.start(kReadoutInterval);
}

void Viewport::State::read_out() {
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
  state_->follow_frame();
  state_->view_changed();
  emit mode_changed();
}

void Viewport::zoom(double factor) {
  state_->zoom(factor, state_->view.size() / 2.0);
}

void Viewport::reset_view() {
  if (mode() == ViewMode::reframe) return state_->steering.reset();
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

void Viewport::resizeEvent(QResizeEvent* event) {
  state_->view.set_size({width(), height()});
  state_->overlay->setGeometry(rect());
  QOpenGLWidget::resizeEvent(event);
  state_->view_changed();
}

}  // namespace seamline
