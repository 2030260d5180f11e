#include "compute/layout/stance.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "compute/core/geometry.h"
#include "compute/stitch/coverage.h"

namespace seamline::layout {
namespace {

/// A camera's right, down and ahead are the columns.
std::vector<glm::dmat3> poses_of(const Project& project) {
  std::vector<glm::dmat3> poses;
  for (const Camera& camera : project.cameras) {
    if (camera.enabled) poses.push_back(rotation_of(camera.orientation, 0));
  }
  return poses;
}

/// The part of `direction` at right angles to `up`, or that of `otherwise` if it has next to none.
glm::dvec3 levelled(const glm::dvec3& direction, const glm::dvec3& otherwise, const glm::dvec3& up) {
  const glm::dvec3& chosen = std::abs(glm::dot(direction, up)) < 0.95 ? direction : otherwise;
  return glm::normalize(chosen - up * glm::dot(chosen, up));
}

/// The direction near `up` that leaves each camera's more level side, and to a small degree its axis, as
/// level as can be.
glm::dvec3 straightened(std::span<const glm::dmat3> poses, glm::dvec3 up) {
  constexpr double kAxisWeight = 0.01;
  constexpr int kPasses = 10;
  for (int pass = 0; pass < kPasses; ++pass) {
    glm::dmat3 scatter(1e-4);
    for (const glm::dmat3& pose : poses) {
      const auto slope = [&](int axis) { return std::abs(glm::dot(pose[axis], up)); };
      const int side = slope(1) < slope(0) ? 1 : 0;
      const double trust = 1 / (1 + std::pow(slope(side) / 0.2, 2));
      scatter += trust * (glm::outerProduct(pose[side], pose[side]) +
                          kAxisWeight * glm::outerProduct(pose[2], pose[2]));
    }
    up = glm::normalize(glm::inverse(scatter) * up);
  }
  return up;
}

/// How far the cameras are from having level axes and sides, from 0 to about 1.
double unevenness(std::span<const glm::dmat3> poses, const glm::dvec3& up) {
  double sum = 0;
  for (const glm::dmat3& pose : poses) {
    const glm::dvec3 slopes = glm::abs(up * pose);
    sum += slopes.z * slopes.z + 4 * std::min(slopes.x, slopes.y);
  }
  return sum / static_cast<double>(poses.size());
}

}  // namespace

Stance stance_of_rig(const Project& project) {
  const std::vector<glm::dmat3> poses = poses_of(project);
  if (poses.empty()) return {};
  const glm::dmat3& first = poses.front();
  glm::dvec3 own(0);
  for (const glm::dmat3& pose : poses) own -= pose[1] / static_cast<double>(poses.size());

  Stance stance;
  // Calibration leaves the first camera as a rotation tag or a known layout turned it.
  const bool tagged = glm::dot(stance.up, -first[1]) < 0.3 && std::abs(glm::dot(stance.up, first[2])) < 0.3;
  if (tagged) {
    stance.up = straightened(poses, stance.up);
  } else if (glm::length(own) > 0.6) {
    stance.up = straightened(poses, glm::normalize(own));
  } else {
    // The cameras' tops disagree, so the rig may be a ring about another axis.
    stance.up = straightened(poses, stance.up);
    for (const int axis : {1, 0, 2}) {
      const glm::dvec3 up = straightened(poses, -first[axis]);
      if (unevenness(poses, up) < unevenness(poses, stance.up) - 0.1) stance.up = up;
    }
    // Two lenses whose tops are opposite lie on their sides.
    if (poses.size() == 2 && std::abs(glm::dot(stance.up, first[1])) > 0.7)
      stance.up = straightened(poses, -first[0]);
    const double agreement = glm::dot(own, stance.up);
    if (agreement < -0.2) stance.up = -stance.up;
    stance.reversible = std::abs(agreement) <= 0.2 && std::abs(glm::dot(stance.up, first[1])) < 0.7;
  }
  // No camera is mounted better than this, so a smaller lean says nothing.
  if (constexpr double kSlight = 0.005; glm::distance(stance.up, Stance().up) < kSlight)
    stance.up = Stance().up;
  stance.ahead = levelled(first[2], first[1], stance.up);
  return stance;
}

Stance stance_of_horizon(const Project& project) {
  const glm::dmat3 rig_from_panorama = glm::transpose(rotation_of(project.horizon, 0));
  return {-rig_from_panorama[1], rig_from_panorama[2]};
}

glm::dvec3 front_of_rig(const Project& project, const glm::dvec3& up) {
  if (poses_of(project).empty()) return levelled({0, 0, 1}, {0, 1, 0}, up);
  const glm::dmat3 first = rotation_of(project.cameras.front().orientation, 0);
  // Tilted up to the zenith, a camera has the bottom of its picture ahead.
  const glm::dvec3 ahead = levelled(first[2], first[1] * glm::dot(first[2], up), up);
  const glm::dvec3 right = glm::cross(ahead, up);
  const auto bearing = [&](double degrees) {
    return ahead * std::cos(glm::radians(degrees)) + right * std::sin(glm::radians(degrees));
  };

  // The widest run of bearings along which no camera sees anything within 30 degrees of the horizon.
  constexpr int kDegrees = 360;
  constexpr int kNarrowestGap = 20;
  int widest = 0;
  int widest_end = 0;
  std::array<bool, kDegrees> seen{};
  for (int degree = 0; degree < kDegrees; ++degree) {
    seen.at(degree) = std::ranges::any_of(std::array{0.0, -0.5, 0.5}, [&](double height) {
      const glm::dvec3 ray = glm::normalize(bearing(degree) + height * up);
      return camera_at(project, 0, {ray.x, ray.y, ray.z}).has_value();
    });
  }
  for (int degree = 0, run = 0; degree < 2 * kDegrees; ++degree) {
    run = seen.at(degree % kDegrees) ? 0 : run + 1;
    if (run > widest) std::tie(widest, widest_end) = std::pair(run, degree);
  }
  // Where a camera that is off belongs may be only a guess, but it sees about as much as the others do.
  const auto on = static_cast<int>(std::ranges::count(project.cameras, true, &Camera::enabled));
  const auto off = static_cast<int>(project.cameras.size()) - on;
  if (widest < kNarrowestGap + off * (kDegrees - widest) / on || widest >= kDegrees) return ahead;
  return -bearing(widest_end - (widest - 1) / 2.0);
}

Orientation horizon_for(const glm::dvec3& up, const glm::dvec3& front) {
  const glm::dvec3 ahead =
      levelled(front, std::abs(up.y) < 0.7 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1), up);
  const glm::dvec3 angles = angles_of(glm::transpose(glm::dmat3(glm::cross(ahead, up), -up, ahead)));
  const glm::dvec3 tidy = glm::round(angles * 1000.0) / 1000.0 + 0.0;
  return {tidy.x, tidy.y, tidy.z};
}

}  // namespace seamline::layout
