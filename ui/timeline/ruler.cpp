#include "ui/timeline/ruler.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "app/document/timecode.h"
#include "app/preview/preview.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr double kMargin = 14;
constexpr double kScaleHeight = 22;
constexpr double kBandHeight = 16;
constexpr double kReach = 6;

/// The least round number of frames, from a ladder whose rungs divide `within`, that is `least` or more.
std::int64_t round_interval(double least, std::int64_t second, std::int64_t within = 0) {
  const auto suits = [=](std::int64_t frames) {
    return static_cast<double>(frames) >= least && within % frames == 0;
  };
  for (std::int64_t frames = 1; frames < second; ++frames) {
    if (second % frames == 0 && suits(frames)) return frames;
  }
  for (const int seconds : {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800}) {
    if (suits(seconds * second)) return seconds * second;
  }
  std::int64_t frames = 3600 * second;
  while (static_cast<double>(frames) < least) frames *= 2;
  return frames;
}

}  // namespace

Ruler::Ruler(Preview& preview, QWidget* parent) : QWidget(parent), preview_(preview) {
  setObjectName("ruler");
  setAccessibleName(tr("Timeline"));
  setFixedHeight(static_cast<int>(kScaleHeight + kBandHeight) + 8);
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);
  for (const auto signal :
       {&Preview::timeline_changed, &Preview::frame_changed, &Preview::transport_changed}) {
    connect(&preview, signal, this, qOverload<>(&QWidget::update));
  }
}

void Ruler::mark_in(std::int64_t frame) {
  const auto range = preview_.range();
  preview_.set_range({{frame, range && range->end > frame ? range->end : preview_.timeline().frame_count}});
}

void Ruler::mark_out(std::int64_t frame) {
  const auto range = preview_.range();
  preview_.set_range({{range && range->first <= frame ? range->first : 0, frame + 1}});
}

QRectF Ruler::band() const {
  return {kMargin, kScaleHeight, width() - 2 * kMargin, kBandHeight};
}

double Ruler::x_of(std::int64_t frame) const {
  const auto count = static_cast<double>(std::max<std::int64_t>(1, preview_.timeline().frame_count));
  return std::round(kMargin + band().width() * static_cast<double>(frame) / count);
}

double Ruler::frames_at(double x) const {
  return (x - kMargin) / band().width() * static_cast<double>(preview_.timeline().frame_count);
}

Ruler::Grip Ruler::grip_at(QPointF position) const {
  const auto range = preview_.range();
  if (!range || position.y() < band().top()) return Grip::playhead;
  const double to_in = std::abs(position.x() - x_of(range->first));
  const double to_out = std::abs(position.x() - x_of(range->end));
  if (std::min(to_in, to_out) > kReach) return Grip::playhead;
  return to_in < to_out ? Grip::in : Grip::out;
}

void Ruler::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::kRaised);
  painter.drawRoundedRect(band(), 3, 3);
  if (preview_.timeline().frame_count <= 1) return;
  paint_range(painter);
  paint_scale(painter);

  const double x = x_of(preview_.frame()) + 0.5;
  painter.fillRect(QRectF(x, band().top(), x_of(preview_.frame() + 1) - x, kBandHeight),
                   QColor(255, 255, 255, 30));
  painter.fillRect(QRectF(x - 0.5, kScaleHeight - 4, 1, kBandHeight + 7), theme::kText);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::kText);
  const double tip = kScaleHeight + 1;
  painter.drawPolygon(
      QPolygonF({{x - 5, tip - 9}, {x + 5, tip - 9}, {x + 5, tip - 5}, {x, tip}, {x - 5, tip - 5}}));
}

void Ruler::paint_scale(QPainter& painter) const {
  const Timeline& timeline = preview_.timeline();
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.85);
  painter.setFont(small);
  painter.setPen(theme::kDim);
  const double label_width = painter.fontMetrics().horizontalAdvance("00:00:00:00");
  const std::int64_t second = frames_per_timecode_second(timeline.rate);
  const std::int64_t major = round_interval(frames_at(kMargin + 1.8 * label_width), second);
  const std::int64_t minor = std::min(major, round_interval(frames_at(kMargin + 8), second, major));
  for (std::int64_t frame = 0; frame < timeline.frame_count; frame += minor) {
    const double x = x_of(frame);
    const bool labelled = frame % major == 0;
    const double length = labelled ? 17 : 3;
    painter.fillRect(QRectF(x, kScaleHeight - 2 - length, 1, length), theme::kLine);
    if (labelled && x + label_width + 5 < width())
      painter.drawText(QPointF(x + 5, 12), timecode(frame, timeline.rate));
  }
}

void Ruler::paint_range(QPainter& painter) const {
  const auto range = preview_.range();
  QRectF part = band();
  if (range) {
    part.setLeft(x_of(range->first));
    part.setRight(x_of(range->end));
  }
  QColor fill = theme::kAccent;
  fill.setAlpha(range ? 90 : 45);
  painter.setBrush(fill);
  painter.drawRoundedRect(part, 3, 3);
  if (!range) return;
  painter.setBrush(theme::kAccent);
  for (const double x : {part.left(), part.right() - 3})
    painter.drawRoundedRect(QRectF(x, part.top(), 3, kBandHeight), 1, 1);
}

void Ruler::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || preview_.timeline().frame_count <= 1) return;
  held_ = grip_at(event->position());
  preview_.pause();
  if (held_ == Grip::playhead) mouseMoveEvent(event);
}

void Ruler::mouseMoveEvent(QMouseEvent* event) {
  if (held_ == Grip::none) {
    setCursor(grip_at(event->position()) == Grip::playhead ? Qt::ArrowCursor : Qt::SizeHorCursor);
    return;
  }
  const std::int64_t last = std::max<std::int64_t>(0, preview_.timeline().frame_count - 1);
  auto frame = std::clamp<std::int64_t>(std::llround(std::floor(frames_at(event->position().x()))), 0, last);
  const auto range = preview_.range();
  if (range && held_ == Grip::in) mark_in(frame = std::min(frame, range->end - 1));
  if (range && held_ == Grip::out) mark_out(frame = std::max(frame, range->first));
  preview_.seek(frame);
}

void Ruler::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) held_ = Grip::none;
}

}  // namespace seamline
