#include "ui/depth_panel/depth_canvas.h"

#include <QLabel>
#include <QMouseEvent>
#include <QOpenGLContext>
#include <QVBoxLayout>
#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "app/preview/preview.h"
#include "compute/core/error.h"
#include "ui/depth_panel/depth_text.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// Reading a value back waits for the GPU.
constexpr std::chrono::milliseconds kReadoutInterval{30};
constexpr double kZoomPerNotch = 1.2;

glm::dvec2 point_of(const QSinglePointEvent& event) {
  return {event.position().x(), event.position().y()};
}

}  // namespace

DepthCanvas::DepthCanvas(DepthPreview& depth, QWidget* parent)
    : QOpenGLWidget(parent),
      depth_(depth),
      look_{.background = theme::kCanvas},
      readout_(theme::label({}, "tag")),
      message_(theme::paragraph()) {
  setAccessibleName(tr("Depth picture"));
  setMouseTracking(true);
  setMinimumSize(160, 60);
  setFocusPolicy(Qt::StrongFocus);
  setContextMenuPolicy(Qt::PreventContextMenu);
  setCursor(Qt::CrossCursor);
  message_->setObjectName("depth message");
  message_->setAlignment(Qt::AlignCenter);
  message_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(40, 0, 40, 0);
  column->addWidget(message_);
  readout_->setObjectName("depth readout");
  readout_->setParent(this);
  readout_->setAttribute(Qt::WA_TransparentForMouseEvents);
  readout_->hide();
  readout_timer_.setSingleShot(true);
  readout_timer_.setInterval(kReadoutInterval);
  connect(&readout_timer_, &QTimer::timeout, this, &DepthCanvas::read_out);
  connect(&depth, &DepthPreview::changed, this, &DepthCanvas::take);
}

DepthCanvas::~DepthCanvas() {
  // What listens may be going too.
  const QSignalBlocker quiet(depth_);
  close_gl();
}

void DepthCanvas::set_mode(DepthMode mode) {
  mode_ = mode;
  camera_.set_mode(needs_pair(mode) && !depth_.picture().map.pair ? DepthMode::distance : mode);
  view_changed();
}

void DepthCanvas::set_picture_share(double share) {
  look_.picture_share = share;
  update();
}

void DepthCanvas::zoom(std::optional<double> factor) {
  factor ? camera_.zoom(*factor, camera_.panes().front().at({0.5, 0.5})) : camera_.reset();
  view_changed();
}

void DepthCanvas::use_gl(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    show_message(QString::fromUtf8(error.what()), true);
  }
}

void DepthCanvas::start() {
  if (!presenter_ || textures_) return;
  const auto serve = [this] {
    if (!textures_) return;
    makeCurrent();
    textures_->serve();
  };
  show_message(tr("Measuring…"), false);
  use_gl([&] {
    textures_.emplace(depth_.preview().device(),
                      [this, serve] { QMetaObject::invokeMethod(this, serve, Qt::QueuedConnection); });
    depth_.start([sender = textures_->sender()](DepthMap& map, const std::stop_token& stop) {
      return sender->send(map, stop);
    });
  });
}

void DepthCanvas::stop() {
  if (!textures_) return;
  makeCurrent();
  textures_.reset();
  depth_.stop();
}

void DepthCanvas::close_gl() {
  disconnect(context_watch_);
  if (!presenter_) return;
  makeCurrent();
  stop();
  presenter_.reset();
  doneCurrent();
}

void DepthCanvas::take() {
  if (!textures_) return;
  const DepthPicture& picture = depth_.picture();
  show_message(QString::fromStdString(picture.failure), true);
  makeCurrent();
  use_gl([&] { textures_->take(picture.map, picture.ticket); });
  if (picture.map.distance) {
    camera_.follow(picture.map);
    look_.least_confidence = picture.project->depth.confidence;
  }
  undrawn_ = true;
  set_mode(mode_);
}

void DepthCanvas::show_message(const QString& text, bool failed) {
  message_->setVisible(!text.isEmpty());
  if (text.isEmpty()) return;
  message_->setText(theme::sentence(text));
  theme::set_role(message_, failed ? "warning" : "dim");
}

void DepthCanvas::view_changed() {
  update();
  if (hover_ && !readout_timer_.isActive()) readout_timer_.start();
}

std::optional<DepthSample> DepthCanvas::sample_at(glm::dvec2 point) {
  const DepthMap& map = depth_.picture().map;
  if (camera_.mode() == DepthMode::cloud) {
    makeCurrent();
    const auto found = presenter_->cloud_at(camera_, point);
    if (!found) return std::nullopt;
    const bool along_z = map.view.shape == kernels::DepthShape::pinhole;
    return DepthSample{static_cast<float>(along_z ? found->z : glm::length(*found))};
  }
  const auto place = camera_.place_at(point);
  if (!place) return std::nullopt;
  const glm::ivec2 size(map.size().width, map.size().height);
  const glm::ivec2 pixel = glm::min(glm::ivec2(*place * glm::dvec2(size)), size - 1);
  if (camera_.mode() != DepthMode::pair) return depth_.sample(pixel.x, pixel.y);
  // Depth is known for the left picture only. A mark beyond the picture's side leaves just its row's line.
  const glm::dvec2 row(-1, place->y);
  look_.marks = {row, place};
  if (point.x >= camera_.size().x / 2) return std::nullopt;
  const DepthSample sample = depth_.sample(pixel.x, pixel.y);
  look_.marks = {place,
                 sample.disparity ? *place - glm::dvec2(*sample.disparity * map.scale / size.x, 0) : row};
  return sample;
}

