#include "compute/jobs/thumbnail.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <numeric>

namespace seamline {
namespace {

/// Sums each row over a window, and swaps rows and columns.
void sum_rows(std::vector<glm::vec2>& cells, Size& size, int radius) {
  std::vector<glm::vec2> turned(cells.size());
  std::vector<glm::dvec2> before(size.width + 1, glm::dvec2(0));
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) before[x + 1] = before[x] + glm::dvec2(cells[y * size.width + x]);
    for (int x = 0; x < size.width; ++x) {
      turned[x * size.height + y] =
          before[std::min(x + radius + 1, size.width)] - before[std::max(x - radius, 0)];
    }
  }
  cells.swap(turned);
  std::swap(size.width, size.height);
}

/// A tent of about this standard deviation, over the pixels that have a value.
Thumbnail blurred(Thumbnail picture, double sigma) {
  std::vector<glm::vec2> weighted;
  weighted.reserve(picture.values.size());
  for (const float value : picture.values)
    weighted.push_back(std::isnan(value) ? glm::vec2(0) : glm::vec2(value, 1));
  for (int pass = 0; pass < 4; ++pass) sum_rows(weighted, picture.size, static_cast<int>(1.22 * sigma));
  for (std::size_t i = 0; i < weighted.size(); ++i) {
    if (!std::isnan(picture.values[i])) picture.values[i] = weighted[i].x / weighted[i].y;
  }
  return picture;
}

template <class Combine>
Thumbnail combined(Thumbnail a, const Thumbnail& b, const Combine& combine) {
  std::ranges::transform(a.values, b.values, a.values.begin(), combine);
  return a;
}

/// Calls `visit(value, radius)` for each pixel, where the radius is 1 on a circular crop, and 0 without one.
template <class Visit>
void for_each_pixel(Thumbnail& picture, const Crop& crop, const Visit& visit) {
  const glm::dvec2 centre = glm::dvec2(crop.left + crop.right, crop.top + crop.bottom) / 2.0;
  const glm::dvec2 scale = crop.shape == CropShape::circle
                               ? 2.0 / glm::dvec2(crop.right - crop.left, crop.bottom - crop.top)
                               : glm::dvec2(0);
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      const glm::dvec2 pixel = (glm::dvec2(x, y) + 0.5) * static_cast<double>(picture.reduction);
      visit(picture.values[y * picture.size.width + x], length((pixel - centre) * scale));
    }
  }
}

/// Takes out the rings that a lens's rim makes, which would match those of any other lens.
void remove_rings(Thumbnail& light, const Crop& crop) {
  constexpr int kRings = 200;
  std::vector sums(kRings, glm::vec2(0));
  const auto sum_at = [&](double radius) -> glm::vec2& { return sums.at(static_cast<int>(radius * kRings)); };
  for_each_pixel(light, crop, [&](float value, double radius) {
    if (!std::isnan(value)) sum_at(radius) += glm::vec2(value, 1);
  });
  for_each_pixel(light, crop, [&](float& value, double radius) {
    if (!std::isnan(value)) value -= sum_at(radius).x / sum_at(radius).y;
  });
}

}  // namespace

float Thumbnail::at(kernels::Vec2<float> pixel) const {
  const glm::vec2 point = (glm::vec2(pixel.x, pixel.y) + 0.5F) / static_cast<float>(reduction) - 0.5F;
  const glm::vec2 last(size.width - 1, size.height - 1);
  if (!(point.x >= 0 && point.y >= 0 && point.x < last.x && point.y < last.y)) return NAN;
  const glm::ivec2 corner(point);
  const glm::vec2 past = point - glm::vec2(corner);
  const auto along = [&](int y) {
    const float* left = &values[y * size.width + corner.x];
    return left[0] + (left[1] - left[0]) * past.x;
  };
  return along(corner.y) * (1 - past.y) + along(corner.y + 1) * past.y;
}

Thumbnail thumbnail_of(const ImageView& grey) {
  constexpr int kShorterSide = 300;
  const Size full = grey.format.size;
  const int reduction = std::max(1, std::min(full.width, full.height) / kShorterSide);
  Thumbnail small{{full.width / reduction, full.height / reduction}, reduction};
  small.values.resize(static_cast<std::size_t>(small.size.width) * small.size.height);
  for (int y = 0; y < small.size.height * reduction; ++y) {
    const std::uint8_t* row = grey.row(0, y);
    for (int x = 0; x < small.size.width; ++x, row += reduction) {
      small.values[y / reduction * small.size.width + x] +=
          static_cast<float>(std::accumulate(row, row + reduction, 0)) /
          static_cast<float>(reduction * reduction);
    }
  }
  return small;
}

Thumbnail detail_of(const Thumbnail& grey, const Camera& camera, double degrees, bool near_rim) {
  constexpr float kPadding = 1.5F;  // Codes; black bars are darker than any shadow.
  constexpr float kShadows = 10;    // Codes; keeps their noise from passing for contrast.
  constexpr float kFaint = 0.01F;   // Less contrast than this counts for less.
  constexpr double kClearOfRim = 0.98;
  Thumbnail light = grey;
  for_each_pixel(light, camera.crop, [](float& value, double radius) {
    value = value > kPadding && radius < kClearOfRim ? std::log(value + kShadows) : NAN;
  });
  if (near_rim) remove_rings(light, camera.crop);
  const double sigma = camera.lens.focal_pixels * glm::radians(degrees) / grey.reduction;
  const Thumbnail band = combined(blurred(light, sigma), blurred(light, 2.5 * sigma + 1), std::minus());
  return combined(band, blurred(combined(band, band, std::multiplies()), 3 * sigma + 1),
                  [](float value, float variance) { return value / std::sqrt(variance + kFaint * kFaint); });
}

}  // namespace seamline
