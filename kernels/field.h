// Quantities that vary smoothly over a tile.
#pragma once

#include "kernels/shape.h"
#include "kernels/vector.h"

namespace seamline::kernels {

inline constexpr float kTileMiddle = (kTileSize - 1) / 2.0F;

/// Quadratic in x and in y, which count pixels from the tile's middle.
struct Field {
  float terms[3][3];  ///< [power of y][power of x]

  /// Through values at the tile's corner pixels, the middles of its sides and its middle, in reading order.
  static SEAMLINE_INLINE Field through(const float (&nodes)[9]) {
    Field field{};
    auto& t = field.terms;
    for (int i = 0; i < 9; i += 3)
      fit(nodes[i], nodes[i + 1], nodes[i + 2], t[i / 3][0], t[i / 3][1], t[i / 3][2]);
    for (int i = 0; i < 3; ++i) fit(t[0][i], t[1][i], t[2][i], t[0][i], t[1][i], t[2][i]);
    return field;
  }

  template <class Float>
  struct Row {
    Float constant, slope, curve;
    SEAMLINE_INLINE Float operator()(const Float& x) const { return constant + x * (slope + x * curve); }
  };
  template <class Float>
  [[nodiscard]] SEAMLINE_INLINE Row<Float> row(const Float& y) const {
    const auto term = [&](int i)
                          SEAMLINE_LAMBDA { return terms[0][i] + y * (terms[1][i] + y * terms[2][i]); };
    return {term(0), term(1), term(2)};
  }

  [[nodiscard]] SEAMLINE_INLINE Field mapped(float scale, float offset) const {
    Field field;
    for (int i = 0; i < 9; ++i) field.terms[i / 3][i % 3] = terms[i / 3][i % 3] * scale;
    field.terms[0][0] += offset;
    return field;
  }

  /// Bounds on the slopes along x and along y, anywhere in the tile.
  [[nodiscard]] SEAMLINE_INLINE Vec2<float> steepest() const {
    constexpr float kFar = kTileSize / 2.0F;
    const auto size = [&](int y, int x) SEAMLINE_LAMBDA { return fabsf(terms[y][x]); };
    const float mixed = kFar * size(1, 1) + 2 * kFar * kFar * (size(1, 2) + size(2, 1) + kFar * size(2, 2));
    return {size(0, 1) + 2 * kFar * size(0, 2) + mixed, size(1, 0) + 2 * kFar * size(2, 0) + mixed};
  }

 private:
  static SEAMLINE_INLINE void fit(float before, float middle, float after, float& constant, float& slope,
                                  float& curve) {
    constant = middle;
    slope = (after - before) * (0.5F / kTileMiddle);
    curve = ((after - middle) + (before - middle)) * (0.5F / (kTileMiddle * kTileMiddle));
  }
};

}  // namespace seamline::kernels
