#include "compute/calibrate/parallax_error.h"

#include <algorithm>

#include "compute/calibrate/point_errors.h"
#include "compute/calibrate/rig.h"
#include "compute/core/quantile.h"

namespace seamline {

std::optional<double> median_error_without_parallax_pixels(const Project& project) {
  if (project.control_points.empty() || std::ranges::count(project.cameras, true, &Camera::enabled) < 2)
    return std::nullopt;
  return median_error_without_parallax_pixels(
      project, calib::rig_of(project, {}, project.control_points.front().time));
}

std::optional<double> median_error_without_parallax_pixels(const Project& project, const calib::Rig& rig) {
  std::vector<calib::Match> judged = calib::matches_of(project, rig, {PointOrigin::held_out});
  if (judged.empty())
    judged = calib::matches_of(project, rig, {PointOrigin::user, PointOrigin::imported, PointOrigin::fitted});
  if (judged.empty()) return std::nullopt;

  const std::vector<calib::Eye> eyes = calib::eyes_of(rig);
  std::vector<double> misses;
  misses.reserve(judged.size());
  for (const calib::Match& match : judged)
    misses.push_back(calib::miss_of(rig, eyes, match).without_parallax());
  return quantile(misses, 0.5) * kErrorPanoramaWidth / (2 * kernels::kPi);
}

}  // namespace seamline
