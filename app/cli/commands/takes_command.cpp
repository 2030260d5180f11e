#include "app/cli/commands/takes_command.h"

#include <algorithm>
#include <ranges>

#include "app/cli/commands/automatic_commands.h"
#include "app/cli/commands/commands.h"
#include "app/cli/option_readers.h"
#include "compute/jobs/takes/batch.h"

namespace seamline::cli {
namespace {

std::vector<int> read_takes(Text text) {
  std::vector<int> takes;
  for (const auto part : std::views::split(text, ','))
    takes.push_back(static_cast<int>(read_integer({part.begin(), part.end()}, 1, 1'000'000)) - 1);
  if (takes.empty()) throw UsageError("expected the takes' numbers, with commas between");
  return takes;
}

std::string read_type(Text text) {
  const std::string type = text.starts_with('.') ? text.substr(1) : text;
  if (type != "mp4" && type != "mov" && type != "mkv" && !value_named<ExportPreset>(type))
    throw UsageError("expected mp4, mov, mkv, or one of {}", fmt::join(kNames<ExportPreset>, ", "));
  return type;
}

Report::Fields describe(const Shoot& shoot, const RigTake& take) {
  Report::List files;
  for (const auto& recording : take.recordings)
    files.push_back(recording ? Report(recording->file.string()) : Report());
  return {{"name", take.name},
          {"recorded", take.recorded()},
          {"seconds", take.seconds()},
          {"complete", shoot.absent_from(take).empty()},
          {"files", files}};
}

void list_takes(const Arguments& arguments, Console& console, const Shoot& shoot) {
  Report::List takes;
  std::string text =
      printable(fmt::format("{} from {}: {}", count_of(std::ssize(shoot.takes), "take"),
                            count_of(std::ssize(shoot.cameras), "camera"), fmt::join(shoot.cameras, ", "))) +
      '\n';
  for (const RigTake& take : shoot.takes) {
    takes.emplace_back(describe(shoot, take));
    std::vector<std::string> names;
    for (const auto& recording : take.recordings)
      names.push_back(recording ? recording->file.filename().string() : "-");
    text += printable(fmt::format("{}  {:19}  {:7.1f} s  {}", take.name, take.recorded(), take.seconds(),
                                  fmt::join(names, " "))) +
            '\n';
  }
  conclude(arguments, console,
           {{"cameras", Report::List(shoot.cameras.begin(), shoot.cameras.end())}, {"takes", takes}}, text);
}

/// Returns the file.
std::filesystem::path render_take(const Arguments& arguments, Console& console,
                                  const std::shared_ptr<Device>& device, const Project& project,
                                  const std::filesystem::path& project_file) {
  ExportOptions options{
      .path = project_file, .overwrite = arguments.overwriting(), .project_file = project_file};
  options.path.replace_extension(arguments.render_type);
  Project shaped = project;
  if (const auto preset = value_named<ExportPreset>(arguments.render_type)) {
    options.path.replace_extension() += file_ending(*preset);
    options.product = product_of(*preset);
    shaped = with_preset(project, *preset);
    arguments.apply_to(shaped);
  }
  export_project(device, shaped, options, console.progress("frames"));
  return options.path;
}

void make_takes(const Arguments& arguments, Console& console, const Shoot& shoot) {
  if (!arguments.takes.empty() && std::ranges::max(arguments.takes) >= std::ssize(shoot.takes))
    throw UsageError("--takes: there are only {}", count_of(std::ssize(shoot.takes), "take"));
  for (const RigTake& take : shoot.takes) {
    if (arguments.takes.empty() && !take.complete())
      console.note(
          fmt::format("{} is left out: it was not recorded by {}", take.name, shoot.absent_from(take)));
  }
  const std::shared_ptr<Device> device = Device::open(arguments.device);
  Report::List takes;
  std::vector<std::string> failures;
  const auto report = [&](TakeOutcome outcome) {
    const RigTake& take = shoot.takes[outcome.take];
    Report::Fields fields = describe(shoot, take);
    std::string written = outcome.file.string();
    if (outcome.project) fields.push_back({"project", written});
    try {
      if (outcome.project && !arguments.render_type.empty()) {
        const std::string video =
            render_take(arguments, console, device, *outcome.project, outcome.file).string();
        fields.push_back({"output", video});
        written += " and " + video;
      }
    } catch (const Error& error) {
      outcome.problem = error.what();
    }
    for (const std::string& note : outcome.notes) console.note(fmt::format("{}: {}", take.name, note));
    if (!outcome.problem.empty()) {
      fields.push_back({"problem", outcome.problem});
      failures.push_back(fmt::format("{}: {}", take.name, outcome.problem));
    } else if (!arguments.quiet && !arguments.json) {
      console.finish();
      print(printable("Wrote " + written) + '\n');
    }
    takes.emplace_back(fields);
  };
  make_take_projects(device, shoot,
                     {.folder = arguments.output,
                      .overwrite = arguments.overwriting(),
                      .takes = arguments.takes,
                      .template_name = arguments.template_name,
                      .skip = arguments.skipped_stages,
                      .finish = [&](Project& project) { arguments.apply_to(project); },
                      .on_take = report},
                     console.progress(""));
  for (const std::string& failure : failures | std::views::drop(1)) console.note(failure);
  conclude(arguments, console,
           {{"cameras", Report::List(shoot.cameras.begin(), shoot.cameras.end())}, {"takes", takes}}, "");
  if (!failures.empty())
    throw Error("{} of {} failed; {}", failures.size(), count_of(std::ssize(takes), "take"),
                failures.front());
}

void run_takes(const Arguments& arguments, Console& console) {
  const bool lists = arguments.output.empty();
  if (lists && !(arguments.template_name.empty() && arguments.render_type.empty() && arguments.takes.empty()))
    throw UsageError("--template, --takes and --render need a folder for the projects; name one with -o");
  const Shoot shoot = find_takes(arguments.files, console.progress("files"));
  if (shoot.takes.empty()) {
    throw Error("{}: {}", arguments.files.front().string(),
                shoot.notes.empty() ? "there are no videos in or below this folder"
                                    : "no video could be read; " + shoot.notes.front());
  }
  for (const std::string& note : shoot.notes) console.note(note);
  (lists ? list_takes : make_takes)(arguments, console, shoot);
}

}  // namespace

Command takes_command(const std::vector<Option>& common, const std::vector<OptionGroup>& groups) {
  Command command{
      .name = "takes",
      .summary = "Group camera cards into takes, and give each the same calibration",
      .example = "cards --template rig.seamline -o projects",
      .files_name = "FOLDER",
      .files_help = "The cameras' cards, or a folder that holds them",
      .many_files = true,
      .groups = {{"Options",
                  {{"-o,--output", "FOLDER", "Write a project for each take; without it, list them",
                    to(&Arguments::output, verbatim)},
                   template_option(),
                   {"--takes", "N,...", "Which takes, counting from 1 (all that are complete)",
                    to(&Arguments::takes, read_takes)},
                   skip_option(),
                   {"--render", "TYPE|PRESET", "Also stitch each take, as mp4, mov, mkv or a preset",
                    to(&Arguments::render_type, read_type)}}}},
      .run = run_takes};
  std::ranges::copy(common, std::back_inserter(command.groups.front().options));
  std::ranges::copy(groups, std::back_inserter(command.groups));
  return command;
}

}  // namespace seamline::cli
