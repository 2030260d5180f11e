#include "compute/calibrate/calibration.h"

#include <algorithm>

#include "compute/calibrate/arrangement.h"
#include "compute/calibrate/bundle.h"
#include "compute/calibrate/result.h"
#include "compute/core/geometry.h"
#include "compute/core/limits.h"
#include "compute/core/quantile.h"

namespace seamline {
namespace {

using namespace calib;

/// Over the pairs, the root mean square of each one's median miss.
double misfit_of(const Rig& rig, std::span<const Match> matches) {
  const std::vector<Eye> eyes = eyes_of(rig);
  const auto pairs = by_pair(matches);
  double squares = 0;
  for (const auto& [cameras, own] : pairs) {
    std::vector<double> misses;
    for (const Match& match : own) misses.push_back(miss_of(rig, eyes, match).whole());
    squares += std::pow(quantile(misses, 0.5), 2);
  }
  return std::sqrt(squares / static_cast<double>(pairs.size()));
}

}  // namespace

Calibration fit_to_control_points(const Project& project, const CalibrationOptions& options,
                                  const Progress& progress) {
  constexpr double kPlainlyWrong = glm::radians(1.5);
  const Rig start = rig_of(project, options, 0);
  const std::vector<Match> matches =
      matches_of(project, start, {PointOrigin::user, PointOrigin::imported, PointOrigin::fitted});
  if (matches.empty())
    throw CalibrationError("there are no control points to fit: add some, or calibrate from the footage", {});

  std::optional<Rig> best;
  const auto offer = [&](Rig rig) {
    adjust(rig, matches, misfit_of(rig, matches) / 2, progress);
    if (!best || misfit_of(rig, matches) < 0.5 * misfit_of(*best, matches)) best = std::move(rig);
  };
  if (std::ranges::all_of(start, &RigCamera::pose_known)) {
    Rig rig = start;
    for (int i = 0; i < std::ssize(rig); ++i) {
      rig[i].placed = std::ranges::any_of(
          matches, [&](const Match& match) { return match.first == i || match.second == i; });
      rig[i].lens_fixed = rig[i].lens_fixed || !rig[i].placed;
    }
    offer(std::move(rig));
  }
  std::vector<int> loose;
  if (!best || misfit_of(*best, matches) > kPlainlyWrong) {
    const std::vector<Link> links = links_of(matches);
    std::vector<Rig> rigs = arrange(start, links, progress);
    for (std::size_t i = 0; i < start.size(); ++i) {
      if (rigs.empty() || !rigs[0][i].placed) loose.push_back(start[i].number);
    }
    if (!loose.empty()) rigs.clear();
    for (Rig& rig : rigs) {
      tighten(rig, links, progress);
      offer(std::move(rig));
    }
  }
  if (!best) {
    throw CalibrationError(
        fmt::format(
            "the control points do not join {} to the rest: add three or more, well apart, in each overlap",
            names_of(project, loose)),
        loose);
  }
  settle_on_far_things(*best, matches, progress);
  return result_of(project, std::move(*best), std::nullopt, 0);
}

void apply_calibration(Project& project, const Calibration& calibration) {
  const Project& solved = calibration.project;
  const bool default_size = project.output.size == detail_size(project, project.output);
  for (std::size_t i = 0; i < project.cameras.size(); ++i) {
    const Camera& from = solved.cameras.at(i);
    Camera& to = project.cameras[i];
    if (!from.enabled) continue;
    to.lens = from.lens;
    to.crop = from.crop;
    to.orientation = from.orientation;
    to.position_metres = from.position_metres;
    to.translation = from.translation;
    to.provenance = from.provenance;
  }
  std::erase_if(project.control_points, is_automatic);
  for (const ControlPoint& point : solved.control_points) {
    if (is_automatic(point) && project.control_points.size() < kMaxControlPoints)
      project.control_points.push_back(point);
  }
  if (!calibration.report.searched) return;
  project.seams.keys.clear();
  if (default_size) project.output.size = detail_size(project, project.output);
}

std::string summary_of(const CalibrationReport& report) {
  const bool held_out = report.held_out_points > 0;
  const int points = held_out ? report.held_out_points : report.fitted_points;
  const auto pixels = [](double error) {
    return fmt::format("{:.{}f} px", error, error < 10 ? 2 : error < 100 ? 1 : 0);
  };
  std::string text = fmt::format("{} on {} {} point{}", pixels(report.error_pixels), points,
                                 held_out ? "held-out" : "fitted", points == 1 ? "" : "s");
  if (report.error_before_pixels) text += fmt::format(" (was {})", pixels(*report.error_before_pixels));
  if (report.error_pixels > std::max(0.5, 2 * report.error_without_parallax_pixels))
    text += fmt::format("; {} without parallax", pixels(report.error_without_parallax_pixels));
  return text;
}

}  // namespace seamline
