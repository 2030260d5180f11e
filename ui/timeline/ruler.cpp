#include "ui/timeline/ruler.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "app/document/document.h"
#include "app/document/timecode.h"
#include "app/preview/preview.h"
#include "ui/timeline/time_axis.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr double kScaleHeight = 22;
constexpr double kBandHeight = 11;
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

Ruler::Ruler(TimeAxis& axis, Document& document)
    : Lane(axis, "ruler", tr("Timeline")), preview_(axis.preview()), document_(document) {
  setFixedHeight(static_cast<int>(kScaleHeight + kBandHeight) + 3);
  const auto follow_marks = [this] {
    preview_.set_range(marked_frames(document_.project().marks, preview_.timeline()));
  };
  connect(&document, &Document::changed, this, follow_marks);
  connect(&preview_, &Preview::timeline_changed, this, follow_marks);
}

void Ruler::mark_in(std::int64_t frame) {
  document_.edit(tr("In point"),
                 [&](Project& project) { seamline::mark_in(project.marks, preview_.timeline(), frame); });
}

void Ruler::mark_out(std::int64_t frame) {
  document_.edit(tr("Out point"),
                 [&](Project& project) { seamline::mark_out(project.marks, preview_.timeline(), frame); });
}

QRectF Ruler::band() const {
  return track(kScaleHeight, kBandHeight);
}

double Ruler::band_x(std::int64_t frame) const {
  return std::clamp(x_of(static_cast<double>(frame)), band().left(), band().right());
}

Ruler::Grip Ruler::grip_at(QPointF position) const {
  const auto range = preview_.range();
  if (!range || position.y() < band().top()) return Grip::playhead;
  const double to_in = std::abs(position.x() - x_of(static_cast<double>(range->first)));
  const double to_out = std::abs(position.x() - x_of(static_cast<double>(range->end)));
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

  if (axis().zoomed()) {
    const double scale = band().width() / static_cast<double>(preview_.timeline().frame_count);
    painter.fillRect(QRectF(kMargin + axis().first() * scale, band().bottom() - 2,
                            std::max(4.0, axis().span() * scale), 2),
                     theme::kDim);
  }

  const double x = band_x(preview_.frame()) + 0.5;
  painter.fillRect(QRectF(x, band().top(), band_x(preview_.frame() + 1) - x, kBandHeight),
                   QColor(255, 255, 255, 30));
  paint_playhead(painter, kScaleHeight - 4, height());
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::kText);
  const double tip = kScaleHeight + 1;
  painter.drawPolygon(
      QPolygonF({{x - 5, tip - 9}, {x + 5, tip - 9}, {x + 5, tip - 5}, {x, tip}, {x - 5, tip - 5}}));
}

void Ruler::paint_scale(QPainter& painter) const {
  const Timeline& timeline = preview_.timeline();
  painter.setFont(small_font());
  painter.setPen(theme::kDim);
  const double label_width = painter.fontMetrics().horizontalAdvance("00:00:00:00");
  const std::int64_t second = frames_per_timecode_second(timeline.rate);
  const double per_pixel = axis().span() / band().width();
  const std::int64_t major = round_interval(1.8 * label_width * per_pixel, second);
  const std::int64_t minor = std::min(major, round_interval(8 * per_pixel, second, major));
  const std::int64_t first = std::llround(std::ceil(axis().first() / static_cast<double>(minor))) * minor;
  for (std::int64_t frame = first; frame <= frame_at(width()); frame += minor) {
    const double x = band_x(frame);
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
    part.setLeft(band_x(range->first));
    part.setRight(band_x(range->end));
  }
  QColor fill = theme::kAccent;
  fill.setAlpha(range ? 90 : 45);
  painter.setBrush(fill);
  painter.drawRoundedRect(part, 3, 3);
  if (!range) return;
  painter.setBrush(theme::kAccent);
  for (const double x :
       {x_of(static_cast<double>(range->first)), x_of(static_cast<double>(range->end)) - 3}) {
    const QRectF handle(x, part.top(), 3, kBandHeight);
    if (handle.intersects(band())) painter.drawRoundedRect(handle, 1, 1);
  }
}

void Ruler::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || preview_.timeline().frame_count <= 1) return;
  held_ = grip_at(event->position());
  preview_.pause();
  if (held_ == Grip::playhead) return mouseMoveEvent(event);
  document_.begin_gesture();
}

void Ruler::mouseMoveEvent(QMouseEvent* event) {
  if (held_ == Grip::none) {
    setCursor(grip_at(event->position()) == Grip::playhead ? Qt::ArrowCursor : Qt::SizeHorCursor);
    return;
  }
  std::int64_t frame = frame_at(event->position().x());
  const auto range = preview_.range();
  if (range && held_ == Grip::in) mark_in(frame = std::min(frame, range->end - 1));
  if (range && held_ == Grip::out) mark_out(frame = std::max(frame, range->first));
  preview_.seek(frame);
}

void Ruler::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  if (held_ == Grip::in || held_ == Grip::out) document_.end_gesture();
  held_ = Grip::none;
}

}  // namespace seamline
