#include "ui/sync/waveform_lanes.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "compute/jobs/footage/timeline.h"
#include "ui/viewport/camera_colour.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr double kFinestSecondsPerPixel = 1e-4;
constexpr double kCoarsestSecondsPerPixel = 60;
constexpr double kDragPixels = 3;

QColor faded(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

/// "1:05", or with as many decimals as the step needs.
QString time_text(std::int64_t milliseconds, std::int64_t step) {
  const int decimals = step % 1000 == 0 ? 0 : step % 100 == 0 ? 1 : step % 10 == 0 ? 2 : 3;
  const std::int64_t size = std::abs(milliseconds);
  return QString("%1%2:%3")
      .arg(milliseconds < 0 ? "−" : "")
      .arg(size / 60000)
      .arg(static_cast<double>(size % 60000) / 1000, decimals == 0 ? 2 : decimals + 3, 'f', decimals, '0');
}

}  // namespace

QColor source_colour(const Project& project, int source) {
  const auto camera = std::ranges::find(project.cameras, source, &Camera::source);
  return is_used(project, source) ? camera_colour(static_cast<int>(camera - project.cameras.begin()))
                                  : theme::kFaint;
}

WaveformLanes::WaveformLanes(Document& document, QWidget* parent) : QWidget(parent), document_(document) {
  setObjectName("waveforms");
  setAccessibleName(tr("Waveforms"));
  setToolTip(
      theme::tooltip(tr("Drag a clip to move it in time, finely with Shift. The wheel zooms. Drag the "
                        "ruler to scroll, or click it to move the playhead.")));
  setMouseTracking(true);
  setMinimumWidth(120);
  connect(&document, &Document::changed, this, &WaveformLanes::refit);
  connect(&document, &Document::time_changed, this, qOverload<>(&QWidget::update));
  connect(&document, &Document::was_reset, this, [this] {
    drag_.reset();
    fit();
  });
}

void WaveformLanes::set_waveforms(std::vector<std::shared_ptr<const Waveform>> waveforms) {
  waveforms_ = std::move(waveforms);
  setMinimumHeight(kRulerHeight + kLaneHeight * static_cast<int>(waveforms_.size()));
  refit();
}

double WaveformLanes::x_of(double time) const {
  // QPainter's coordinates are limited.
  return std::clamp((time - left_seconds_) / seconds_per_pixel_, -1000.0, width() + 1000.0);
}

std::optional<WaveformLanes::Span> WaveformLanes::span_of(int source) const {
  const std::vector<Source>& sources = document_.project().sources;
  if (source >= std::min(std::ssize(sources), std::ssize(waveforms_))) return std::nullopt;
  if (!waveforms_[source] || waveforms_[source]->duration_seconds() == 0) return std::nullopt;
  const double start = -sources[source].offset_seconds.to_double();
  return Span{start, start + waveforms_[source]->duration_seconds()};
}

std::optional<int> WaveformLanes::source_at(QPointF position) const {
  const auto lane = static_cast<int>(std::floor((position.y() - kRulerHeight) / kLaneHeight));
  if (lane < 0 || !span_of(lane)) return std::nullopt;
  // With no other recording to line it up with, moving a clip would only slide its pictures from under the
  // keys.
  const std::vector<Source>& sources = document_.project().sources;
  for (int other = 0; other < std::ssize(sources); ++other) {
    if (span_of(other) && sources[other].files != sources[lane].files) return lane;
  }
  return std::nullopt;
}

void WaveformLanes::fit() {
  fitted_ = true;
  refit();
}

void WaveformLanes::refit() {
  update();
  if (!fitted_ || drag_) return;
  Span all{0, 0.1};
  for (int source = 0; source < std::ssize(waveforms_); ++source) {
    if (const auto span = span_of(source))
      all = {std::min(all.start, span->start), std::max(all.end, span->end)};
  }
  constexpr double kMargin = 12;
  seconds_per_pixel_ = (all.end - all.start) / std::max(width() - 2 * kMargin, 1.0);
  left_seconds_ = all.start - kMargin * seconds_per_pixel_;
}

void WaveformLanes::zoom(double factor) {
  const double playhead = x_of(document_.time().to_double());
  zoom_about(playhead >= 0 && playhead < width() ? playhead : width() / 2.0, factor);
}

void WaveformLanes::zoom_about(double x, double factor) {
  const double held = time_at(x);
  seconds_per_pixel_ =
      std::clamp(seconds_per_pixel_ / factor, kFinestSecondsPerPixel, kCoarsestSecondsPerPixel);
  left_seconds_ = held - x * seconds_per_pixel_;
  fitted_ = false;
  update();
}

void WaveformLanes::pan(double pixels) {
  left_seconds_ -= pixels * seconds_per_pixel_;
  fitted_ = false;
  update();
}

void WaveformLanes::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect().adjusted(0, kRulerHeight, 0, 0), theme::kCanvas);
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.85);
  painter.setFont(small);
  paint_ruler(painter);

  Span shared{0, INFINITY};
  for (int source = 0; source < std::ssize(waveforms_); ++source) {
    paint_lane(painter, source);
    const auto span = span_of(source);
    if (span && is_used(document_.project(), source))
      shared = {std::max(shared.start, span->start), std::min(shared.end, span->end)};
  }
  // Only the time that every camera has is stitched.
  const double start = x_of(shared.start);
  const double end = std::max(x_of(shared.end), start);
  const QColor veil = faded(theme::kCanvas, 130);
  painter.fillRect(QRectF(QPointF(-1000, kRulerHeight), QPointF(start, height())), veil);
  painter.fillRect(QRectF(QPointF(end, kRulerHeight), QPointF(width() + 1000, height())), veil);
  painter.fillRect(QRectF(start, kRulerHeight - 2, end - start, 2), theme::kAccent);
  painter.fillRect(QRectF(std::round(x_of(document_.time().to_double())), 0, 1, height()), theme::kText);
}

