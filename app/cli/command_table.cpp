// The subcommands and their options. docs/command-line.md describes them.

#include "app/cli/commands/analysis_commands.h"
#include "app/cli/commands/automatic_commands.h"
#include "app/cli/commands/calibrate_command.h"
#include "app/cli/commands/commands.h"
#include "app/cli/commands/depth_command.h"
#include "app/cli/commands/exchange_commands.h"
#include "app/cli/commands/farm_commands.h"
#include "app/cli/commands/frame_commands.h"
#include "app/cli/commands/live_command.h"
#include "app/cli/commands/masks_command.h"
#include "app/cli/commands/takes_command.h"
#include "app/cli/common_options.h"
#include "app/cli/finish_options.h"
#include "app/cli/option_readers.h"
#include "app/cli/project_output.h"
#include "app/cli/reference/reference.h"
#include "compute/core/limits.h"

namespace seamline::cli {
namespace {

Option output(std::string value_name, std::string help) {
  return {"-o,--output", std::move(value_name), std::move(help), to(&Arguments::output, verbatim), true};
}

OptionGroup with(OptionGroup group, const std::vector<Option>& more) {
  group.options.insert(group.options.end(), more.begin(), more.end());
  return group;
}

}  // namespace

std::vector<Command> command_table() {
  const Option overwrite{"--overwrite", "", "Replace an existing output, but never an input",
                         sets(&Arguments::overwrite)};
  const Option json{"--json", "", "Print the result as JSON", sets(&Arguments::json)};
  const Option quiet{"-q,--quiet", "", "Show no progress bar and no summary", sets(&Arguments::quiet)};
  const Option device{"--device", "auto|cpu|cuda", "Where the work runs (auto)",
                      to(&Arguments::device, read_device)};
  const OptionGroup writing{
      "Options",
      {output("FILE",
              "Video (.mp4 .mov .mkv), still (.png .jpg .tif .exr),\nsequence (%04d.png), .y4m, or raw "
              "frames (.raw .yuv -)"),
       {"--frames", "A:B",
        "From frame A up to but not including B\n(a project's in and out points, or else all)",
        [](Arguments& arguments, Text text) {
          arguments.frames = read_frames(text);
          arguments.names_frames = true;
        }},
       device,
       overwrite,
       json,
       quiet}};
  const std::vector<OptionGroup> rendering{with(writing, delivery_options()),
                                           with(picture_options(), {crop_option()}),
                                           overlay_options(),
                                           sound_options(),
                                           with(encoding_options(), {encoder_option()}),
                                           input_options()};
  const std::string project_help = "A .seamline, Hugin, PTGui or VideoStitch project, or a calibration";
  const std::string footage_help = "Videos, stills, sequences (cam0/%04d.png) or raw files";

  return {
      {.name = "stitch",
       .summary = "From footage to an upright panorama, with nothing typed",
       .example = "front.mp4 back.mp4 -o trip.mp4",
       .files_name = "FILE",
       .files_help = footage_help,
       .many_files = true,
       .groups = {with(with(writing, {template_option()}), stitch_options()), sync_options(),
                  calibrate_options(), exposure_options(), masks_options(), stabilise_options(),
                  with(picture_options(), {crop_option()}), overlay_options(), sound_options(),
                  encoding_options(), input_options()},
       .run = run_stitch},
      {.name = "new",
       .summary = "Make a project from footage",
       .example = "front.mp4 back.mp4 -o trip.seamline",
       .files_name = "FILE",
       .files_help = footage_help + "; or cameras' addresses, devices or pipes",
       .many_files = true,
       .takes_addresses = true,
       .groups = {{"Options",
                   {output("FILE.seamline", "The project to write"),
                    template_option(),
                    {"--as-live", "", "Play the files as if they were live cameras",
                     sets(&Arguments::as_live)},
                    overwrite,
                    json,
                    quiet}},
                  input_options(),
                  picture_options(),
                  overlay_options(),
                  sound_options(),
                  encoding_options()},
       .run = run_new},
      takes_command({device, overwrite, json, quiet}, {picture_options(), encoding_options()}),
      {.name = "sync",
       .summary = "Find when each camera started, from sound, motion or timecode",
       .example = "trip.seamline",
       .files_name = "PROJECT",
       .files_help = project_help,
       .groups = {{"Options", {project_output_option(), device, overwrite, json, quiet}}, sync_options()},
       .run = run_sync},
      {.name = "calibrate",
       .summary = "Find the cameras' lenses and orientations from their overlaps",
       .example = "trip.seamline",
       .files_name = "PROJECT",
       .files_help = project_help,
       .groups = {{"Options",
                   {project_output_option(), points_only_option(), device, overwrite, json, quiet}},
                  calibrate_options()},
       .run = run_calibrate},
      {.name = "exposure",
       .summary = "Match the cameras' exposure, white balance and vignetting",
       .example = "trip.seamline --reference 0",
       .files_name = "PROJECT",
       .files_help = project_help,
       .groups = {{"Options", {project_output_option(), device, overwrite, json, quiet}}, exposure_options()},
       .run = run_exposure},
      {.name = "masks",
       .summary = "Find the seams that show least, and store them as masks",
       .example = "trip.seamline --feather 4",
       .files_name = "PROJECT",
       .files_help = project_help,
       .groups = {{"Options", {project_output_option(), device, overwrite, json, quiet}},
                  mask_file_options(),
                  masks_options()},
       .run = run_masks},
      stabilise_command({device, overwrite, json, quiet}),
      {.name = "render",
       .summary = "Stitch a project to a video, a still, a sequence or raw frames",
       .example = "trip.seamline -o trip.mp4 --size 3840x1920",
       .files_name = "PROJECT",
       .files_help = project_help,
       .groups = rendering,
       .run = run_render},
      farm_command(rendering),
      farm_task_command(),
      join_command({overwrite, json, quiet}),
      live_command({device, overwrite, json, quiet},
                   {picture_options(), overlay_options(), sound_options(), input_options()}),
      {.name = "convert",
       .summary = "Convert between pixel formats, codecs and file types",
       .example = "sensor.raw --in-format bayer_rggb8 --in-size 1920x1080 -o frame.png",
       .files_name = "IN",
       .files_help = "A video, a still, a sequence or a raw file",
       .groups = {writing, encoding_options(), input_options()},
       .run = run_convert},
      {.name = "locate",
       .summary = "Read \"x y\" camera pixels and print where they lie in the panorama",
       .example = "trip.seamline --camera 0 < points.txt",
       .files_name = "PROJECT",
       .files_help = project_help,
       .groups = {{"Options",
                   {{"--camera", "I", "Counting from 0", to(&Arguments::camera, between(0, kMaxCameras - 1)),
                     true},
                    {"--reverse", "", "From the panorama to the camera", sets(&Arguments::reverse)},
                    {"--size", "WxH", "Of the equirectangular panorama (the project's)",
                     to(&Arguments::size, read_size)},
                    json,
                    quiet}}},
       .run = run_locate},
      depth_command(writing, encoding_options(), input_options()),
      export_command({overwrite, json, quiet}),
      relink_command({overwrite, json, quiet}),
      {.name = "info",
       .summary = "Describe a project or media file, or this machine's devices and codecs",
       .example = "trip.seamline --json",
       .files_name = "FILE",
       .files_help = "A project or media file; none for this machine",
       .needs_file = false,
       .groups = {{"Options", {device, json, quiet}}, input_options()},
       .run = run_info},
      {.name = "presets",
       .summary = "List the rigs that --template takes, or keep one of your own",
       .example = "trip.seamline --save my-rig",
       .files_name = "PROJECT",
       .files_help = "Whose rig to keep",
       .needs_file = false,
       .groups = {with({"Options", preset_options()}, {overwrite, json, quiet})},
       .run = run_presets},
      {.name = "demo",
       .summary = "Write the demo's footage, ground truth and project",
       .example = "demo",
       .files_name = "DIR",
       .files_help = "The folder, which is made if need be",
       .groups = {{"Options", {overwrite, json, quiet}}},
       .run = run_demo},
      reference_command(),
  };
}

}  // namespace seamline::cli
