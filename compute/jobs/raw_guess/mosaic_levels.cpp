#include "compute/jobs/raw_guess/mosaic_levels.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "compute/jobs/raw_guess/raw_bytes.h"

namespace seamline {

Development measure_levels(const ImageView& mosaic) {
  const PixelFormatInfo& info = describe(mosaic.format.pixels);
  const auto [width, height] = mosaic.format.size;
  // Red, green and blue of about 256 by 256 cells.
  std::vector<std::array<int, 3>> cells;
  std::vector<int> codes;
  for (int y = 0; y + 1 < height; y += 2 * (1 + height / 512)) {
    for (int x = 0; x + 1 < width; x += 2 * (1 + width / 512)) {
      const auto code = [&](int right, int down) {
        const std::ptrdiff_t column = x + (info.red_x ^ right);
        return std::min(sample_at(mosaic.row(0, y + (info.red_y ^ down)) + column * info.bytes, info.bytes),
                        info.full_scale());
      };
      cells.push_back({code(0, 0), code(1, 0), code(1, 1)});
      codes.insert(codes.end(), cells.back().begin(), cells.back().end());
    }
  }
  if (codes.empty()) return {};
  std::ranges::sort(codes);
  // A few pixels of any sensor are dead or hot.
  const std::size_t outliers = codes.size() / 2000;
  const int white = codes[codes.size() - 1 - outliers];
  // A sensor's pedestal is low; anything above that is a picture without shadows.
  const int black = std::min(codes[outliers], info.full_scale() / 16 + 1);
  if (white <= black) return {};

  // A high power listens to the bright parts, which are nearer neutral than the mean of a colourful scene.
  constexpr double kPower = 6;
  std::array<double, 3> sums{1, 1, 1};
  for (const auto& cell : cells) {
    if (std::ranges::max(cell) >= white) continue;
    for (int channel = 0; channel < 3; ++channel)
      sums.at(channel) += std::pow(std::max(cell.at(channel) - black, 0), kPower);
  }
  const auto gain = [&](int channel) {
    return std::round(1000 * std::clamp(std::pow(sums[1] / sums.at(channel), 1 / kPower), 0.25, 4.0)) / 1000;
  };
  return {1.0 * black, 1.0 * white, {gain(0), 1, gain(2)}};
}

void set_development(FormatOverride& format, const Development& development) {
  format.black_level = development.black;
  format.white_level = development.white;
  format.gains = development.gains;
}

}  // namespace seamline
