#include "app/cli/commands/frame_commands.h"

#include "app/cli/commands/commands.h"
#include "app/cli/option_readers.h"
#include "app/cli/project_output.h"
#include "compute/core/geometry.h"
#include "compute/jobs/analyses/crop_job.h"
#include "compute/jobs/analyses/stabilise_job.h"
#include "compute/steady/path.h"

namespace seamline::cli {
namespace {

OptionGroup steadying_options(std::string mode_name, std::string mode_help) {
  const auto setting = [](auto read, auto field) -> Reader {
    return [store = to_project(read, &Project::stabilisation, field)](Arguments& arguments, Text text) {
      store(arguments, text);
      arguments.stabilises = true;
    };
  };
  const Reader origin = [](Arguments& arguments, Text text) {
    arguments.motion_origin = value_named<MotionOrigin>(text);
    if (!arguments.motion_origin && text != "auto") throw UsageError("expected one of auto, picture, gyro");
    arguments.stabilises = true;
  };
  return {"Stabilisation",
          {{std::move(mode_name), choices<Steadying>(), std::move(mode_help),
            setting(read_choice<Steadying>, &Stabilisation::mode)},
           {"--smoothing", "SECONDS", "How slowly the view follows the rig (1)",
            setting(read_number, &Stabilisation::smoothing_seconds)},
           {"--horizon-lock", "on|off", "Keep the horizon level however the rig leans (off)",
            setting(read_switch, &Stabilisation::lock_horizon)},
           {"--motion", "auto|picture|gyro", "Where the rig's turns are read from (auto)", origin}}};
}

/// The mode is smooth, unless the call or the project chose another.
void apply_settings(const Arguments& arguments, Project& project) {
  if (project.stabilisation.mode == Steadying::off) project.stabilisation.mode = Steadying::smooth;
  Project edited = project;
  arguments.apply_to(edited);
  project.stabilisation = edited.stabilisation;
}

Steadied measure(const Arguments& arguments, Console& console, const std::shared_ptr<Device>& device,
                 Project& project) {
  Steadied steadied = stabilise(device, project, {arguments.motion_origin}, console.progress("frames"));
  for (const std::string& note : steadied.notes) console.note(note);
  project.stabilisation = steadied.stabilisation;
  return steadied;
}

void run_stabilise(const Arguments& arguments, Console& console) {
  if (arguments.keep_motion && arguments.motion_origin)
    throw UsageError("--keep-motion measures nothing, so --motion has no say; drop one");
  Project project = open_named_project(arguments, console);
  const ProjectOutput output(arguments, project);
  apply_settings(arguments, project);
  Stabilisation& settings = project.stabilisation;
  Report::Fields fields{{"output", output.path().string()}, {"mode", name_of(settings.mode)}};
  std::string summary = fmt::format("stabilisation is {}", name_of(settings.mode));
  if (settings.mode != Steadying::off && !arguments.keep_motion) {
    const Steadied steadied = measure(arguments, console, Device::open(arguments.device), project);
    summary = summary_of(steadied);
    fields.insert(fields.end(), {{"motion", name_of(settings.origin)},
                                 {"frames", steadied.frames},
                                 {"lost_frames", steadied.lost_frames},
                                 {"knows_up", steadied.knows_up},
                                 {"shake_degrees", steadied.shake_degrees}});
  } else if (settings.mode == Steadying::off || steady::is_measured(settings)) {
    steady::bake(settings);
  } else {
    throw Error("{}: its motion has not been measured yet; drop --keep-motion",
                arguments.files.front().string());
  }
  output.save(project);
  conclude_writing(arguments, console, fields, fmt::format("Wrote {}: {}", output.path().string(), summary));
}

}  // namespace

Command stabilise_command(const std::vector<Option>& common) {
  OptionGroup options{"Options",
                      {project_output_option(),
                       {"--keep-motion", "", "Only change the settings, and read no footage",
                        sets(&Arguments::keep_motion)}}};
  options.options.insert(options.options.end(), common.begin(), common.end());
  return {
      .name = "stabilise",
      .summary = "Measure how the rig turned, and steady the sphere",
      .example = "trip.seamline --horizon-lock on",
      .files_name = "PROJECT",
      .files_help = "A calibrated project",
      .groups = {options, steadying_options("--mode", "Follow slow turns, or keep one direction (smooth)")},
      .run = run_stabilise};
}

OptionGroup stabilise_options() {
  return steadying_options("--stabilise", "Follow slow turns, or keep one direction (off)");
}

void stabilise_if_asked(const Arguments& arguments, Console& console, const std::shared_ptr<Device>& device,
                        Project& project) {
  if (!arguments.stabilises) return;
  apply_settings(arguments, project);
  if (project.stabilisation.mode == Steadying::off) return;
  try {
    const Steadied steadied = measure(arguments, console, device, project);
    console.finish();
    if (!arguments.quiet && !arguments.json && arguments.output != "-")
      print(fmt::format("{:<10} {}\n", "stabilise", summary_of(steadied)));
  } catch (const Error& error) {
    project.stabilisation = {};
    console.note(fmt::format("the stabilise stage failed, and was left out: {}", error.what()));
  }
}

Option crop_option() {
  return {"--crop", "", "Crop to the largest picture with no hole; --fov and --size still hold",
          sets(&Arguments::crop)};
}

void crop_if_asked(const Arguments& arguments, Console& console, const std::shared_ptr<Device>& device,
                   Project& project) {
  if (!arguments.crop) return;
  // The project's width was meant for another field of view.
  if (arguments.fov_degrees) project.output.size = detail_size(project, project.output);
  project.output = cropped_to_coverage(device, project, {arguments.fov_degrees, arguments.size},
                                       {.stop = console.progress("").stop});
}

}  // namespace seamline::cli
