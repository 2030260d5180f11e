#include "compute/device/stages.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

namespace seamline {
namespace {

using kernels::Layout;

Layout layout_of(const PixelFormatInfo& info) {
  if (info.format == PixelFormat::rgb210) return Layout::rgb210;
  const int step = info.components[0].step / info.bytes;
  if (info.chroma_shift_x == 0)
    return step == 1 ? Layout::planes : step == 3 ? Layout::packed3 : Layout::packed4;
  if (step == 2) return info.components[0].offset == 0 ? Layout::yuyv : Layout::uyvy;
  return info.plane_count() == 2 ? Layout::chroma_pairs : Layout::chroma_planes;
}

/// The number that the kernels give to a component.
int channel_of(const PixelFormatInfo& info, int component) {
  const int place = info.components.at(component).offset / info.bytes;
  switch (layout_of(info)) {
    case Layout::packed3:
    case Layout::packed4: return place;
    case Layout::chroma_pairs: return component == 0 ? 0 : 1 + place;
    default: return component;
  }
}

/// From encoded RGB to the codes of each channel.
glm::dmat4 codes_from_signal(const ImageFormat& format) {
  const Encoding encoding = encoding_of(format.pixels, format.colour);
  glm::dmat4 order(0);
  for (int i = 0; i < 3; ++i) order[i][channel_of(describe(format.pixels), i)] = 1;
  order[3][3] = 1;
  return order * glm::translate(glm::dmat4(1), encoding.black) * glm::dmat4(encoding.code_from_rgb);
}

kernels::Affine narrowed(const glm::dmat4& map) {
  // What should cancel must be zero exactly, or a large float would leak into the other channels.
  constexpr double kNoise = 1e-10;
  kernels::Affine affine;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      const double value = map[column][row];
      affine.rows[row][column] = std::abs(value) < kNoise ? 0 : static_cast<float>(value);
    }
  }
  return affine;
}

/// Adds a little to whole codes, so that halves round up on every back end.
kernels::Affine rounding_up(const glm::dmat4& codes, const ImageFormat& to) {
  const double nudge = describe(to.pixels).is_float() ? 0 : 1.0 / 4096;
  return narrowed(glm::translate(glm::dmat4(1), glm::dvec3(nudge)) * codes);
}

kernels::Relight relight_of(const ColourSpec& from, const ColourSpec& to,
                            const glm::dmat4& signal_from_pixels) {
  const bool hdr = from.transfer == Transfer::pq || from.transfer == Transfer::hlg;
  return {.wanted = true,
          .tone_map = hdr && to.transfer == Transfer::sdr,
          .from = static_cast<kernels::Curve>(from.transfer),
          .to = static_cast<kernels::Curve>(to.transfer),
          .signal_from_pixels = narrowed(signal_from_pixels),
          .gamut = narrowed(glm::dmat4(gamut_matrix(from.primaries, to.primaries)))};
}

/// How chroma gets from one picture's grid to the other's, along one axis.
struct Resampling {
  kernels::ChromaShares up;
  kernels::ChromaWeights down;
  bool moves = false;  ///< False if both have it at the same places.
};

Resampling resampling_of(const ImageFormat& from, const ImageFormat& to, int axis) {
  const auto halved = [&](const ImageFormat& format) {
    const PixelFormatInfo& info = describe(format.pixels);
    return (axis == 0 ? info.chroma_shift_x : info.chroma_shift_y) == 1;
  };
  const auto from_origin = static_cast<float>(chroma_origin(from.pixels, from.colour)[axis]);
  const auto to_origin = static_cast<float>(chroma_origin(to.pixels, to.colour)[axis]);
  if (halved(from) && halved(to)) {
    // Going up and down again would blur. The mean of these two is one interpolation at the new place.
    const float distance = to_origin - from_origin;
    return {.up = {std::max(-distance, 0.0F), std::max(distance, 0.0F)}, .moves = distance != 0};
  }
  if (halved(from)) return {.up = {from_origin / 2, (1 - from_origin) / 2}, .moves = true};
  if (halved(to) && to_origin == 0) return {.down = {0.25F, 0.5F, 0.25F}, .moves = true};
  return {.moves = halved(to)};
}

}  // namespace

bool is_depth(const ImageFormat& format) {
  return describe(format.pixels).model == ColourModel::depth;
}

bool changes_light(const ImageFormat& from, const ImageFormat& to) {
  return !is_depth(from) &&
         (from.colour.transfer != to.colour.transfer || from.colour.primaries != to.colour.primaries);
}