void WaveformLanes::paint_ruler(QPainter& painter) const {
  constexpr double kLabelPixels = 80;
  std::int64_t step = 1;
  for (const int rung :
       {1,    2,    5,      10,     20,     50,      100,     200,     500,       1000,
        2000, 5000, 10'000, 30'000, 60'000, 120'000, 300'000, 600'000, 1'800'000, 7'200'000}) {
    step = rung;
    if (rung > 1000 * kLabelPixels * seconds_per_pixel_) break;
  }
  painter.setPen(theme::kDim);
  for (std::int64_t tick = std::llround(1000 * left_seconds_) / step - 1;; ++tick) {
    const double x = std::round(x_of(static_cast<double>(tick * step) / 1000));
    if (x > width()) return;
    painter.fillRect(QRectF(x, 3, 1, height()), faded(theme::kLine, 150));
    painter.drawText(QPointF(x + 4, 13), time_text(tick * step, step));
  }
}

void WaveformLanes::paint_lane(QPainter& painter, int source) const {
  const auto span = span_of(source);
  if (!span) return;
  const Waveform& waveform = *waveforms_[source];
  const QColor colour = source_colour(document_.project(), source);
  const double top = kRulerHeight + source * kLaneHeight + 2;
  const QRectF clip(QPointF(x_of(span->start), top), QPointF(x_of(span->end), top + kLaneHeight - 3));
  painter.fillRect(clip, faded(colour, drag_ && drag_->source == source ? 70 : 36));
  const QRectF shown = clip.intersected(rect());

  const double frame_seconds = 1 / waveform.rate().to_double();
  if (frame_seconds > 12 * seconds_per_pixel_) {
    for (double frame = std::ceil((time_at(shown.left()) - span->start) / frame_seconds);; ++frame) {
      const double x = x_of(span->start + frame * frame_seconds);
      if (x >= shown.right()) break;
      painter.fillRect(QRectF(x, top, 1, 4), colour);
    }
  }
  if (waveform.silent()) {
    painter.setPen(theme::kDim);
    painter.drawText(shown.adjusted(8, 0, 0, 0), Qt::AlignVCenter, tr("No sound"));
    return;
  }
  const double column = 1 / devicePixelRatioF();
  for (auto i = static_cast<int>(shown.left() / column); i * column < shown.right(); ++i) {
    const double peak =
        waveform.peak(time_at(i * column) - span->start, time_at((i + 1) * column) - span->start);
    // The root brings up quiet sounds, without hiding a clap.
    const double height = std::max(std::sqrt(peak) * (clip.height() - 2), column);
    painter.fillRect(QRectF(i * column, clip.center().y() - height / 2, column, height), colour);
  }
}

void WaveformLanes::resizeEvent(QResizeEvent* /*event*/) {
  refit();
}

void WaveformLanes::hideEvent(QHideEvent* /*event*/) {
  end_drag();
}

void WaveformLanes::mousePressEvent(QMouseEvent* event) {
  if (drag_ || (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton)) return;
  drag_ = {.button = event->button(), .x = event->position().x()};
  if (event->button() == Qt::LeftButton) drag_->source = source_at(event->position());
  if (!drag_->source) return;
  drag_->offset_seconds = -span_of(*drag_->source)->start;
  document_.begin_gesture();
  update();
}

void WaveformLanes::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) return setCursor(source_at(event->position()) ? Qt::SizeHorCursor : Qt::ArrowCursor);
  const double pixels = event->position().x() - drag_->x;
  if (!drag_->moved && std::abs(pixels) < kDragPixels) return;
  drag_->moved = true;
  drag_->x += pixels;
  if (!drag_->source) return pan(pixels);
  if (!span_of(*drag_->source)) return end_drag();
  drag_->offset_seconds -=
      pixels * seconds_per_pixel_ * (event->modifiers().testFlag(Qt::ShiftModifier) ? 0.1 : 1);
  document_.edit(tr("Offset"), [drag = *drag_](Project& project) {
    project.sources[*drag.source].offset_seconds = {std::llround(drag.offset_seconds * 10'000), 10'000};
  });
}

void WaveformLanes::mouseReleaseEvent(QMouseEvent* event) {
  if (!drag_ || event->button() != drag_->button) return;
  if (!drag_->moved && event->button() == Qt::LeftButton)
    emit seek_requested(Rational::from_seconds(time_at(drag_->x)));
  end_drag();
}

void WaveformLanes::end_drag() {
  const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  if (drag && drag->source) document_.end_gesture();
  update();
}

void WaveformLanes::wheelEvent(QWheelEvent* event) {
  const QPoint turn = event->angleDelta();
  const bool sideways = std::abs(turn.x()) > std::abs(turn.y());
  if (sideways || event->modifiers().testFlag(Qt::ShiftModifier))
    return pan((sideways ? turn.x() : turn.y()) / 2.0);
  zoom_about(event->position().x(), std::pow(1.4, turn.y() / 120.0));
}

}  // namespace seamline
