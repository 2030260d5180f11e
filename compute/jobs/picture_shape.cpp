#include "compute/jobs/picture_shape.h"

#include <algorithm>
#include <cmath>

namespace seamline {
namespace {

constexpr int kGrid = 128;      ///< Samples each way.
constexpr double kVisible = 6;  ///< Codes; a smaller difference may be noise.

/// In fractions of the picture.
struct Box {
  double left = 0, right = 1, top = 0, bottom = 1;
};

int sample(const ImageView& grey, double x, double y) {
  const Size size = grey.format.size;
  return grey.row(0, static_cast<int>(y * size.height))[static_cast<int>(x * size.width)];
}

template <class Visit>
void for_each_sample(const Visit& visit) {
  for (int row = 0; row < kGrid; ++row) {
    for (int column = 0; column < kGrid; ++column) visit((column + 0.5) / kGrid, (row + 0.5) / kGrid);
  }
}

struct Mean {
  double sum = 0;
  int count = 0;
  void add(int value) {
    sum += value;
    ++count;
  }
  [[nodiscard]] double value() const { return sum / count; }
};

/// Whether the box's corners are dark around the ellipse that fills it. They are compared with the rim in
/// the same rows, since a panorama too may be dark along its top and bottom.
bool holds_ellipse(const ImageView& grey, const Box& box) {
  std::array<Mean, 4> corners;
  Mean rim;
  for_each_sample([&](double u, double v) {
    if (std::hypot(u - 0.5, v - 0.5) < 0.58 || std::abs(v - 0.5) > 0.45) return;
    const auto at = [&](double across) {
      return sample(grey, std::lerp(box.left, box.right, across), std::lerp(box.top, box.bottom, v));
    };
    corners.at((u < 0.5 ? 0 : 1) + (v < 0.5 ? 0 : 2)).add(at(u));
    rim.add(at(u < 0.5 ? 0.4 + u : u - 0.4));
  });
  std::ranges::sort(corners, {}, &Mean::value);
  // The brightest may hold a flare or a time stamp.
  const double dark = corners[2].value();
  return dark < 0.55 * rim.value() && dark + kVisible / 2 < rim.value();
}

/// Around all that is clearly brighter than the darkest corner; empty if nothing is.
std::optional<Box> lit_box(const ImageView& grey) {
  constexpr double kNear = 0.5 / kGrid;
  int black = 255;
  for (const double x : {kNear, 1 - kNear}) {
    for (const double y : {kNear, 1 - kNear}) black = std::min(black, sample(grey, x, y));
  }
  Box box{1, 0, 1, 0};
  for_each_sample([&](double x, double y) {
    if (std::abs(sample(grey, x, y) - black) < 2 * kVisible) return;
    box = {std::min(box.left, x - kNear), std::max(box.right, x + kNear), std::min(box.top, y - kNear),
           std::max(box.bottom, y + kNear)};
  });
  return box.left < box.right ? std::optional(box) : std::nullopt;
}

}  // namespace

PictureShape shape_of(const ImageView& grey) {
  const std::optional<Box> lit = lit_box(grey);
  if (!lit) return {ShapeKind::blank};
  const double width = grey.format.size.width;
  const double height = grey.format.size.height;

  if (width > 1.7 * height && width < 2.1 * height) {
    // The strip that two circles, each half the width across, leave unused.
    const double spare = std::max(0.0, 1 - width / 2 / height);
    Box rows{.top = spare / 2, .bottom = 1 - spare / 2};
    ShapeKind kind = ShapeKind::two_circles;
    if (spare > 0.05 && lit->top < spare / 3) {
      const bool strip = lit->bottom < 1 - spare * 2 / 3;
      kind = strip ? ShapeKind::two_circles_at_top : ShapeKind::two_ellipses;
      rows = {.bottom = strip ? 1 - spare : 1};
    }
    if (holds_ellipse(grey, {0, 0.5, rows.top, rows.bottom}) &&
        holds_ellipse(grey, {0.5, 1, rows.top, rows.bottom})) {
      return {kind};
    }
  }

  if (const double square = width / height; square > 0.87 && square < 0.91) {
    if (lit->bottom < (1 + square) / 2 && holds_ellipse(grey, {.bottom = square}))
      return {ShapeKind::circle_at_top, width};
  }

  // A frame clips a circle to at most its own shape.
  const auto [shorter, longer] =
      std::minmax({(lit->right - lit->left) * width, (lit->bottom - lit->top) * height});
  if (longer < 1.9 * shorter && holds_ellipse(grey, *lit)) {
    return {ShapeKind::circle, std::max(longer, 0.8 * std::min(width, height))};
  }
  return {ShapeKind::full_frame};
}

}  // namespace seamline
