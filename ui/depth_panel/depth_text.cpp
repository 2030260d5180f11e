#include "ui/depth_panel/depth_text.h"

#include <QStringList>
#include <cmath>

namespace seamline {
namespace {

/// The roundest number from `low` to `high`.
double roundest(double low, double high) {
  const double top = std::ceil(std::log10(std::max(std::abs(low), std::abs(high))));
  for (int finer = 0; finer < 7; ++finer) {
    for (const double part : {1.0, 0.5, 0.2}) {
      const double step = part * std::pow(10, top - finer);
      const double value = std::round((low + high) / 2 / step) * step;
      if (value >= low && value <= high) return value + 0.0;  // A zero needs no sign.
    }
  }
  return low;
}

}  // namespace

QString distance_text(double distance, DepthUnit unit) {
  const QString number = QString::number(distance, 'f',
                                         distance < 1     ? 3
                                         : distance < 10  ? 2
                                         : distance < 100 ? 1
                                                          : 0);
  return (unit == DepthUnit::metres ? DepthPreview::tr("%1 m") : DepthPreview::tr("%1 relative")).arg(number);
}

QString pixels_text(double pixels, int decimals) {
  return DepthPreview::tr("%1 px").arg(QString::number(pixels, 'f', decimals));
}

QString percent_text(double fraction) {
  return DepthPreview::tr("%1%").arg(QString::number(100 * fraction, 'f', 0));
}

QString sample_text(const DepthSample& sample, DepthUnit unit) {
  QStringList parts;
  if (std::isfinite(sample.distance)) parts << distance_text(sample.distance, unit);
  if (sample.disparity) parts << pixels_text(*sample.disparity, 1);
  if (parts.isEmpty()) parts << DepthPreview::tr("No depth");
  if (sample.confidence > 0) parts << DepthPreview::tr("%1 confident").arg(percent_text(sample.confidence));
  return parts.join("  ·  ");
}

DepthScale scale_of(const DepthMap& map, DepthQuantity quantity) {
  if (quantity == DepthQuantity::distance) return map.distance_scale;
  const auto scale = static_cast<float>(map.scale);
  return {quantity, map.disparity_scale.farthest / scale, map.disparity_scale.nearest / scale};
}

std::vector<double> round_values(const DepthScale& scale, int count) {
  std::vector<double> values;
  if (scale.quantity == DepthQuantity::disparity && scale.nearest > scale.farthest) {
    const double least = (scale.nearest - scale.farthest) / std::max(count - 1.0, 1.0);
    const double decade = std::pow(10, std::floor(std::log10(least)));
    const double step = decade * (least <= decade       ? 1
                                  : least <= 2 * decade ? 2
                                  : least <= 5 * decade ? 5
                                                        : 10);
    for (auto i = std::llround(std::ceil(scale.farthest / step));
         step * static_cast<double>(i) <= scale.nearest; ++i)
      values.push_back(step * static_cast<double>(i));
    return values;
  }
  const float gap = 1.0F / static_cast<float>(std::max(count - 1, 1));
  for (int i = 0; i < count; ++i) {
    const float place = static_cast<float>(i) * gap;
    const double one = scale.value_at(std::max(place - 0.25F * gap, 0.02F * gap));
    const double other = scale.value_at(std::min(place + 0.25F * gap, 1.0F));
    if (std::isfinite(one) && std::isfinite(other) && one != other)
      values.push_back(roundest(std::min(one, other), std::max(one, other)));
  }
  return values;
}

}  // namespace seamline
