#include "compute/calibrate/rotation.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

namespace seamline::calib {

Rotation rotation_by(const glm::dvec3& turn) {
  const double angle = length(turn);
  return angle > 0 ? glm::mat3_cast(glm::angleAxis(angle, turn / angle)) : Rotation(1);
}

glm::dvec3 turn_of(const Rotation& rotation) {
  const glm::dquat q = glm::quat_cast(rotation);
  const glm::dvec3 axis(q.x, q.y, q.z);
  const double sine = length(axis);
  return sine > 0 ? axis * (std::copysign(2.0, q.w) * std::atan2(sine, std::abs(q.w)) / sine) : axis;
}

double angle_between(const Direction& a, const Direction& b) {
  return std::atan2(length(cross(a, b)), dot(a, b));
}

Rotation looking_along(const Direction& ahead, const glm::dvec3& right) {
  glm::dvec3 down = cross(ahead, right);
  if (length(down) < 1e-9)
    down = cross(ahead, glm::dvec3(std::abs(ahead.x) < 0.7, std::abs(ahead.x) >= 0.7, 0));
  down = normalize(down);
  return {cross(down, ahead), down, ahead};
}

Rotation fit_rotation(std::span<const RayPair> rays, double tolerance) {
  RayPair middle{};
  for (const RayPair& ray : rays) middle = {middle.to + ray.to, middle.from + ray.from};
  if (std::min(length(middle.to), length(middle.from)) < 0.2 * static_cast<double>(rays.size()))
    middle = rays[0];
  // With the middles lined up, only a roll about them is left.
  const Rotation to = looking_along(normalize(middle.to));
  const Rotation from = looking_along(normalize(middle.from));
  double sine = 0;
  double cosine = 0;
  for (const RayPair& ray : rays) {
    const Direction a = ray.to * to;
    const Direction b = ray.from * from;
    sine += b.x * a.y - b.y * a.x;
    cosine += b.x * a.x + b.y * a.y;
  }
  return fit_rotation(rays, tolerance, to * rotation_by({0, 0, std::atan2(sine, cosine)}) * transpose(from));
}

Rotation fit_rotation(std::span<const RayPair> rays, double tolerance, Rotation start) {
  for (const double widening : {4, 2, 1, 1}) {
    glm::dmat3 stiffness(1e-9);
    glm::dvec3 torque(0);
    for (const RayPair& ray : rays) {
      const Direction at = start * ray.from;
      const glm::dvec3 miss = (ray.to - at) / (widening * tolerance);
      const double weight = 1 / (1 + dot(miss, miss));
      stiffness += (glm::dmat3(1) - outerProduct(at, at)) * weight;
      torque += cross(at, ray.to) * weight;
    }
    start = rotation_by(inverse(stiffness) * torque) * start;
  }
  return start;
}

std::vector<Direction> lattice(int count) {
  constexpr double kGoldenAngle = 2.399963229728653;
  std::vector<Direction> directions;
  directions.reserve(count);
  for (int i = 0; i < count; ++i) {
    const double y = (2.0 * i + 1) / count - 1;
    const double level = std::sqrt(1 - y * y);
    directions.emplace_back(level * std::sin(i * kGoldenAngle), y, level * std::cos(i * kGoldenAngle));
  }
  return directions;
}

}  // namespace seamline::calib