void DepthCanvas::read_out() {
  const auto marks = std::exchange(look_.marks, {});
  std::optional<DepthSample> sample;
  if (hover_ && !dragged_from_ && textures_ && textures_->map().distance)
    use_gl([&] { sample = sample_at(*hover_); });
  if (marks != look_.marks) update();
  if (sample && hover_) {
    constexpr int kOffset = 16;
    readout_->setText(sample_text(*sample, depth_.picture().map.unit));
    readout_->adjustSize();
    const glm::ivec2 at(*hover_);
    const bool fits_below = at.y + kOffset + readout_->height() <= height();
    readout_->move(std::max(std::min(at.x + kOffset, width() - readout_->width()), 0),
                   fits_below ? at.y + kOffset : at.y - kOffset - readout_->height());
  }
  readout_->setVisible(sample.has_value());
  emit sampled(sample);
}

void DepthCanvas::initializeGL() {
  context_watch_ = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &DepthCanvas::close_gl);
  use_gl([this] { presenter_.emplace(); });
  if (isVisible()) start();
}

void DepthCanvas::paintGL() {
  if (!presenter_ || !textures_) return;
  use_gl([this] { presenter_->draw(camera_, devicePixelRatioF(), *textures_, look_); });
  if (std::exchange(undrawn_, false)) emit picture_drawn();
}

bool DepthCanvas::steer(QKeyEvent& key) {
  constexpr double kStep = 30;
  const glm::dvec2 way(
      static_cast<int>(key.key() == Qt::Key_Left) - static_cast<int>(key.key() == Qt::Key_Right),
      static_cast<int>(key.key() == Qt::Key_Up) - static_cast<int>(key.key() == Qt::Key_Down));
  if (way == glm::dvec2() || !key.modifiers().testFlag(Qt::ControlModifier)) return false;
  key.accept();
  if (key.type() == QEvent::KeyPress) {
    camera_.drag({}, kStep * way, key.modifiers().testFlag(Qt::ShiftModifier));
    view_changed();
  }
  return true;
}

bool DepthCanvas::event(QEvent* event) {
  const QEvent::Type type = event->type();
  if ((type == QEvent::KeyPress || type == QEvent::ShortcutOverride) &&
      steer(*static_cast<QKeyEvent*>(event)))
    return true;
  if (type == QEvent::NativeGesture) {
    const auto& gesture = *static_cast<QNativeGestureEvent*>(event);
    if (gesture.gestureType() == Qt::ZoomNativeGesture) camera_.zoom(1 + gesture.value(), point_of(gesture));
    view_changed();
  }
  const bool handled = QOpenGLWidget::event(event);
  if (type == QEvent::Show && presenter_) {
    makeCurrent();
    start();
  }
  if (type == QEvent::Hide) stop();
  if (type == QEvent::Hide || type == QEvent::Leave) {
    hover_.reset();
    readout_timer_.start();
  }
  return handled;
}

void DepthCanvas::resizeEvent(QResizeEvent* event) {
  camera_.set_size({width(), height()});
  QOpenGLWidget::resizeEvent(event);
}

void DepthCanvas::mousePressEvent(QMouseEvent* event) {
  dragged_from_ = point_of(*event);
  setCursor(Qt::ClosedHandCursor);
}

void DepthCanvas::mouseMoveEvent(QMouseEvent* event) {
  hover_ = point_of(*event);
  if (!readout_timer_.isActive()) readout_timer_.start();
  if (!dragged_from_) return;
  // A dialog or another program may have taken the release.
  if (event->buttons() == Qt::NoButton) return mouseReleaseEvent(event);
  const bool slide = event->buttons() != Qt::LeftButton || event->modifiers().testFlag(Qt::ShiftModifier);
  camera_.drag(*std::exchange(dragged_from_, hover_), *hover_, slide);
  update();
}

void DepthCanvas::mouseReleaseEvent(QMouseEvent* /*event*/) {
  dragged_from_.reset();
  setCursor(Qt::CrossCursor);
  readout_timer_.start();
}

void DepthCanvas::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  zoom(std::nullopt);
}

void DepthCanvas::wheelEvent(QWheelEvent* event) {
  const double notches = event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep};
  camera_.zoom(std::pow(kZoomPerNotch, notches), point_of(*event));
  view_changed();
}

}  // namespace seamline
