#include "compute/calibrate/result.h"

#include <algorithm>
#include <set>

#include "compute/calibrate/parallax_error.h"
#include "compute/core/geometry.h"
#include "compute/core/quantile.h"
#include "compute/core/to_glm.h"

namespace seamline::calib {
namespace {

constexpr double kPixelsARadian = kErrorPanoramaWidth / (2 * kernels::kPi);

/// Turns the rig back into the project's frame. False if most of its known cameras do not agree on one.
bool keep_frame(Rig& rig) {
  constexpr double kAgreement = glm::radians(15.0);
  std::vector<RayPair> best;
  Rotation turn = rig[0].given_rotation * transpose(rig[0].rotation);
  for (const RigCamera& anchor : rig) {
    const Rotation proposed = anchor.given_rotation * transpose(anchor.rotation);
    std::vector<RayPair> axes;
    for (const RigCamera& camera : rig) {
      if (!camera.pose_known ||
          length(turn_of(proposed * camera.rotation * transpose(camera.given_rotation))) > kAgreement)
        continue;
      for (int axis = 0; axis < 3; ++axis)
        axes.push_back({camera.given_rotation[axis], camera.rotation[axis]});
    }
    if (axes.size() <= best.size() ||
        2 * std::ssize(axes) <= 3 * std::ranges::count(rig, true, &RigCamera::pose_known))
      continue;
    best = std::move(axes);
    turn = fit_rotation(best, glm::radians(1.0), proposed);
  }
  for (RigCamera& camera : rig) camera.rotation = turn * camera.rotation;
  return !best.empty();
}

/// It has `rotation` at `time`, and keeps the motion of its keys.
Orientation turned_to(const Orientation& orientation, const Rotation& rotation, Rational time) {
  const Rotation turn = rotation * transpose(rotation_of(orientation, time));
  std::set<Rational> times;
  for (const Curve* curve :
       {&orientation.yaw_degrees, &orientation.pitch_degrees, &orientation.roll_degrees}) {
    for (const Key& key : curve->keys()) times.insert(key.time);
  }
  if (times.empty()) {
    const glm::dvec3 angles = angles_of(rotation);
    return {angles.x, angles.y, angles.z};
  }
  const auto curve_of = [&](int axis, const Curve& old) {
    std::vector<Key> keys;
    for (const Rational at : times) {
      const double value =
          old.at(at) + std::remainder(angles_of(turn * rotation_of(orientation, at))[axis] - old.at(at), 360);
      const auto key = std::ranges::find(old.keys(), at, &Key::time);
      keys.push_back({at, value, key == old.keys().end() ? Easing::linear : key->easing});
    }
    return Curve(std::move(keys));
  };
  return {curve_of(0, orientation.yaw_degrees), curve_of(1, orientation.pitch_degrees),
          curve_of(2, orientation.roll_degrees)};
}

/// A bounded share of each pair's matches. Fitted ones that the fit gave up are left out; held-out ones stay
/// whatever they say.
std::vector<ControlPoint> points_to_keep(const Rig& rig, std::span<const Match> matches) {
  constexpr std::size_t kPointsACamera = 80;
  const std::vector<Eye> eyes = eyes_of(rig);
  const auto pairs = by_pair(matches);
  const std::size_t each = std::clamp<std::size_t>(kPointsACamera * rig.size() / (pairs.size() + 1), 12, 100);
  std::vector<ControlPoint> points;
  for (const auto& [cameras, own] : pairs) {
    std::vector<double> misses;
    for (const Match& match : own) misses.push_back(miss_of(rig, eyes, match).without_parallax());
    const double limit = 6 * quantile(misses, 0.5);
    std::vector<Match> fitted;
    std::vector<Match> held_out;
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (own[i].origin == PointOrigin::held_out) {
        held_out.push_back(own[i]);
      } else if (misses[i] <= limit + 3 * own[i].sigma) {
        fitted.push_back(own[i]);
      }
    }
    const auto rounded = [](Point p) {
      return Point{std::round(p.x * 100) / 100, std::round(p.y * 100) / 100};
    };
    for (const auto& some : {thinned(fitted, each), thinned(held_out, each / 2)}) {
      for (const Match& match : some) {
        points.push_back({{rig[match.first].number, rounded(match.in_first)},
                          {rig[match.second].number, rounded(match.in_second)},
                          match.time,
                          match.origin});
      }
    }
  }
  return points;
}

void add_warnings(Calibration& result, const Rig& rig) {
  const Project& project = result.project;
  CalibrationReport& report = result.report;
  std::vector<int> thin;
  std::vector<int> inferred;
  std::vector<int> untouched;
  for (const RigCamera& camera : rig) {
    const Evidence evidence = report.cameras[camera.number].evidence;
    if (evidence == Evidence::thin) thin.push_back(camera.number);
    if (evidence == Evidence::none)
      (camera.pose_known && !report.searched ? untouched : inferred).push_back(camera.number);
  }
  report.evidence = thin.empty() && inferred.empty() && untouched.empty() ? Evidence::good : Evidence::thin;
  if (!thin.empty()) {
    report.warnings.push_back(
        fmt::format("The evidence for {} is thin, so a small error proves little. Check the seams, and add "
                    "control points or calibrate where the overlaps show more detail.",
                    names_of(project, thin)));
  }
  if (!inferred.empty())
    report.warnings.push_back(fmt::format("Nothing could be matched for {}: placed from the rig's shape.",
                                          names_of(project, inferred)));
  if (!untouched.empty())
    report.warnings.push_back(
        fmt::format("There are no points for {}: left in place.", names_of(project, untouched)));

  const std::vector<Eye> eyes = eyes_of(rig);
  double focal = INFINITY;
  for (const RigCamera& camera : rig) focal = std::min(focal, camera.values.lens.focal_pixels);
  if (report.error_without_parallax_pixels > std::max(3.0, 1.5 * kPixelsARadian / focal)) {
    report.evidence = Evidence::thin;
    report.warnings.emplace_back(
        "The cameras disagree by more than parallax explains. Check the sync, switch off any stabilisation "
        "in "
        "the cameras, and calibrate where the rig stands still.");
  }
  const std::vector<Match> given = matches_of(project, rig, {PointOrigin::user});
  const auto astray = std::ranges::count_if(given, [&](const Match& match) {
    return miss_of(rig, eyes, match).whole() > 10 * match.sigma + 3 * report.error_pixels / kPixelsARadian;
  });
  if (astray > 0) {
    report.warnings.push_back(
        fmt::format("{} of your control points {} with the rest: check that each marks one distant thing in "
                    "both cameras.",
                    astray, astray == 1 ? "disagrees" : "disagree"));
  }
}

void judge(Calibration& result, const Project& before, const Rig& rig) {
  const Project& project = result.project;
  CalibrationReport& report = result.report;
  report.held_out_points = static_cast<int>(matches_of(project, rig, {PointOrigin::held_out}).size());
  report.fitted_points = static_cast<int>(
      matches_of(project, rig, {PointOrigin::user, PointOrigin::imported, PointOrigin::fitted}).size());
  report.error_pixels = median_error_pixels(project).value_or(0);
  report.error_without_parallax_pixels = median_error_without_parallax_pixels(project, rig).value_or(0);
  Project old = before;
  old.control_points = project.control_points;
  report.error_before_pixels = median_error_pixels(old);
  report.pairs = pair_summaries(project);
  report.cameras = camera_summaries(project, report.pairs);
  add_warnings(result, rig);
}

}  // namespace

