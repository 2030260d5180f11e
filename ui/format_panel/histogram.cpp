#include "ui/format_panel/histogram.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "app/document/job_runner.h"
#include "ui/format_panel/display_image.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr int kGraphHeight = 84;

bool within(const Crop& crop, double x, double y) {
  if (crop.shape == CropShape::none) return true;
  const double u = (2 * x - crop.left - crop.right) / (crop.right - crop.left);
  const double v = (2 * y - crop.top - crop.bottom) / (crop.bottom - crop.top);
  return crop.shape == CropShape::circle ? u * u + v * v <= 1 : std::max(std::abs(u), std::abs(v)) <= 1;
}

Levels count_levels(const QImage& image, const Crop& crop, Size crop_frame) {
  const int step = 1 + std::max(image.width(), image.height()) / 1024;
  const double across = 1.0 * crop_frame.width / image.width();
  const double down = 1.0 * crop_frame.height / image.height();
  Levels levels;
  for (int y = 0; y < image.height(); y += step) {
    const uchar* row = image.constScanLine(y);
    for (int x = 0; x < image.width(); x += step) {
      if (!within(crop, (x + 0.5) * across, (y + 0.5) * down)) continue;
      const uchar* pixel = row + std::ptrdiff_t{4} * x;
      for (int channel = 0; channel < 3; ++channel) ++levels.counts[channel][pixel[channel]];
      const int brightest = std::max({pixel[0], pixel[1], pixel[2]});
      levels.black += static_cast<int>(brightest == 0);
      levels.white += static_cast<int>(brightest == 255);
      ++levels.pixels;
    }
  }
  return levels;
}

/// Stretching video's range leaves some levels empty, which would draw a comb. The two ends stay apart.
double smoothed(const std::array<int, 256>& counts, int level) {
  if (level == 0 || level == 255) return counts.at(level);
  double sum = 0;
  for (int i = -3; i <= 3; ++i) sum += (4 - std::abs(i)) * counts.at(std::clamp(level + i, 1, 254));
  return sum / 16;
}

}  // namespace

Histogram::Histogram(JobRunner& jobs, std::shared_ptr<Device> device, QWidget* parent)
    : QWidget(parent), jobs_(jobs), device_(std::move(device)) {
  setObjectName("Levels");
  setAccessibleName(tr("Histogram"));
  setToolTip(
      theme::tooltip(tr("Red, green and blue within this camera's crop, from black to white, before its "
                        "colour is corrected. It follows the frame at which playing last stopped.")));
  setFixedHeight(kGraphHeight + fontMetrics().height() + 4);
}

void Histogram::show_frame(const Image& frame, const Camera& camera) {
  const Subject subject{frame.serial(), frame.format(), camera.crop, camera.size};
  if (std::exchange(subject_, subject) == subject) return;
  waiting_ = frame;
  if (!counting_) count_next();
}

void Histogram::count_next() {
  counting_ = static_cast<bool>(waiting_);
  if (subject_.serial == 0) levels_ = {};
  update();
  if (!counting_) return;
  const auto count = [device = device_, frame = std::exchange(waiting_, {}),
                      subject = subject_](const Progress&) {
    return count_levels(display_image(device, frame), subject.crop, subject.crop_frame);
  };
  const Job* job = jobs_.start({}, count, this, [this](const Levels& levels) { levels_ = levels; });
  connect(job, &Job::failed, this, [this] { levels_ = {}; });
  connect(job, &Job::ended, this, [this] { count_next(); });
}

void Histogram::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::kCanvas);
  painter.drawRoundedRect(0, 0, width(), kGraphHeight, 4, 4);
  const QRectF graph(4, 4, width() - 8, kGraphHeight - 8);
  for (int i = 1; i < 4; ++i) {
    painter.fillRect(QRect(width() * i / 4, 4, 1, kGraphHeight - 8), theme::kPanel);
  }
  if (levels_.pixels == 0) return;

  // A spike at either end runs off the top, and does not flatten the rest.
  double peak = 1;
  for (const auto& counts : levels_.counts) {
    for (int level = 4; level < 252; ++level) peak = std::max(peak, smoothed(counts, level));
  }
  constexpr std::array kColours{QColor(0x84, 0x18, 0x16), QColor(0x08, 0x64, 0x18), QColor(0x06, 0x1c, 0x70)};
  painter.setCompositionMode(QPainter::CompositionMode_Plus);
  for (int channel = 0; channel < 3; ++channel) {
    QPolygonF outline{graph.bottomRight(), graph.bottomLeft()};
    for (int level = 0; level < 256; ++level) {
      const double share = std::min(std::sqrt(smoothed(levels_.counts.at(channel), level) / peak), 1.0);
      outline << QPointF(graph.left() + graph.width() * level / 255, graph.bottom() - graph.height() * share);
    }
    painter.setBrush(kColours.at(channel));
    painter.drawPolygon(outline);
  }
  painter.setCompositionMode(QPainter::CompositionMode_SourceOver);
  const auto write_share = [&](const QString& text, int count, Qt::Alignment side) {
    const double percent = 100.0 * count / levels_.pixels;
    painter.setPen(percent >= 1 ? theme::kWarning : theme::kDim);
    painter.drawText(rect(), static_cast<int>(side | Qt::AlignBottom), text.arg(percent, 0, 'f', 1));
  };
  write_share(tr("%1% at black"), levels_.black, Qt::AlignLeft);
  write_share(tr("%1% at white"), levels_.white, Qt::AlignRight);
}

}  // namespace seamline
