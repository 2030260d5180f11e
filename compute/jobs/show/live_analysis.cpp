#include "compute/jobs/show/live_analysis.h"

#include <algorithm>
#include <chrono>
#include <ranges>

#include "compute/calibrate/rotation.h"
#include "compute/core/clock.h"
#include "compute/core/geometry.h"
#include "compute/core/limits.h"
#include "compute/live/find_delays.h"

namespace seamline {
namespace {

/// Calibration takes the sharper of each two, and someone who walks past is elsewhere in each.
constexpr int kPictures = 6;
constexpr int kPicturesPerSecond = 4;
constexpr double kListeningSeconds = 8;

void hold_still(Curve& curve, const Curve& before) {
  if (curve == before || curve.keys().empty()) return;
  double sum = 0;
  for (int i = 0; i < kPictures; ++i) sum += curve.at({i, kPicturesPerSecond});
  curve = sum / kPictures;
}

StageResult find_delays_stage(LiveRig& rig, Project& project, const Progress& progress) {
  const auto started = std::chrono::steady_clock::now();
  const FoundDelays found = find_delays(rig, project, kListeningSeconds, progress);
  const std::vector<Source> before = project.sources;
  apply_delays(project, found);
  if (project.sources != before) rig.follow(project);
  const auto placed = std::ranges::count_if(found.offsets_seconds, &std::optional<Rational>::has_value);
  return {.stage = AutoStage::sync,
          .outcome = placed > 0 ? StageOutcome::done : StageOutcome::passed_over,
          .summary = placed > 0
                         ? fmt::format("found the delays of {} of {} inputs", placed, project.sources.size())
                         : "no delays were found; the inputs are taken to be in step",
          .notes = found.notes,
          .seconds = seconds_since(started)};
}

}  // namespace

LiveAnalysis::LiveAnalysis(const LiveRig& rig, const Project& project, const Progress& progress)
    : live_(project),
      take_(rig, project, kPictures, {1, kPicturesPerSecond}, {progress.stop, {}, progress.on_note}) {
  for (const int camera : take_.absent_cameras())
    progress.note(fmt::format("camera {} is not live, so it is left as it is", camera));
}

Project LiveAnalysis::live_again(Project result) const {
  const Project& taken = take_.project();
  result.sources = live_.sources;
  result.sound = live_.sound;
  result.marks = live_.marks;
  result.live = live_.live;
  result.output.rate = live_.output.rate;
  for (std::size_t i = 0; i < std::min(result.cameras.size(), live_.cameras.size()); ++i) {
    Camera& camera = result.cameras[i];
    camera.enabled = live_.cameras[i].enabled;
    for (const auto gain : {&Correction::exposure_stops, &Correction::red_gain, &Correction::blue_gain})
      hold_still(camera.correction.*gain, taken.cameras[i].correction.*gain);
  }
  if (std::vector<SeamKey>& keys = result.seams.keys; keys != taken.seams.keys && !keys.empty())
    keys = {{0, 0, keys[seam_fade_at(result.seams, 0).from].masks}};
  return result;
}

AutomaticResult run_automatic_live(LiveRig& rig, Project project, AutomaticOptions options,
                                   const Progress& progress) {
  std::optional<StageResult> sync;
  const auto live_sources =
      std::ranges::count_if(project.sources, [](const Source& source) { return source.has_address(); });
  if (options.skip.insert(AutoStage::sync).second && project.sources.size() > 1 && live_sources > 0) {
    if (options.on_start) options.on_start(AutoStage::sync);
    const Project before = project;
    sync = find_delays_stage(rig, project, {progress.stop, {}, progress.on_note});
    if (options.on_result) options.on_result(*sync, before, project);
  }

  const LiveAnalysis analysis(rig, project, progress);
  options.colour.over_time = false;
  options.masks = {.fixed = true};
  options.calibration.times.clear();
  if (options.on_result) {
    options.on_result = [&, report = options.on_result](const StageResult& stage, const Project& before,
                                                        const Project& after) {
      if (stage.stage != AutoStage::sync || !sync)
        report(stage, analysis.live_again(before), analysis.live_again(after));
    };
  }
  AutomaticResult result = run_automatic(rig.device(), analysis.project(), options, progress);
  result.project = analysis.live_again(std::move(result.project));
  if (sync) result.stages.front() = std::move(*sync);
  return result;
}

Calibration recalibrate_camera(const std::shared_ptr<Device>& device, const Project& project, int camera,
                               const Progress& progress) {
  if (!project.cameras.at(camera).enabled)
    throw CalibrationError(fmt::format("camera {} gives no picture to calibrate from", camera), {camera});
  const auto is_on_it = [&](const ControlPoint& point) {
    return point.first.camera == camera || point.second.camera == camera;
  };
  Project result = project;
  std::erase_if(result.control_points, is_on_it);
  Project start = result;
  for (Camera& each : start.cameras) each.provenance = Provenance::given;
  Calibration solved = calibrate(device, start, {.options = {.keep_lenses = true}}, progress);

  // The solve has turned all the cameras a little. Undo that, as its neighbours tell it.
  std::vector<calib::RayPair> axes;
  for (const ControlPoint& point : solved.project.control_points | std::views::filter(is_on_it)) {
    const int other = point.first.camera + point.second.camera - camera;
    const glm::dmat3 was = rotation_of(project.cameras[other].orientation, 0);
    const glm::dmat3 now = rotation_of(solved.project.cameras[other].orientation, 0);
    for (int axis = 0; axis < 3; ++axis) axes.push_back({was[axis], now[axis]});
    if (result.control_points.size() < kMaxControlPoints) result.control_points.push_back(point);
  }
  if (axes.empty() || solved.report.cameras.at(camera).evidence == Evidence::none) {
    throw CalibrationError(
        fmt::format("camera {} matches none of its neighbours; try again when its overlaps show more detail",
                    camera),
        {camera});
  }
  const glm::dvec3 angles = angles_of(calib::fit_rotation(axes, glm::radians(1.0)) *
                                      rotation_of(solved.project.cameras[camera].orientation, 0));
  result.cameras[camera].orientation = {angles.x, angles.y, angles.z};
  solved.report.searched = false;
  return {std::move(result), std::move(solved.report)};
}

}  // namespace seamline
