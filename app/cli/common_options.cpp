#include "app/cli/common_options.h"

#include "app/cli/option_readers.h"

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

}  // namespace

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

}  // namespace seamline::cli
