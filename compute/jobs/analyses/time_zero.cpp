#include "compute/jobs/analyses/time_zero.h"

#include <algorithm>

namespace seamline {
namespace {

bool has_keys(const auto&... curves) {
  return (!curves.keys().empty() || ...);
}

bool turns(const Orientation& orientation) {
  return has_keys(orientation.yaw_degrees, orientation.pitch_degrees, orientation.roll_degrees);
}

bool changes(const Camera& camera) {
  const auto gains_change = [](const auto& gains) {
    return has_keys(gains.exposure_stops, gains.red_gain, gains.blue_gain);
  };
  return turns(camera.orientation) || gains_change(camera.correction) ||
         gains_change(camera.correction.trim) ||
         std::ranges::any_of(camera.strokes, [](const Stroke& stroke) { return has_keys(stroke.strength); });
}

bool moves(const Overlay& overlay) {
  return turns(overlay.place) || has_keys(overlay.width_degrees, overlay.opacity);
}

bool has_timed_values(const Project& project) {
  return project.marks != Marks{} || std::ranges::any_of(project.overlays, moves) ||
         project.seams.keys.size() > 1 || !project.control_points.empty() ||
         project.sound.choice == SoundChoice::file || turns(project.horizon) || turns(project.output.view) ||
         turns(project.reframe.view) || turns(project.stabilisation.motion) ||
         has_keys(project.stitch_distance_metres, project.output.fov_degrees, project.reframe.fov_degrees) ||
         std::ranges::any_of(project.cameras, changes);
}

}  // namespace

double time_zero_shift(const Project& project, std::span<const double> present,
                       std::span<const double> found) {
  if (!has_timed_values(project)) return std::max(std::ranges::min(present), 0.0) - std::ranges::min(found);
  std::vector<double> shifts(found.size());
  std::ranges::transform(present, found, shifts.begin(), std::minus());
  return *std::ranges::max_element(shifts, {}, [&](double shift) {
    return std::ranges::count_if(shifts, [&](double other) { return std::abs(other - shift) < 0.002; });
  });
}

}  // namespace seamline
