#include "compute/media/read/pictures.h"

#include <algorithm>

#include "compute/media/frame_format.h"
#include "compute/media/numbered_files.h"
#include "compute/media/read/input_file.h"

namespace seamline {
namespace media {

std::unique_ptr<Pictures> Pictures::open(const Source& source, const ReadContext& context) {
  if (source.files.empty()) throw Error("a source names no file");
  refuse_address(source);
  if (is_raw(source)) return open_raw(source, context);
  const std::filesystem::path& first = source.files.front();
  if (NumberPattern::parse_input(first) || InputFile(first, InputFile::Look::header).is_still())
    return open_stills(source, context);
  return open_video(source, context);
}

ImageFormat overridden(const ImageFormat& stored, const Source& source) {
  const FormatOverride& given = source.format;
  ImageFormat format = stored;
  if (given.size && *given.size != stored.size) {
    throw read_error(
        source.files.front(),
        fmt::format("its pictures are {}x{}, not {}x{}; only a raw file takes a size", stored.size.width,
                    stored.size.height, given.size->width, given.size->height));
  }
  format.pixels = given.pixels.value_or(stored.pixels);
  if (!can_read_as(stored, format.pixels)) {
    throw read_error(source.files.front(),
                     fmt::format("its {} pictures cannot be read as {}, which has another layout",
                                 describe(stored.pixels).name, describe(format.pixels).name));
  }
  ColourSpec& colour = format.colour;
  colour.matrix = given.matrix.value_or(colour.matrix);
  colour.range = given.range.value_or(colour.range);
  colour.transfer = given.transfer.value_or(colour.transfer);
  colour.primaries = given.primaries.value_or(colour.primaries);
  colour.siting = given.siting.value_or(colour.siting);
  if (describe(format.pixels).model == ColourModel::bayer) {
    colour.development = {given.black_level, given.white_level, given.gains};
    check_development(colour.development, format.pixels);
  }
  return format;
}

SourceInfo overridden(SourceInfo info, const Source& source) {
  info.format = overridden(info.detected, source);
  info.rate = source.format.rate.value_or(info.detected_rate);
  if (info.rate <= 0) throw read_error(source.files.front(), "its frame rate must be above 0");
  info.duration_seconds = info.duration_seconds * (info.detected_rate / info.rate);
  return info;
}

void describe_picture(const AVFrame& frame, SourceInfo& info) {
  info.detected = format_of(frame);
  const ColourModel model = describe(info.detected.pixels).model;
  info.matrix_guessed = model == ColourModel::yuv && frame.colorspace == AVCOL_SPC_UNSPECIFIED;
  info.range_guessed = model != ColourModel::rgb && frame.color_range == AVCOL_RANGE_UNSPECIFIED;
}

std::int64_t nearest_index(Rational time_seconds, std::int64_t count) {
  return std::clamp<std::int64_t>(-(time_seconds * -kDefaultRate).round(), 0, count - 1);
}

}  // namespace media

bool can_read_as(const ImageFormat& stored, PixelFormat pixels) {
  const ImageFormat wanted{stored.size, pixels};
  for (int plane = 0; plane < describe(pixels).plane_count(); ++plane) {
    if (stored.row_bytes(plane) != wanted.row_bytes(plane) || stored.rows(plane) != wanted.rows(plane)) {
      return false;
    }
  }
  return true;
}

SourceInfo probe(const Source& source) {
  const media::ReadContext context;
  return media::overridden(media::Pictures::open(source, context)->info(), source);
}

std::vector<std::filesystem::path> files_of(const Source& source) {
  if (source.has_address()) return {};
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& file : source.files) {
    if (const auto pattern = media::NumberPattern::parse_input(file)) {
      for (auto& [number, path] : pattern->list()) files.push_back(std::move(path));
    } else {
      files.push_back(file);
    }
  }
  return files;
}

}  // namespace seamline
