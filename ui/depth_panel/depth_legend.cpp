#include "ui/depth_panel/depth_legend.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "compute/stereo/depth_colours.h"
#include "render/depth/depth_presenter.h"
#include "ui/depth_panel/depth_text.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr double kGap = 14;
constexpr double kBarHeight = 10;
constexpr double kSwatch = 20;

}  // namespace

DepthLegend::DepthLegend(QWidget* parent) : QWidget(parent) {
  setObjectName("legend");
  setAccessibleName(tr("Legend"));
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  setFixedHeight(fontMetrics().height() + 26);
}

DepthLegend::Content DepthLegend::content_of(const DepthMap& map, DepthMode mode) {
  if (!map.distance) return {};
  const QString distance = map.unit == DepthUnit::metres ? tr("Metres") : tr("Relative");
  switch (mode) {
    case DepthMode::distance: return {distance, map.distance_scale, mode, {{Qt::black, tr("Invalid")}}};
    case DepthMode::cloud: return {distance, map.distance_scale, mode};
    case DepthMode::disparity:
      return {tr("Pixels"), scale_of(map, DepthQuantity::disparity), mode, {{Qt::black, tr("Invalid")}}};
    case DepthMode::confidence: return {tr("Per cent"), DepthScale{.nearest = 100}, mode};
    case DepthMode::pair: return {tr("A point of the scene should lie on the same row in both pictures.")};
    case DepthMode::anaglyph: return {tr("For red and cyan glasses, with red over the left eye.")};
    case DepthMode::invalid: break;
  }
  Content content{
      .mode = mode,
      .swatches = {{kRejectedColour, tr("Seen by one camera, or not matched")}, {Qt::black, tr("Not seen")}}};
  if (map.pair) {
    content.swatches.front().second = tr("Hidden or inconsistent");
    content.swatches.insert(content.swatches.begin(), {kUnsureColour, tr("Low confidence")});
  }
  return content;
}

void DepthLegend::set_map(const DepthMap& map, DepthMode mode) {
  if (std::exchange(content_, content_of(map, mode)) == content_) return;
  QStringList words{content_.title};
  if (const auto& scale = content_.scale)
    words << tr("from %L1 to %L2").arg(scale->farthest, 0, 'g', 3).arg(scale->nearest, 0, 'g', 3);
  for (const auto& [colour, text] : content_.swatches) words << text;
  setAccessibleDescription(words.join(' ').trimmed());
  update();
}

void DepthLegend::set_sample(const std::optional<DepthSample>& sample) {
  if (std::exchange(sample_, sample) || sample) update();
}

void DepthLegend::paint_bar(QPainter& painter, const QRectF& bar, const DepthScale& scale) const {
  // Numbers rise to the right.
  const bool flipped = scale.quantity == DepthQuantity::distance;
  const auto x_of = [&](double place) { return bar.left() + bar.width() * (flipped ? 1 - place : place); };
  QLinearGradient colours(x_of(0), 0, x_of(1), 0);
  for (int i = 0; i < kDepthColourCount; i += 15) {
    const auto& [red, green, blue, alpha] = depth_colours().at(i);
    colours.setColorAt(i / (kDepthColourCount - 1.0),
                       content_.mode == DepthMode::confidence ? QColor(i, i, i) : QColor(red, green, blue));
  }
  painter.setPen(theme::kLine);
  painter.setBrush(colours);
  painter.drawRoundedRect(bar, 2, 2);

  painter.setPen(theme::kDim);
  const int count =
      std::clamp(static_cast<int>(bar.width() / fontMetrics().horizontalAdvance("0000000000")), 2, 8);
  for (const double value : round_values(scale, count + 1)) {
    const double x = std::floor(x_of(scale.place_of(static_cast<float>(value)))) + 0.5;
    painter.drawLine(QLineF(x, bar.bottom() + 1, x, bar.bottom() + 3));
    painter.drawText(QRectF(x - 40, bar.bottom() + 3, 80, fontMetrics().height()), Qt::AlignCenter,
                     locale().toString(value, 'g', 6));
  }

  if (!sample_) return;
  const float value = content_.mode == DepthMode::confidence ? static_cast<float>(100 * sample_->confidence)
                      : flipped                              ? sample_->distance
                                : sample_->disparity.value_or(kernels::kNoDistance);
  if (!std::isfinite(value)) return;
  const QPointF tip(x_of(std::clamp(scale.place_of(value), 0.0F, 1.0F)), bar.top());
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::kText);
  painter.drawPolygon(QPolygonF{{tip, tip + QPointF(-4, -6), tip + QPointF(4, -6)}});
}

void DepthLegend::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const auto width_of = [this](const QString& text) { return fontMetrics().horizontalAdvance(text); };
  double x = 0;
  const auto write = [&](const QString& text) {
    if (text.isEmpty()) return;
    painter.setPen(theme::kDim);
    painter.drawText(QRectF(x, 0, width() - x, height()), Qt::AlignVCenter, text);
    x += width_of(text) + kGap;
  };
  write(content_.title);
  if (content_.scale) {
    double room = width() - x - 2 * kGap;
    for (const auto& [colour, text] : content_.swatches) room -= kSwatch + 5 + width_of(text);
    const QRectF bar(x + 0.5, 8.5, std::clamp(room, 40.0, 560.0), kBarHeight);
    paint_bar(painter, bar, *content_.scale);
    x += bar.width() + kGap + 4;
  }
  for (const auto& [colour, text] : content_.swatches) {
    painter.setPen(theme::kLine);
    painter.setBrush(colour);
    painter.drawRoundedRect(
        QRectF(x + 0.5, std::floor((height() - kBarHeight) / 2) + 0.5, kSwatch, kBarHeight), 2, 2);
    x += kSwatch + 5;
    write(text);
  }
}

}  // namespace seamline