bool overhangs(const ImageFormat& format) {
  return format.size.width % 2 == 1 && layout_of(describe(format.pixels)) >= Layout::uyvy;
}

kernels::Picture picture_of(const ImageView& view) {
  const PixelFormatInfo& info = describe(view.format.pixels);
  kernels::Picture picture{.layout = layout_of(info),
                           .channels = info.component_count,
                           .sample_bytes = info.bytes,
                           .chroma_shift_y = info.chroma_shift_y,
                           .codes = {static_cast<float>(info.full_scale()), info.shift}};
  for (int i = 0; i < info.component_count; ++i) {
    const Plane& plane = view.planes.at(info.components.at(i).plane);
    picture.planes[i] = plane.data;
    picture.strides[i] = static_cast<int>(plane.stride);
  }
  return picture;
}

glm::dmat4 signal_from_stored(const ImageFormat& format) {
  const PixelFormatInfo& info = describe(format.pixels);
  glm::dmat4 codes = codes_from_signal(format);
  if (info.model == ColourModel::grey) codes[3].y = codes[3].z = 0;
  return glm::scale(glm::inverse(codes), glm::dvec3(1.0 / (1 << info.shift)));
}

kernels::Develop stages_of(const ImageView& from, const glm::dmat4& signal_from_pixels, const ImageView& to) {
  // Whole codes must stay within 32 bits on their way.
  const float limit = describe(to.format.pixels).is_float() ? 1e30F : 4096;
  const ImageFormat source =
      is_depth(from.format) ? ImageFormat{.pixels = PixelFormat::depth_m} : from.format;
  const Resampling across = resampling_of(source, to.format, 0);
  const Resampling down = resampling_of(source, to.format, 1);
  kernels::Develop kernel{.read = {picture_of(from), across.up, down.up, limit},
                          .write = {.picture = picture_of(to), .across = across.down, .down = down.down}};
  kernel.reach = across.up.before + across.up.after + across.down.before > 0 ? 1 : 0;
  glm::dmat4 codes = codes_from_signal(to.format);
  if (changes_light(from.format, to.format)) {
    kernel.relight = relight_of(from.format.colour, to.format.colour, signal_from_pixels);
  } else {
    codes *= signal_from_pixels;
  }
  kernel.write.codes_from_pixels = rounding_up(codes, to.format);
  if (describe(from.format.pixels).has_alpha() && describe(to.format.pixels).has_alpha()) {
    kernel.write.alpha_scale = kernel.write.picture.codes.top / kernel.read.picture.codes.top;
  }
  return kernel;
}

std::optional<std::array<cpu::Origin, 4>> origins_of(const ImageFormat& from, const ImageFormat& to) {
  const PixelFormatInfo& source = describe(from.pixels);
  const PixelFormatInfo& target = describe(to.pixels);
  const bool deepens =
      source.model == ColourModel::yuv && target.model == source.model && source.bits <= target.bits;
  if (source.bytes != target.bytes || (source.bits != target.bits && !deepens)) return {};
  const int shift = target.bits + target.shift - source.bits - source.shift;
  if (shift < 0 || (shift > 0 && !deepens)) return {};
  if (changes_light(from, to) || overhangs(to)) return {};
  const Resampling across = resampling_of(from, to, 0), down = resampling_of(from, to, 1);
  const bool takes_mean =
      target.bytes == 1 && target.chroma_shift_y > source.chroma_shift_y && down.down.before == 0;
  const bool has_chroma = source.model != ColourModel::grey && target.model != ColourModel::grey;
  if (has_chroma && (across.moves || (down.moves && !takes_mean))) return {};

  const kernels::Affine map = narrowed(codes_from_signal(to) * signal_from_stored(from));
  std::array<cpu::Origin, 4> origins;
  origins[3] = {source.has_alpha() ? 3 : -1, static_cast<double>(target.full_scale())};
  for (int i = 0; i < std::min(target.component_count, 3); ++i) {
    const float* row = map.rows[channel_of(target, i)];
    origins.at(i).code = row[3];
    for (int j = 0; j < std::min(source.component_count, 3); ++j) {
      const float factor = row[channel_of(source, j)] * static_cast<float>(1 << target.shift);
      if (factor == 0) continue;
      if (factor != static_cast<float>(1 << shift) || row[3] != 0) return {};
      origins.at(i) = {.component = j, .shift = shift};
    }
  }
  return origins;
}

}  // namespace seamline
