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
#include "app/cli/finish_options.h"
#include "app/cli/option_readers.h"
#include "app/cli/project_output.h"
#include "app/cli/reference/reference.h"
#include "compute/core/limits.h"

namespace seamline::cli {
namespace {

/// An option whose value goes to a field of every input's format.
template <class Field, class Read>
Reader to_inputs(Field FormatOverride::*field, Read read) {
  return [=](Arguments& arguments, Text text) {
    arguments.input_edits.emplace_back(
        [=, value = read(text)](FormatOverride& format) { format.*field = value; });
  };
}

Option output(std::string value_name, std::string help) {
  return {"-o,--output", std::move(value_name), std::move(help), to(&Arguments::output, verbatim), true};
}

OptionGroup input_options() {
  using F = FormatOverride;
  return {"Inputs (describe a raw file, or override what a file claims)",
          {{"--in-format", "FORMAT", "Pixel format, such as nv12 or bayer_rggb8",
            to_inputs(&F::pixels, read_pixel_format)},
           {"--in-size", "WxH", "Size of a raw frame", to_inputs(&F::size, read_size)},
           {"--in-rate", "RATE", "Frames per second (raw files and sequences: 30)",
            to_inputs(&F::rate, read_rate)},
           {"--in-stride", "BYTES", "From one row of a raw frame to the next",
            to_inputs(&F::stride_bytes, between(0, 1'000'000))},
           {"--in-offset", "BYTES", "Length of a raw file's header",
            to_inputs(&F::header_bytes, between<std::int64_t>(0, std::int64_t{1} << 48U))},
           {"--in-matrix", choices<ColourMatrix>(), "YUV matrix",
            to_inputs(&F::matrix, read_choice<ColourMatrix>)},
           {"--in-range", choices<ColourRange>(), "Range (raw YUV: limited)",
            to_inputs(&F::range, read_choice<ColourRange>)},
           {"--in-siting", choices<ChromaSiting>(), "Where chroma samples lie",
            to_inputs(&F::siting, read_choice<ChromaSiting>)},
           {"--in-transfer", choices<Transfer>(), "Curve; linear develops sensor data",
            to_inputs(&F::transfer, read_choice<Transfer>)},
           {"--in-primaries", choices<Primaries>(), "Primaries",
            to_inputs(&F::primaries, read_choice<Primaries>)},
           {"--in-black", "CODE", "Bayer black level (0)", to_inputs(&F::black_level, read_number)},
           {"--in-white", "CODE", "Bayer white level (full scale)", to_inputs(&F::white_level, read_number)},
           {"--in-gains", "R,G,B", "Bayer gains (1,1,1)", to_inputs(&F::gains, read_gains)},
           {"--software-decode", "", "Decode on the CPU even where NVDEC could",
            to_inputs(&F::software_decode, [](Text) { return true; })}}};
}

OptionGroup picture_options() {
  const auto angle = [](Curve Orientation::*which) {
    return to_project(read_number, &Project::output, &Output::view, which);
  };
  return {"Picture (the project's own unless given)",
          {{"--size", "WxH", "Exact size", to(&Arguments::size, read_size)},
           {"--projection", "NAME", fmt::format("{}", fmt::join(kNames<Projection>, ", ")),
            to(&Arguments::projection, read_choice<Projection>)},
           {"--yaw", "DEGREES", "Look right", angle(&Orientation::yaw_degrees)},
           {"--pitch", "DEGREES", "Look up", angle(&Orientation::pitch_degrees)},
           {"--roll", "DEGREES", "Tilt the view clockwise", angle(&Orientation::roll_degrees)},
           {"--fov", "DEGREES", "Field of view across the width", to(&Arguments::fov_degrees, read_number)},
           {"--blend", choices<Blend>(), "How cameras meet", to_project(read_choice<Blend>, &Project::blend)},
           {"--feather", "DEGREES", "Width of a feathered seam",
            to_project(read_number, &Project::feather_degrees)},
           {"--parallax", "on|off", "Bend near things to meet at the seams",
            to_project(read_switch, &Project::parallax, &Parallax::corrected)},
           {"--sampling", choices<Sampling>(), "Interpolation",
            to_project(read_choice<Sampling>, &Project::output, &Output::sampling)},
           {"--rate", "RATE", "Frames per second (camera 0's)",
            to_project(read_rate, &Project::output, &Output::rate)}}};
}

OptionGroup sound_options() {
  const Reader choose = [](Arguments& arguments, Text text) {
    arguments.project_edits.emplace_back(
        [text](Project& project) { project.sound = read_sound(text, project.sound); });
  };
  return {
      "Sound",
      {{"--sound", "auto|none|CAMERA|FILE", "Where it comes from (auto: the first camera with any)", choose},
       {"--sound-offset", "SECONDS", "Time in FILE at which the project starts",
        to(&Arguments::sound_offset_seconds, read_seconds)}}};
}

OptionGroup encoding_options() {
  using S = ExportSettings;
  const auto setting = [](auto read, auto field) {
    return to_project(read, &Project::export_settings, field);
  };
  const Reader codec = [store = setting(read_choice<Codec>, &S::codec)](Arguments& arguments, Text text) {
    store(arguments, text);
    arguments.names_codec = true;
  };
  const Reader quality = [](Arguments& arguments, Text text) {
    arguments.project_edits.emplace_back([value = between(1, 100)(text)](Project& project) {
      project.export_settings.quality = value;
      project.export_settings.kilobits_per_second.reset();
    });
  };
  return {
      "Encoding (follows the file type and the footage unless given)",
      {{"--codec", choices<Codec>(), "Video codec", codec},
       {"--quality", "1..100", "From the smallest file to the best picture", quality},
       {"--bit-rate", "RATE", "Of H.264, HEVC or AV1, such as 50M or 800k, in place of a quality",
        setting(read_kilobits, &S::kilobits_per_second)},
       {"--pixel-format", "FORMAT", "Such as yuv420p, nv12 or yuv422p10le",
        setting(read_output_format, &S::pixels)},
       {"--matrix", choices<ColourMatrix>(), "YUV matrix", setting(read_choice<ColourMatrix>, &S::matrix)},
       {"--range", choices<ColourRange>(), "YUV range", setting(read_choice<ColourRange>, &S::range)}}};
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
