#include <algorithm>

#include "app/cli/commands/analysis_commands.h"
#include "app/cli/commands/commands.h"
#include "app/cli/project_output.h"
#include "app/cli/values.h"
#include "compute/core/limits.h"

namespace seamline::cli {
namespace {

void read_reference(Arguments& arguments, const std::string& text) {
  std::optional<int> camera;
  if (text != "mean") camera = static_cast<int>(read_integer(text, 0, kMaxCameras - 1));
  arguments.project_edits.emplace_back([camera](Project& project) { project.colour_reference = camera; });
}

std::int64_t keys_of(const Correction& correction) {
  return std::ssize(correction.exposure_stops.keys()) + std::ssize(correction.red_gain.keys()) +
         std::ssize(correction.blue_gain.keys());
}

}  // namespace

OptionGroup exposure_options() {
  const auto clears = [](bool ColourOptions::*flag) {
    return [=](Arguments& arguments, const std::string& /*text*/) { arguments.colour.*flag = false; };
  };
  return {
      "Colour",
      {{"--reference", "CAMERA|mean", "The camera that the others are matched to", read_reference},
       {"--keep-white-balance", "", "Leave white balance as it is", clears(&ColourOptions::white_balance)},
       {"--keep-vignetting", "", "Leave vignetting as it is", clears(&ColourOptions::vignetting)},
       {"--constant-exposure", "", "Do not follow auto-exposure; reads only a few frames",
        clears(&ColourOptions::over_time)}}};
}

void run_exposure(const Arguments& arguments, Console& console) {
  Project project = open_named_project(arguments, console);
  for (const auto& edit : arguments.project_edits) edit(project);
  if (project.colour_reference >= std::ssize(project.cameras)) {
    throw UsageError("--reference: the project's cameras are 0 to {}", std::ssize(project.cameras) - 1);
  }
  const ProjectOutput output(arguments, project);
  const ColourMatch match =
      match_colours(Device::open(arguments.device), project, arguments.colour, console.progress("frames"));
  if (!match.matched_any() && std::ranges::count_if(project.cameras, &Camera::enabled) > 1) {
    throw Error("{}: {}", arguments.files.front().string(), match.notes.front());
  }
  apply_colours(project, match);
  output.save(project);

  Report::List cameras;
  std::string text;
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    const Correction& correction = project.cameras[i].correction;
    const double stops = correction.exposure_stops.at(0);
    const double red = correction.red_gain.at(0);
    const double blue = correction.blue_gain.at(0);
    const std::int64_t keys = keys_of(correction);
    cameras.emplace_back(Report::Fields{
        {"matched", match.corrections[i].has_value()},
        {"exposure_stops", stops},
        {"red_gain", red},
        {"blue_gain", blue},
        {"vignetting", Report::List(correction.vignetting.begin(), correction.vignetting.end())},
        {"keys", keys}});
    if (!match.corrections[i]) continue;
    text += fmt::format("Camera {:<2} {:+.2f} EV  red {:.3f}  blue {:.3f}{}\n", i, stops, red, blue,
                        keys > 0 ? fmt::format("  at first, then {} keys", keys) : "");
  }
  if (match.matched_any()) {
    text +=
        fmt::format("Overlaps differ by {:.3f} EV, from {:.3f} EV\n", match.after_stops, match.before_stops);
  }
  for (const std::string& note : match.notes) console.note(note);
  conclude(arguments, console,
           {{"output", output.path().string()},
            {"frames", match.frames},
            {"before_stops", match.before_stops},
            {"after_stops", match.after_stops},
            {"cameras", cameras}},
           arguments.quiet ? "" : fmt::format("{}Wrote {}\n", text, printable(output.path().string())));
}

}  // namespace seamline::cli