Calibration result_of(const Project& project, Rig rig, std::optional<std::span<const Match>> found,
                      Rational time) {
  Calibration solved{project, {.searched = !keep_frame(rig)}};
  if (found) solved.project.control_points = points_to_keep(rig, *found);
  std::vector<bool> has_points(project.cameras.size());
  for (const auto* points : {&project.control_points, &std::as_const(solved).project.control_points}) {
    for (const ControlPoint& point : *points) {
      const bool stale = found && points == &project.control_points && is_automatic(point);
      if (!stale && project.cameras[point.first.camera].enabled &&
          project.cameras[point.second.camera].enabled)
        has_points[point.first.camera] = has_points[point.second.camera] = true;
    }
  }
  for (const RigCamera& own : rig) {
    Camera& camera = solved.project.cameras[own.number];
    camera.lens = own.values.lens;
    camera.crop = own.values.crop;
    camera.orientation = turned_to(camera.orientation, own.rotation, time);
    camera.translation = {};
    // Positions are in the rig's frame, and stay with their cameras.
    if (const Vector& at = camera.position_metres; solved.report.searched) {
      const glm::dvec3 moved = own.rotation * (to_glm(at) * own.given_rotation);
      camera.position_metres = {moved.x, moved.y, moved.z};
    }
    if (has_points[own.number]) {
      camera.provenance = Provenance::measured;
    } else if (found) {
      camera.provenance = Provenance::inferred;
    }
  }
  Calibration result{project, solved.report};
  apply_calibration(result.project, solved);
  if (!found) result.project.control_points = project.control_points;
  validate(result.project);
  judge(result, project, rig);
  return result;
}

std::string names_of(const Project& project, std::span<const int> cameras) {
  constexpr std::size_t kMostFiles = 6;
  std::string text = cameras.size() == 1 ? "camera" : "cameras";
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    text += fmt::format("{} {}", i == 0 ? "" : i + 1 == cameras.size() ? " and" : ",", cameras[i]);
    const auto& files = project.sources.at(project.cameras[cameras[i]].source).files;
    if (!files.empty() && cameras.size() <= kMostFiles)
      text += fmt::format(" ({})", files[0].filename().string());
  }
  return text;
}

}  // namespace seamline::calib
