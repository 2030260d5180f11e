#include "compute/calibrate/rig_shape.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "compute/core/quantile.h"

namespace seamline::calib {
namespace {

/// Where the rig's shape asks for a camera: the middles of its holes, and the next steps of its arcs.
std::vector<Direction> gaps_of(const Rig& rig) {
  constexpr std::size_t kMostGaps = 24;
  std::vector<Direction> axes;
  for (const RigCamera& camera : rig) {
    if (camera.placed) axes.push_back(camera.rotation[2]);
  }
  const auto clearance = [&](const Direction& direction) {
    double nearest = -1;
    for (const Direction& axis : axes) {
      if (&axis != &direction) nearest = std::max(nearest, dot(axis, direction));
    }
    return std::acos(std::min(nearest, 1.0));
  };
  std::vector<double> spacings(axes.size());
  std::ranges::transform(axes, spacings.begin(), clearance);
  const double spacing = quantile(spacings, 0.5);

  std::vector<Direction> places;
  for (Direction place : lattice(40)) {
    for (int step = 0; step < 60; ++step) {
      // Away from the nearest axes, in ever smaller steps.
      glm::dvec3 push(0);
      for (const Direction& axis : axes)
        push += (place * dot(place, axis) - axis) / std::pow(distance(place, axis) + 1e-3, 10);
      if (length(push) > 0) place = normalize(place + normalize(push) * 0.3 * std::pow(0.92, step));
    }
    places.push_back(place);
  }
  for (const Direction& from : axes) {
    for (const Direction& through : axes) {
      if (angle_between(from, through) < 1.3 * spacing)
        places.push_back(2 * dot(from, through) * through - from);
    }
  }
  std::vector<Direction> gaps;
  for (const Direction& place : places) {
    const auto near = [&](const Direction& gap) { return angle_between(gap, place) < 0.15 * spacing; };
    if (gaps.size() < kMostGaps && clearance(place) > 0.55 * spacing && std::ranges::none_of(gaps, near))
      gaps.push_back(place);
  }
  return gaps;
}

struct Pose {
  Rotation rotation;
  int neighbours = 0;
  double unlikeness = 0;  ///< Of the light in its overlaps, in natural logarithms.
  double fresh = 0;       ///< The share of its picture that no other camera has.
  double cost = 0;
};

float light_at(const Picture& picture, const Camera& camera, Point pixel) {
  return std::log(
      12 +
      picture.level_for(radius_of(camera) / 30).at(static_cast<float>(pixel.x), static_cast<float>(pixel.y)));
}

struct Sample {
  Direction ray;
  float light;
};

std::vector<Sample> samples_of(const Camera& camera, const Picture& picture) {
  constexpr int kAcross = 16;
  const Eye eye(camera);
  const kernels::Region& region = eye.region();
  const auto low = region.radii.x > 0 ? region.centre - region.radii : region.low;
  const auto size = region.radii.x > 0 ? region.radii * 2.0F : region.high - region.low;
  std::vector<Sample> samples;
  for (int y = 0; y < kAcross; ++y) {
    for (int x = 0; x < kAcross; ++x) {
      const Point pixel{low.x + size.x * (x + 0.5) / kAcross, low.y + size.y * (y + 0.5) / kAcross};
      const auto ray = eye.ray(pixel);
      const float light = light_at(picture, camera, pixel);
      if (ray && eye.inside(pixel) > 0.03 * radius_of(camera) && !std::isnan(light))
        samples.push_back({*ray, light});
    }
  }
  return samples;
}

Pose pose_of(const Rotation& rotation, std::span<const Sample> samples, const Rig& rig,
             std::span<const Eye> eyes, const Shot& shot) {
  Pose pose{rotation};
  std::vector<bool> shared(samples.size());
  double squares = 0;
  int count = 0;
  for (std::size_t other = 0; other < rig.size(); ++other) {
    if (!rig[other].placed) continue;
    const Rotation to_other = transpose(rig[other].rotation) * rotation;
    glm::dvec3 sums(0);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const auto pixel = eyes[other].seen(to_other * samples[i].ray);
      if (!pixel) continue;
      shared[i] = true;
      const double apart = samples[i].light - light_at(shot.pictures[other], rig[other].values, *pixel);
      if (!std::isnan(apart)) sums += glm::dvec3(1, apart, apart * apart);
    }
    if (sums.x < 3) continue;
    ++pose.neighbours;
    count += static_cast<int>(sums.x);
    // Most of an even difference is put down to exposure.
    squares += sums.z - 0.95 * sums.y * sums.y / sums.x;
  }
  pose.unlikeness = count > 0 ? std::sqrt(squares / count) : 1;
  pose.fresh = static_cast<double>(std::ranges::count(shared, false)) / static_cast<double>(samples.size());
  return pose;
}

/// The likeliest first.
std::vector<Pose> poses_for(int camera, const Rig& rig, std::span<const Eye> eyes, const Shot& shot) {
  constexpr int kRolls = 48;
  const std::vector<Sample> samples = samples_of(rig[camera].values, shot.pictures[camera]);
  const std::vector<Direction> gaps = gaps_of(rig);
  if (samples.empty()) return {};
  std::vector<Pose> poses(gaps.size() * kRolls);
  tbb::parallel_for(std::size_t{0}, gaps.size(), [&](std::size_t gap) {
    const RigCamera& nearest = *std::ranges::max_element(rig, {}, [&](const RigCamera& other) {
      return other.placed ? dot(other.rotation[2], gaps[gap]) : -2;
    });
    const Rotation square = looking_along(gaps[gap], cross(nearest.rotation[2], gaps[gap]));
    for (int roll = 0; roll < kRolls; ++roll) {
      Pose pose =
          pose_of(square * rotation_by({0, 0, 2 * kernels::kPi * roll / kRolls}), samples, rig, eyes, shot);
      // Rigs are built square, and close their holes.
      pose.cost =
          pose.unlikeness + (roll % (kRolls / 4) == 0 ? 0 : 0.005) + 0.03 / std::max(pose.neighbours, 1);
      poses[gap * kRolls + roll] = pose;
    }
  });
  std::erase_if(poses, [](const Pose& pose) { return pose.neighbours == 0; });
  std::ranges::stable_sort(poses, {}, &Pose::cost);
  return poses;
}

/// All the camera's overlaps at this rotation, as one.
Overlap probe(int camera, const Rotation& rotation, const Rig& rig, const OverlapMatcher& matcher) {
  Overlap all;
  for (int other = 0; other < std::ssize(rig); ++other) {
    if (!rig[other].placed) continue;
    const Rotation from_other = transpose(rotation) * rig[other].rotation;
    const auto [first, second] = std::minmax(camera, other);
    const Overlap overlap = matcher.match(first, second, first == camera ? from_other : transpose(from_other),
                                          1.5 * matcher.wide_search(first, second), 24);
    all.patches += overlap.patches;
    all.tally.add(overlap.tally);
    if (overlap.matches.size() >= 4)
      all.matches.insert(all.matches.end(), overlap.matches.begin(), overlap.matches.end());
  }
  return all;
}

struct Placing {
  int camera;
  Rotation rotation;
  double cost;  ///< Below 0 if patches bear it out.
};

std::optional<Placing> placing_of(int camera, const Solution& solution, const Material& material,
                                  const OverlapMatcher& matcher) {
  constexpr std::size_t kProbes = 6;
  constexpr double kMostUnlikeness = 0.2;
  const std::vector<Pose> poses = poses_for(camera, solution.rig, matcher.eyes(), material.shots[0]);
  std::optional<Placing> inferred;
  for (const Pose& pose : std::span(poses).first(std::min(kProbes, poses.size()))) {
    material.progress.check();
    const Overlap overlap = probe(camera, pose.rotation, solution.rig, matcher);
    if (overlap.matches.size() >= 8 && overlap.tally.agreement() > 0.35)
      return Placing{camera, pose.rotation, -overlap.tally.agreement()};
    const bool blank = 4 * (overlap.tally.tried - overlap.tally.found) <= overlap.patches;
    if (!inferred && blank && pose.neighbours >= 2 && solution.placed() >= 3 &&
        pose.unlikeness < kMostUnlikeness)
      inferred = {camera, pose.rotation, pose.cost};
  }
  return inferred;
}

}  // namespace

bool fill_gaps(Solution& solution, const Material& material) {
  Rig& rig = solution.rig;
  const int before = solution.placed();
  if (before < 2 || before == std::ssize(rig)) return false;
  const OverlapMatcher matcher(rig, material.shots);
  // The surest go first, and each changes the gaps that are left.
  for (int round = 0, was = 0; round < 3 && solution.placed() > was; ++round) {
    was = solution.placed();
    std::vector<Placing> placings;
    for (int camera = 0; camera < std::ssize(rig); ++camera) {
      if (rig[camera].placed) continue;
      if (const auto placing = placing_of(camera, solution, material, matcher)) placings.push_back(*placing);
    }
    std::ranges::stable_sort(placings, {}, &Placing::cost);
    for (const Placing& likely : placings) {
      const auto placing =
          &likely == placings.data() ? likely : placing_of(likely.camera, solution, material, matcher);
      if (!placing) continue;
      rig[placing->camera].rotation = placing->rotation;
      rig[placing->camera].placed = true;
    }
  }
  return solution.placed() > before;
}

}  // namespace seamline::calib
