#include "app/cli/commands/calibrate_command.h"

#include <algorithm>
#include <ranges>

#include "app/cli/commands/commands.h"
#include "app/cli/project_output.h"
#include "app/cli/values.h"
#include "compute/jobs/analyses/level_job.h"

namespace seamline::cli {
namespace {

void read_times(Arguments& arguments, const std::string& text) {
  constexpr std::size_t kMostTimes = 16;
  std::vector<Rational>& times = arguments.calibration.times;
  for (const auto part : std::views::split(text, ','))
    times.push_back(read_seconds({part.begin(), part.end()}));
  if (times.empty() || times.size() > kMostTimes)
    throw UsageError("expected 1 to {} times, with commas between", kMostTimes);
}

std::string_view name_of(Evidence evidence) {
  return std::array{"none", "thin", "good"}.at(static_cast<std::size_t>(evidence));
}

Report number_or_null(std::optional<double> number) {
  return number ? Report(*number) : Report();
}

}  // namespace

OptionGroup calibrate_options() {
  const auto sets = [](bool CalibrationOptions::*flag) {
    return [=](Arguments& arguments, const std::string& /*text*/) {
      arguments.calibration.options.*flag = true;
    };
  };
  return {"Calibration",
          {{"--calibrate-at", "SECONDS,...", "The times to look at (default: up to three sharp frames)",
            read_times},
           {"--from-scratch", "", "Do not start from the cameras' lenses and orientations",
            sets(&CalibrationOptions::from_scratch)},
           {"--keep-lenses", "", "Solve only the cameras' orientations",
            sets(&CalibrationOptions::keep_lenses)}}};
}

Option points_only_option() {
  return {"--points-only", "", "Fit the project's control points, and read no footage",
          [](Arguments& arguments, const std::string& /*text*/) { arguments.points_only = true; }};
}

Report describe_calibration(const CalibrationReport& report) {
  Report::List pairs;
  for (const PairSummary& pair : report.pairs) {
    pairs.emplace_back(Report::Fields{{"first", pair.first},
                                      {"second", pair.second},
                                      {"points", pair.points},
                                      {"held_out", pair.held_out},
                                      {"error_pixels", number_or_null(pair.error_pixels)},
                                      {"covered", pair.covered},
                                      {"evidence", name_of(pair.evidence)}});
  }
  Report::List cameras;
  for (const CameraReport& camera : report.cameras) {
    cameras.emplace_back(Report::Fields{{"points", camera.points},
                                        {"error_pixels", number_or_null(camera.error_pixels)},
                                        {"evidence", name_of(camera.evidence)}});
  }
  return Report::Fields{{"error_before_pixels", number_or_null(report.error_before_pixels)},
                        {"error_pixels", report.error_pixels},
                        {"error_without_parallax_pixels", report.error_without_parallax_pixels},
                        {"fitted_points", report.fitted_points},
                        {"held_out_points", report.held_out_points},
                        {"frames", report.frames},
                        {"searched", report.searched},
                        {"evidence", name_of(report.evidence)},
                        {"cameras", cameras},
                        {"pairs", pairs}};
}

void run_calibrate(const Arguments& arguments, Console& console) {
  const CalibrateJob& job = arguments.calibration;
  if (arguments.points_only && !job.times.empty())
    throw UsageError("--points-only reads no footage, so it takes no --calibrate-at");
  const Project project = open_named_project(arguments, console);
  const ProjectOutput output(arguments, project);
  const Progress progress = console.progress("");
  auto [solved, report] = arguments.points_only
                              ? fit_to_control_points(project, job.options, progress)
                              : calibrate(Device::open(arguments.device), project, job, progress);
  std::string summary = summary_of(report);
  if (report.searched && !arguments.points_only) {
    // The horizon of a guessed rig is no better than the guess.
    if (std::ranges::count(project.cameras, Provenance::guessed, &Camera::provenance) ==
        std::ssize(project.cameras))
      solved.horizon = {};
    const Levelling levelling = find_level(Device::open(arguments.device), solved, {}, {progress.stop});
    solved.horizon = levelling.horizon;
    summary += fmt::format(". Horizon: {}", summary_of(levelling));
  }
  output.save(solved);

  for (const std::string& warning : report.warnings) console.note(warning);
  conclude_writing(arguments, console,
                   {{"output", output.path().string()},
                    {"calibration", describe_calibration(report)},
                    {"cameras", describe_cameras(solved)}},
                   fmt::format("Wrote {}: {}", output.path().string(), summary));
}

}  // namespace seamline::cli
