#include "app/cli/commands/automatic_commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "app/cli/commands/commands.h"
#include "app/cli/commands/frame_commands.h"
#include "compute/core/geometry.h"
#include "compute/jobs/export/input_guard.h"
#include "compute/jobs/footage/sound.h"
#include "compute/jobs/setup/automatic.h"
#include "compute/jobs/setup/line_up.h"
#include "compute/jobs/setup/new_project.h"
#include "compute/media/live/live_source.h"
#include "compute/media/write/writer.h"
#include "compute/project/project_file.h"

namespace seamline::cli {
namespace {

std::string stage_names() {
  std::vector<std::string_view> names(kAutoStages.size());
  std::ranges::transform(kAutoStages, names.begin(), [](AutoStage stage) { return name_of(stage); });
  return fmt::format("{}", fmt::join(names, ", "));
}

void read_skipped(Arguments& arguments, const std::string& text) {
  for (const auto part : std::views::split(text, ',')) {
    const std::string_view name(part.begin(), part.end());
    const auto* stage = std::ranges::find(kAutoStages, name, [](AutoStage each) { return name_of(each); });
    if (stage == kAutoStages.end())
      throw UsageError("expected some of {}, with commas between", stage_names());
    arguments.skipped_stages.insert(*stage);
  }
}

/// What was typed outranks what a stage chose, and a size that was not follows the lenses.
void apply_call(const Arguments& arguments, Project& project) {
  arguments.apply_to(project);
  if (!arguments.size) project.output.size = detail_size(project, project.output);
}

ImportedProject import_footage(const Arguments& arguments, Console& console) {
  for (const std::filesystem::path& file : arguments.files) {
    if (is_project_file(file) && !live_kind_of(file.native())) {
      throw Error("{}: a project, not footage; stitch it with `seamline render`, or give it to --template",
                  file.string());
    }
  }
  ImportedProject imported = new_project(arguments.files, {.format = arguments.input_format(),
                                                           .template_name = arguments.template_name,
                                                           .as_live = arguments.as_live,
                                                           .stop = console.progress("").stop});
  apply_call(arguments, imported.project);
  // Sound that was asked for and is not there is found now, and not by the first render.
  if (imported.project.sound.choice != SoundChoice::automatic && !is_live(imported.project))
    static_cast<void>(sound_source(imported.project));
  return imported;
}

void protect_inputs(const Arguments& arguments, const Project& project, const std::filesystem::path& output) {
  InputGuard guard(project);
  guard.protect(arguments.template_name);
  guard.check(output);
}

void check_project_output(const Arguments& arguments, const Project& project,
                          const std::filesystem::path& path) {
  protect_inputs(arguments, project, path);
  if (!has_extension(path, kProjectExtension)) {
    throw Error("{}: a project's name ends in {}", path.string(), kProjectExtension);
  }
  const AtomicFile trial(path, arguments.overwriting());
}

std::string_view name_of(StageOutcome outcome) {
  return std::array{"done", "passed over", "failed"}.at(static_cast<std::size_t>(outcome));
}

}  // namespace

Report describe_stages(std::span<const StageResult> stages) {
  Report::List list;
  for (const StageResult& stage : stages) {
    list.emplace_back(Report::Fields{{"stage", name_of(stage.stage)},
                                     {"outcome", name_of(stage.outcome)},
                                     {"summary", stage.summary},
                                     {"seconds", stage.seconds}});
  }
  return list;
}

AutomaticOptions automatic_options(const Arguments& arguments, Console& console) {
  AutomaticOptions options{.skip = arguments.skipped_stages,
                           .sync = arguments.sync,
                           .calibration = arguments.calibration,
                           .colour = arguments.colour};
  options.masks = {arguments.frames.first, arguments.frames.end, arguments.fixed_seams};
  const bool silent = arguments.quiet || arguments.json || arguments.output == "-";
  options.on_result = [&console, silent](const StageResult& result, const Project&, const Project&) {
    for (const std::string& note : result.notes) console.note(note);
    if (result.outcome == StageOutcome::failed && !is_essential(result.stage)) {
      console.note(
          fmt::format("the {} stage failed, and was left out: {}", name_of(result.stage), result.summary));
    }
    if (silent || result.outcome != StageOutcome::done) return;
    console.finish();
    print(fmt::format("{:<10} {}\n", name_of(result.stage), printable(result.summary)));
  };
  return options;
}

Option skip_option() {
  return {"--skip", "STAGE,...", "Leave out some of " + stage_names(), read_skipped};
}

std::vector<Option> stitch_options() {
  return {{"--save-project", "FILE.seamline", "Keep the project too, for the studio or another render",
           [](Arguments& arguments, const std::string& text) { arguments.saved_project = text; }},
          skip_option()};
}

void run_new(const Arguments& arguments, Console& console) {
  ImportedProject imported = import_footage(arguments, console);
  Project& project = imported.project;
  check_project_output(arguments, project, arguments.output);
  for (const std::string& note : imported.notes) console.note(note);
  if (arguments.template_name.empty() && std::ranges::none_of(project.sources, &Source::has_address)) {
    if (auto better = lined_up(Device::open(DeviceChoice::cpu), project, console.progress(""))) {
      project = std::move(*better);
      apply_call(arguments, project);
      console.note("its cameras were lined up by their overlaps");
    }
  }
  save_project(project, arguments.output, arguments.overwriting());

  const Size size = project.output.size;
  conclude_writing(arguments, console,
                   {{"output", arguments.output.string()},
                    {"width", size.width},
                    {"height", size.height},
                    {"cameras", describe_cameras(project)}},
                   fmt::format("Wrote {}: {} in {}, stitched to {}x{}", arguments.output.string(),
                               count_of(std::ssize(project.cameras), "camera"),
                               count_of(std::ssize(project.sources), "source"), size.width, size.height));
}

void run_stitch(const Arguments& arguments, Console& console) {
  ExportCall call(arguments);
  const ImportedProject imported = import_footage(arguments, console);
  protect_inputs(arguments, imported.project, arguments.output);
  if (!arguments.saved_project.empty())
    check_project_output(arguments, imported.project, arguments.saved_project);
  check_export(call.device, imported.project, call.options);
  for (const std::string& note : imported.notes) console.note(note);
  if (arguments.calibration.options.keep_lenses && arguments.template_name.empty())
    console.note("--keep-lenses: there are no known lenses to keep, only guesses; give them with --template");

  AutomaticOptions options = automatic_options(arguments, console);
  if (output_kind(arguments.output) == OutputKind::still && arguments.saved_project.empty()) {
    options.masks.end_frame = arguments.frames.first + 1;
  }
  Project so_far = imported.project;
  options.on_result = [&so_far, report = options.on_result](const StageResult& stage, const Project& before,
                                                            const Project& after) {
    so_far = after;
    report(stage, before, after);
  };
  AutomaticResult result;
  try {
    result = run_automatic(call.device, imported.project, options, console.progress(""));
  } catch (const CalibrationError& error) {
    std::string advice = "leave out a file that does not belong, or add --save-project for a project to mend";
    if (!arguments.saved_project.empty()) {
      save_project(so_far, arguments.saved_project, arguments.overwriting());
      advice = fmt::format("the project so far is saved as {}", arguments.saved_project.string());
    }
    throw Error("{} ({}; --skip calibrate stitches with the cameras as they were {})", error.what(), advice,
                arguments.template_name.empty() ? "guessed" : "given");
  }
  Project& project = result.project;
  apply_call(arguments, project);
  stabilise_if_asked(arguments, console, call.device, project);
  crop_if_asked(arguments, console, call.device, project);
  Report::Fields fields{{"stages", describe_stages(result.stages)}, {"cameras", describe_cameras(project)}};
  if (!arguments.saved_project.empty()) {
    // Before the render, so that the work outlives a full disk or a Ctrl-C.
    save_project(project, arguments.saved_project, arguments.overwriting());
    call.options.project_file = arguments.saved_project;
    fields.push_back({"project", arguments.saved_project.string()});
  }
  call.conclude(console, export_project(call.device, project, call.options, console.progress("frames")),
                fields);
}

}  // namespace seamline::cli
