#include <algorithm>

#include "app/cli/commands/analysis_commands.h"
#include "app/cli/commands/commands.h"
#include "app/cli/project_output.h"
#include "app/cli/values.h"

namespace seamline {

template <>
inline constexpr auto kNames<SyncMethod> = std::to_array<std::string_view>({"auto", "sound", "motion",
                                                                            "timecode"});

namespace cli {
namespace {

/// Whether clips move against each other under a rig that was calibrated on them as they were.
bool unsettles_calibration(const Project& project, const SyncResult& result) {
  constexpr double kNoticeableSeconds = 0.01;
  std::vector<double> moves;
  for (const Camera& camera : project.cameras) {
    if (camera.provenance != Provenance::measured) continue;
    const Rational before = project.sources[camera.source].offset_seconds;
    moves.push_back((result.sources[camera.source].offset_seconds - before).to_double());
  }
  return !moves.empty() && std::ranges::max(moves) - std::ranges::min(moves) > kNoticeableSeconds;
}

}  // namespace

OptionGroup sync_options() {
  return {"Sync",
          {{"--sync-by", choices<SyncMethod>(), "The evidence to use (auto: each in turn)",
            [](Arguments& arguments, const std::string& text) {
              arguments.sync.method = read_choice<SyncMethod>(text);
            }}}};
}

void run_sync(const Arguments& arguments, Console& console) {
  Project project = open_named_project(arguments, console);
  const ProjectOutput output(arguments, project);
  const SyncResult result =
      find_sync(Device::open(arguments.device), project, arguments.sync, console.progress(""));
  // Silent, static clips may well be in step already. Clips whose evidence conflicts are not.
  const bool conflict = std::ranges::any_of(
      result.sources, [](const SourceSync& sync) { return sync.outcome >= SyncOutcome::ambiguous; });
  if (conflict && std::ranges::none_of(result.sources, &SourceSync::placed))
    throw Error(result.notes.front());
  const bool unsettled = unsettles_calibration(project, result);
  apply_sync(project, result);
  output.save(project);

  Report::List sources;
  std::string text;
  for (int i = 0; i < std::ssize(result.sources); ++i) {
    const SourceSync& sync = result.sources[i];
    sources.emplace_back(Report::Fields{{"source", i},
                                        {"file", project.sources[i].files.front().string()},
                                        {"outcome", name_of(sync.outcome)},
                                        {"confidence", sync.confidence},
                                        {"offset_seconds", sync.offset_seconds.to_double()}});
    const std::string how =
        sync.placed() ? fmt::format("{}, {:.0f}% sure", name_of(sync.outcome), 100 * sync.confidence)
                      : fmt::format("{}, unchanged", name_of(sync.outcome));
    text += fmt::format("{:10.4f} s  {:<21} {}\n", sync.offset_seconds.to_double(), how,
                        printable(name_of_source(project, i)));
  }
  for (const std::string& note : result.notes) console.note(note);
  if (unsettled)
    console.note("the cameras were calibrated out of step; run `seamline calibrate --from-scratch` again");
  conclude(arguments, console,
           {{"output", output.path().string()}, {"sources", sources}, {"cameras", describe_cameras(project)}},
           arguments.quiet ? "" : fmt::format("{}Wrote {}\n", text, printable(output.path().string())));
}

}  // namespace cli
}  // namespace seamline
