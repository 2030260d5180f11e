#include "compute/calibrate/point_errors.h"

#include <algorithm>
#include <map>

#include "compute/calibrate/rig.h"
#include "compute/core/geometry.h"
#include "compute/core/quantile.h"

namespace seamline {
namespace {

using calib::Direction;

constexpr int kSphereSamples = 6000;
constexpr int kEnoughPoints = 10;

/// Gathers errors, and gives the median of the held-out ones if there are any.
struct Errors {
  std::vector<double> all, held_out;

  void add(const ControlPoint& point, const PointError& error) {
    all.push_back(error.pixels);
    if (point.origin == PointOrigin::held_out) held_out.push_back(error.pixels);
  }
  [[nodiscard]] std::optional<double> median() const {
    if (all.empty()) return std::nullopt;
    return quantile(held_out.empty() ? all : held_out, 0.5);
  }
};

template <class Visit>
void for_each_error(const Project& project, const Visit& visit) {
  const auto errors = point_errors(project);
  for (std::size_t i = 0; i < errors.size(); ++i) {
    if (const auto& error = errors[i]) visit(project.control_points[i], *error);
  }
}

struct Pair {
  Errors errors;
  std::vector<Direction> points, overlap;
};

PairSummary summary_of(int first, int second, const Pair& pair, double nearby) {
  PairSummary summary{first,
                      second,
                      static_cast<int>(pair.points.size()),
                      static_cast<int>(pair.errors.held_out.size()),
                      pair.errors.median(),
                      static_cast<double>(pair.overlap.size()) / kSphereSamples};
  const double cosine = std::cos(nearby);
  const auto covered = std::ranges::count_if(pair.overlap, [&](const Direction& sample) {
    return std::ranges::any_of(pair.points,
                               [&](const Direction& point) { return dot(point, sample) > cosine; });
  });
  if (covered > 0) summary.covered = static_cast<double>(covered) / static_cast<double>(pair.overlap.size());
  if (summary.points > 0)
    summary.evidence =
        summary.points >= kEnoughPoints && summary.covered >= 0.25 ? Evidence::good : Evidence::thin;

  const std::vector<Direction>& places = pair.overlap.empty() ? pair.points : pair.overlap;
  Direction sum(0);
  for (const Direction& place : places) sum += place;
  const Direction middle =
      std::ranges::max(places, {}, [&](const Direction& place) { return dot(place, sum); });
  summary.direction = {middle.x, middle.y, middle.z};
  return summary;
}

}  // namespace

std::vector<std::optional<PointError>> point_errors(const Project& project) {
  std::map<std::pair<int, Rational>, kernels::Camera<double>> geometries;
  const auto direction_of = [&](const Sighting& sighting, Rational time) -> std::optional<Vector> {
    if (!project.cameras.at(sighting.camera).enabled) return std::nullopt;
    const auto [place, is_new] = geometries.try_emplace({sighting.camera, time});
    if (is_new) place->second = camera_geometry(project, sighting.camera, time);
    return unproject(place->second, sighting.pixel);
  };
  std::vector<std::optional<PointError>> errors;
  errors.reserve(project.control_points.size());
  for (const ControlPoint& point : project.control_points) {
    const auto a = direction_of(point.first, point.time);
    const auto b = direction_of(point.second, point.time);
    auto& error = errors.emplace_back();
    if (a && b)
      error = {normalised(*a * (1 + 1e-9) + *b),
               angle_between(*a, *b) * kErrorPanoramaWidth / (2 * kernels::kPi)};
  }
  return errors;
}

std::vector<PairSummary> pair_summaries(const Project& project) {
  std::map<std::pair<int, int>, Pair> pairs;
  for_each_error(project, [&](const ControlPoint& point, const PointError& error) {
    Pair& pair = pairs[std::minmax(point.first.camera, point.second.camera)];
    pair.errors.add(point, error);
    pair.points.emplace_back(error.direction.x, error.direction.y, error.direction.z);
  });

  static const std::vector<Direction> kSamples = calib::lattice(kSphereSamples);
  std::vector<std::vector<int>> seen(project.cameras.size());
  std::vector<double> reach(project.cameras.size());
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    if (!project.cameras[i].enabled) continue;
    const calib::Eye eye(project.cameras[i]);
    const calib::Rotation rotation = rotation_of(project.cameras[i].orientation, 0);
    reach[i] = eye.reach();
    for (int sample = 0; sample < kSphereSamples; ++sample) {
      if (eye.seen(kSamples[sample] * rotation)) seen[i].push_back(sample);
    }
    for (int other = 0; other < i; ++other) {
      std::vector<int> both;
      std::ranges::set_intersection(seen[other], seen[i], std::back_inserter(both));
      // Corners that merely touch are no overlap.
      if (50 * both.size() <= std::min(seen[other].size(), seen[i].size()) && !pairs.contains({other, i}))
        continue;
      for (const int sample : both) pairs[{other, i}].overlap.push_back(kSamples[sample]);
    }
  }

  std::vector<PairSummary> summaries;
  for (const auto& [cameras, pair] : pairs) {
    const auto [first, second] = cameras;
    PairSummary& summary =
        summaries.emplace_back(summary_of(first, second, pair, 0.12 * std::min(reach[first], reach[second])));
    // An overlap of long lenses may fall between the samples.
    if (pair.overlap.size() < 4 && summary.points >= kEnoughPoints) summary.evidence = Evidence::good;
  }
  return summaries;
}

std::vector<CameraReport> camera_summaries(const Project& project, std::span<const PairSummary> pairs) {
  std::vector<CameraReport> reports(project.cameras.size());
  if (reports.empty()) return reports;
  std::vector<Errors> errors(reports.size());
  for_each_error(project, [&](const ControlPoint& point, const PointError& error) {
    errors[point.first.camera].add(point, error);
    errors[point.second.camera].add(point, error);
  });
  calib::Groups groups(reports.size());
  for (const PairSummary& pair : pairs) {
    if (pair.evidence == Evidence::good) groups.join(pair.first, pair.second);
  }
  const std::vector<bool> joined = groups.largest();
  for (std::size_t i = 0; i < reports.size(); ++i) {
    reports[i] = {static_cast<int>(errors[i].all.size()), errors[i].median()};
    if (reports[i].points > 0)
      reports[i].evidence =
          joined[i] && std::ranges::count(joined, true) > 1 ? Evidence::good : Evidence::thin;
  }
  return reports;
}

std::optional<double> median_error_pixels(const Project& project) {
  Errors errors;
  for_each_error(project,
                 [&](const ControlPoint& point, const PointError& error) { errors.add(point, error); });
  return errors.median();
}

}  // namespace seamline
