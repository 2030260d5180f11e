// Repeatable randomness and the small functions from which textures are made.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <numbers>

namespace seamline::demo {

using glm::mix;
using glm::vec2;
using glm::vec3;

inline constexpr float kHalfTurn = std::numbers::pi_v<float>;
inline constexpr float kTurn = 2 * kHalfTurn;

/// From 0 to 1.
inline float hash(int x, int y = 0) {
  std::uint32_t h = static_cast<std::uint32_t>(x) * 0x9e3779b1U + static_cast<std::uint32_t>(y) * 0x85ebca77U;
  h = (h ^ (h >> 15)) * 0x2c1b3c6dU;
  h = (h ^ (h >> 13)) * 0x297a2d39U;
  return static_cast<float>(static_cast<int>(h >> 8)) * 0x1p-24F;
}

inline int floor_int(float x) {
  const int whole = static_cast<int>(x);
  return whole - static_cast<int>(x < static_cast<float>(whole));
}

inline float fraction(float x) {
  return x - static_cast<float>(floor_int(x));
}

inline float saturate(float x) {
  return std::min(std::max(x, 0.F), 1.F);
}

/// Eases from 0 at `from` to 1 at `to`, which may be the smaller.
inline float ease(float from, float to, float x) {
  const float t = saturate((x - from) / (to - from));
  return t * t * (3 - 2 * t);
}

/// The share of a pixel `width` across that lies within `half` of a line `distance` away.
inline float line_cover(float distance, float half, float width) {
  return saturate((std::min(distance + width / 2, half) - std::max(distance - width / 2, -half)) / width);
}

/// Smooth, from -1 to 1, with features one unit across.
inline float noise(vec2 p) {
  const int x = floor_int(p.x);
  const int y = floor_int(p.y);
  vec2 t = p - vec2(x, y);
  t = t * t * (3.F - 2.F * t);
  const float low = mix(hash(x, y), hash(x + 1, y), t.x);
  return 2 * mix(low, mix(hash(x, y + 1), hash(x + 1, y + 1), t.x), t.y) - 1;
}

/// Octaves of noise, each `gain` times as strong as the last. Those too fine for a pixel `width` across
/// fade out, so that textures do not alias.
inline float fractal(vec2 p, float width, int octaves, float gain = 0.55F) {
  float sum = 0;
  float strength = 0.5F;
  for (int i = 0; i < octaves && width < 0.9F; ++i) {
    sum += strength * saturate(1.8F - 2 * width) * noise(p);
    p = vec2(1.76F * p.x + 1.32F * p.y + 7.3F, 1.76F * p.y - 1.32F * p.x + 1.9F);
    width *= 2.2F;
    strength *= gain;
  }
  return sum;
}

/// Unlike the standard distributions, it gives the same numbers with every library. Draw at most once in an
/// expression, since the order of a call's arguments is the compiler's choice.
class Random {
 public:
  explicit Random(int seed) : seed_(seed) {}

  float between(float low, float high) { return mix(low, high, hash(++count_, seed_)); }
  bool chance(float share) { return between(0, 1) < share; }
  vec3 direction() {
    const float y = between(-1, 1);
    const float angle = between(0, kTurn);
    const float level = std::sqrt(1 - y * y);
    return {level * std::sin(angle), y, level * std::cos(angle)};
  }

 private:
  int seed_;
  int count_ = 0;
};

}  // namespace seamline::demo
