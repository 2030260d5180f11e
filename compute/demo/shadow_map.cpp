#include "compute/demo/shadow_map.h"

#include "compute/demo/courtyard.h"

namespace seamline::demo {
namespace {

constexpr int kSide = 2560;
constexpr float kTexelMetres = 0.018F;
constexpr vec3 kMiddle{0, 6, 8};
const vec3 kAcross = normalize(cross(kUp, kToSun));
const vec3 kAlong = cross(kToSun, kAcross);

/// Texels across and along, and metres toward the sun.
vec3 in_map(vec3 position) {
  const vec3 p = position - kMiddle;
  return {vec2(dot(p, kAcross), dot(p, kAlong)) / kTexelMetres + kSide / 2.F, dot(p, kToSun)};
}

}  // namespace

ShadowMap::ShadowMap(const Mesh& mesh) : heights_(std::size_t{kSide} * kSide, -1e3F) {
  for (const Triangle& triangle : mesh.triangles) {
    if (mesh.surfaces[triangle.surface].paint.material != Material::land) draw(triangle);
  }
}

void ShadowMap::draw(const Triangle& triangle) {
  std::array<vec3, 3> p{};
  std::ranges::transform(triangle.corners, p.begin(), [](const Vertex& v) { return in_map(v.position); });
  std::ranges::sort(p, {}, [](vec3 v) { return v.y; });
  const auto edge = [](vec3 a, vec3 b, float y) { return mix(a, b, (y - a.y) / (b.y - a.y)); };
  for (int y = std::max(floor_int(p[0].y) + 1, 0); y <= std::min(floor_int(p[2].y), kSide - 1); ++y) {
    const auto level = static_cast<float>(y);
    vec3 left = edge(p[0], p[2], level);
    vec3 right = level <= p[1].y ? edge(p[0], p[1], level) : edge(p[1], p[2], level);
    if (left.x > right.x) std::swap(left, right);
    const float slope = (right.z - left.z) / (right.x - left.x);
    float* row = &heights_[static_cast<std::size_t>(y) * kSide];
    const int last = std::min(floor_int(right.x), kSide - 1);
    for (int x = std::max(floor_int(left.x) + 1, 0); x <= last; ++x) {
      row[x] = std::max(row[x], left.z + slope * (static_cast<float>(x) - left.x));
    }
  }
}

float ShadowMap::sunlight(vec3 position, vec3 normal) const {
  constexpr int kTaps = 8;
  constexpr float kReach = 3;
  const vec3 p = in_map(position + 0.015F * normal);
  const int left = floor_int(p.x) - 3;
  const int top = floor_int(p.y) - 2;
  if (std::min(left, top) < 0 || std::max(left, top) > kSide - kTaps) return 1;
  // Each tap is compared with the surface's own plane, so that a slanting surface does not shade itself.
  const vec2 slope =
      vec2(dot(normal, kAcross), dot(normal, kAlong)) * (-kTexelMetres / std::max(dot(normal, kToSun), 0.1F));
  std::array<float, kTaps> blocked{};
  std::array<float, kTaps> gaps{};
  for (int y = top; y < top + 6; ++y) {
    const float down = static_cast<float>(y) - p.y;
    const float weight = kReach - std::abs(down);
    const float plane = p.z + 0.02F + slope.y * down + slope.x * (static_cast<float>(left) - p.x);
    const float* row = &heights_[static_cast<std::size_t>(y) * kSide + left];
#pragma GCC unroll 1
    for (int i = 0; i < kTaps; ++i) {
      const float gap = row[i] - plane - slope.x * static_cast<float>(i);
      blocked[i] += gap > 0 ? weight : 0;
      gaps[i] += weight * std::max(gap, 0.F);
    }
  }
  vec2 sum(0);
  for (int i = 0; i < kTaps; ++i) {
    sum += vec2(blocked[i], gaps[i]) * std::max(kReach - std::abs(static_cast<float>(left + i) - p.x), 0.F);
  }
  if (sum.x == 0) return 1;
  const float softness = std::min(0.2F + 0.08F * sum.y / sum.x, 0.5F);
  return ease(0.5F + softness, 0.5F - softness, sum.x / (kReach * kReach * kReach * kReach));
}

}  // namespace seamline::demo
