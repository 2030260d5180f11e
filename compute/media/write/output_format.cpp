#include "compute/media/write/output_format.h"

#include <algorithm>
#include <tuple>

#include "compute/core/names.h"
#include "compute/media/frame_format.h"
#include "compute/media/numbered_files.h"

namespace seamline {
namespace media {
namespace {

using enum PixelFormat;
using Formats = std::vector<PixelFormat>;

template <class Values, class Name>
std::string listed(const Values& values, Name name) {
  std::string text;
  for (const auto& value : values) text += fmt::format("{}{}", text.empty() ? "" : ", ", name(value));
  return text;
}

bool is_deep(const WriterOptions& options) {
  const ColourSpec& colour = options.footage.colour;
  return describe(options.footage.pixels).bits > 8 || colour.transfer == Transfer::pq ||
         colour.transfer == Transfer::hlg;
}

/// Formats that hold the same samples, whatever their order in memory.
auto samples_of(PixelFormat format) {
  const PixelFormatInfo& info = describe(carrier_of(format));
  return std::tuple(info.model, info.component_count, info.bits, info.chroma_shift_x, info.chroma_shift_y);
}

/// The format that was asked for or its equal among `held`, else `usual`.
PixelFormat choose_pixels(const WriterOptions& options, std::string_view holder, const Formats& held,
                          PixelFormat usual) {
  if (!options.settings.pixels) return usual;
  const PixelFormat asked = *options.settings.pixels;
  const auto same = std::ranges::find(held, samples_of(asked), samples_of);
  if (describe(asked).is_output() && same != held.end()) {
    return describe(asked).model == ColourModel::depth ? asked : *same;
  }
  throw write_error(options.path,
                    fmt::format("{} cannot hold the pixel format {}; choose {}", holder, describe(asked).name,
                                listed(held, [](PixelFormat format) { return describe(format).name; })));
}

/// Video's codes pass through unchanged where they can. `matrix` is for footage that brings none.
ImageFormat with_colour(const WriterOptions& options, PixelFormat pixels, ColourMatrix matrix) {
  const ColourSpec& footage = options.footage.colour;
  const PixelFormatInfo& info = describe(pixels);
  const bool from_yuv = describe(options.footage.pixels).model == ColourModel::yuv;
  ColourSpec colour = untagged_colour(pixels);
  colour.primaries = footage.primaries;
  colour.transfer = footage.transfer;
  // Integers cannot hold linear light without banding.
  if (footage.transfer == Transfer::linear && !info.is_float()) colour.transfer = Transfer::sdr;
  // Full-range BT.601 is JPEG's, which players of video get wrong.
  const bool jpeg = footage.range == ColourRange::full && footage.matrix == ColourMatrix::bt601;
  colour.matrix = from_yuv && !jpeg                        ? footage.matrix
                  : footage.primaries == Primaries::bt2020 ? ColourMatrix::bt2020
                                                           : matrix;
  colour.matrix = options.settings.matrix.value_or(colour.matrix);
  if (info.model != ColourModel::depth) colour.range = options.settings.range.value_or(colour.range);
  return {options.size, pixels, colour};
}

PixelFormat lossless_pixels(PixelFormat footage, const Formats& held) {
  const auto same = std::ranges::find(held, samples_of(footage), samples_of);
  if (same != held.end() && describe(footage).model == ColourModel::yuv) return *same;
  const bool deep = describe(footage).bits > 8;
  if (describe(footage).has_alpha()) return deep ? rgba64 : bgra;
  return deep ? gbrp16 : bgr0;
}

}  // namespace

Error write_error(const std::filesystem::path& path, std::string_view cause) {
  return {"cannot write {}: {}", path == "-" ? "to standard output" : path.string(), cause};
}

std::optional<StillType> still_type(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".png") return StillType::png;
  if (extension == ".jpg" || extension == ".jpeg") return StillType::jpeg;
  if (extension == ".tif" || extension == ".tiff") return StillType::tiff;
  if (extension == ".exr") return StillType::exr;
  return std::nullopt;
}

Codec choose_codec(const WriterOptions& options) {
  const std::vector<Codec> codecs = codecs_for(options.path);
  if (!options.settings.codec) {
    const std::optional<PixelFormat> pixels = options.settings.pixels;
    // Little but software plays H.264 of more than eight bits.
    return (pixels ? describe(*pixels).bits > 8 : is_deep(options)) ? Codec::hevc : Codec::h264;
  }
  if (std::ranges::count(codecs, *options.settings.codec) == 0) {
    throw write_error(options.path, fmt::format("a {} file cannot hold {}; choose {}, or write a .mkv file",
                                                extension_of(options.path), name_of(*options.settings.codec),
                                                listed(codecs, name_of<Codec>)));
  }
  return *options.settings.codec;
}

ImageFormat video_format(const WriterOptions& options, Codec codec) {
  Formats held{yuv420p, yuv420p10, yuv422p, yuv422p10, yuv444p, yuv444p10, gray8};
  const bool odd = options.size.width % 2 != 0 || options.size.height % 2 != 0;
  // H.264 and HEVC have odd sizes only without subsampling.
  const bool whole_chroma = odd && (codec == Codec::h264 || codec == Codec::hevc);
  PixelFormat usual =
      is_deep(options) ? (whole_chroma ? yuv444p10 : yuv420p10) : (whole_chroma ? yuv444p : yuv420p);
  if (codec == Codec::prores) {
    held = {yuv422p10, yuv444p10};
    usual = yuv422p10;
  } else if (codec == Codec::ffv1) {
    held.insert(held.end(), {yuv420p12, yuv422p12, yuv444p12, yuv420p16, yuv422p16, yuv444p16, gray10, gray12,
                             gray16, bgr0, bgra, gbrp10, gbrp12, gbrp16, rgba64});
    usual = lossless_pixels(options.footage.pixels, held);
  }
  ImageFormat format =
      with_colour(options, choose_pixels(options, name_of(codec), held, usual), ColourMatrix::bt709);

  const PixelFormatInfo& info = describe(format.pixels);
  if (whole_chroma && (options.size.width % (1 << info.chroma_shift_x) != 0 ||
                       options.size.height % (1 << info.chroma_shift_y) != 0)) {
    throw write_error(options.path, fmt::format("{} in {} needs an even size, not {}x{}", name_of(codec),
                                                info.name, options.size.width, options.size.height));
  }
  // Squeezing the range would lose levels, which matters where none was meant to be lost.
  const bool keeps_levels = codec == Codec::ffv1 || (info.bits > 8 && codec != Codec::prores);
  const PixelFormatInfo& footage = describe(options.footage.pixels);
  if (keeps_levels && !options.settings.range && info.model == ColourModel::yuv &&
      footage.model == ColourModel::yuv) {
    format.colour.range = options.footage.colour.range;
  }
  if (codec == Codec::prores && format.colour.range == ColourRange::full) {
    throw write_error(options.path, "ProRes has only the limited range");
  }
  return format;
}

ImageFormat still_format(const WriterOptions& options, StillType type) {
  if (type == StillType::jpeg) {
    ImageFormat format =
        with_colour(options, choose_pixels(options, "JPEG", {yuv420p, yuv422p, yuv444p}, yuv420p), {});
    // JPEG has one colour and no tags, so HDR is tone-mapped.
    format.colour = {ColourMatrix::bt601, ColourRange::full, ChromaSiting::centre};
    return format;
  }
  if (type == StillType::exr) {
    ImageFormat format =
        with_colour(options, choose_pixels(options, "EXR", {gbrapf32, gbrpf32, grayf32}, gbrapf32), {});
    format.colour = {.transfer = Transfer::linear};
    return format;
  }
  const PixelFormat pixels =
      choose_pixels(options, type == StillType::png ? "PNG" : "TIFF",
                    {rgb24, rgba, rgb48, rgba64, gray8, gray16}, is_deep(options) ? rgba64 : rgba);
  return with_colour(options, pixels, ColourMatrix::bt709);
}

ImageFormat y4m_format(const WriterOptions& options) {
  const Formats held{yuv420p,   yuv422p,   yuv444p,   yuv420p10, yuv422p10, yuv444p10, yuv420p12, yuv422p12,
                     yuv444p12, yuv420p16, yuv422p16, yuv444p16, gray8,     gray10,    gray12,    gray16};
  return with_colour(options, choose_pixels(options, "Y4M", held, is_deep(options) ? yuv420p10 : yuv420p),
                     untagged_colour(yuv420p).matrix);
}

ImageFormat raw_format(const WriterOptions& options) {
  const PixelFormat pixels = options.settings.pixels.value_or(is_deep(options) ? yuv420p10 : yuv420p);
  if (!describe(pixels).is_output()) {
    throw write_error(options.path,
                      fmt::format("{} is a sensor's format, which is only read", describe(pixels).name));
  }
  return with_colour(options, pixels, untagged_colour(pixels).matrix);
}

}  // namespace media

std::vector<Codec> codecs_for(const std::filesystem::path& path) {
  using enum Codec;
  const std::string extension = media::extension_of(path);
  if (extension == ".mp4" || extension == ".m4v") return {h264, hevc, av1};
  if (extension == ".mov") return {h264, hevc, prores, ffv1};
  if (extension == ".mkv") return {h264, hevc, av1, prores, ffv1};
  return {};
}

OutputKind output_kind(const std::filesystem::path& path) {
  const std::string extension = media::extension_of(path);
  if (path == "-" || extension == ".raw" || extension == ".yuv") return OutputKind::raw;
  if (extension == ".y4m") return OutputKind::y4m;
  if (!codecs_for(path).empty()) return OutputKind::video;
  if (media::still_type(path))
    return media::NumberPattern::parse(path) ? OutputKind::sequence : OutputKind::still;
  throw media::write_error(
      path,
      "its type is unknown; end the name in .mp4, .mov, .mkv, .png, .jpg, .tif, .exr, .y4m, "
      ".yuv or .raw");
}

bool is_exr(const std::filesystem::path& path) {
  return media::still_type(path) == media::StillType::exr;
}

std::filesystem::path numbered_path(const std::filesystem::path& pattern, std::int64_t number) {
  const auto parsed = media::NumberPattern::parse(pattern);
  return parsed ? parsed->path_of(number) : pattern;
}

}  // namespace seamline
