// Turns two format descriptions into a kernel's parameters. Ranges, matrices, bit depths and the order of
// components all fold into affine maps here, in double precision.
#include "compute/device/convert.h"

#include <cassert>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "compute/core/error.h"
#include "compute/device/cpu/rearrange.h"
#include "compute/device/launch.h"
#include "kernels/format/convert.h"
#include "kernels/format/develop.h"

namespace seamline {
namespace {

using kernels::Layout;

bool holds_depth(PixelFormat format) {
  return describe(format).model == ColourModel::depth || format == PixelFormat::grayf32;
}

bool is_depth(const ImageFormat& format) {
  return describe(format.pixels).model == ColourModel::depth;
}

Layout layout_of(const PixelFormatInfo& info) {
  if (info.format == PixelFormat::rgb210) return Layout::rgb210;
  const int step = info.components[0].step / info.bytes;
  if (info.chroma_shift_x == 0)
    return step == 1 ? Layout::planes : step == 3 ? Layout::packed3 : Layout::packed4;
  if (step == 2) return info.components[0].offset == 0 ? Layout::yuyv : Layout::uyvy;
  return info.plane_count() == 2 ? Layout::chroma_pairs : Layout::chroma_planes;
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

/// From what the picture reader yields to encoded RGB.
glm::dmat4 signal_from_stored(const ImageFormat& format) {
  const PixelFormatInfo& info = describe(format.pixels);
  glm::dmat4 codes = codes_from_signal(format);
  if (info.model == ColourModel::grey) codes[3].y = codes[3].z = 0;
  return glm::scale(glm::inverse(codes), glm::dvec3(1.0 / (1 << info.shift)));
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

bool changes_light(const ImageFormat& from, const ImageFormat& to) {
  return !is_depth(from) &&
         (from.colour.transfer != to.colour.transfer || from.colour.primaries != to.colour.primaries);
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

template <class Kernel>
void run(Queue& queue, Kernel kernel, Size size) {
  kernel.width = size.width;
  kernel.height = size.height;
  launch(queue, kernel, {(size.width + 1) / 2, (size.height + 1) / 2});
}

/// Every stage of a conversion, for pixels that the reader yields in the given terms.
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

void develop(Queue& queue, const ImageView& from, const ImageView& to) {
  const PixelFormatInfo& info = describe(from.format.pixels);
  const Development& development = from.format.colour.development;
  kernels::Demosaic demosaic{.upside_down = info.red_x != info.red_y,
                             .black = static_cast<float>(development.black)};
  const double span = development.white.value_or(info.full_scale()) - development.black;
  glm::dmat4 order(0);
  order[3][3] = 1;
  for (int channel = 0; channel < 3; ++channel) {
    const int component = info.red_x == 0 ? channel : 2 - channel;
    order[channel][component] = 1;
    demosaic.scales[channel] = static_cast<float>(development.gains.at(component) / span);
  }
  kernels::Develop kernel = stages_of(from, order, to);
  kernel.source = kernels::Develop::Source::mosaic;
  kernel.demosaic = demosaic;
  kernel.reach += kernels::Demosaic::kReach;
  run(queue, kernel, to.format.size);
}

void show_depth(Queue& queue, const ImageView& from, const ImageView& to) {
  kernels::Develop kernel = stages_of(from, glm::dmat4(1), to);
  kernel.source = kernels::Develop::Source::depth;
  run(queue, kernel, to.format.size);
}

/// True if a row ends with a sample past its last pixel, which should repeat that pixel.
bool overhangs(const ImageFormat& format) {
  return format.size.width % 2 == 1 && layout_of(describe(format.pixels)) >= Layout::uyvy;
}

/// Where each of the target's components can be copied from, if none needs arithmetic.
std::optional<std::array<cpu::Origin, 4>> origins_of(const ImageFormat& from, const ImageFormat& to) {
  const PixelFormatInfo& source = describe(from.pixels);
  const PixelFormatInfo& target = describe(to.pixels);
  if (source.bytes != target.bytes || source.bits != target.bits || source.shift != target.shift) return {};
  if (overhangs(to)) return {};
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
      const float factor = row[channel_of(source, j)] * static_cast<float>(1 << source.shift);
      if (factor == 0) continue;
      if (factor != 1 || row[3] != 0) return {};
      origins.at(i).component = j;
    }
  }
  return origins;
}

/// True if each channel is only scaled and offset.
bool keeps_channels_apart(const kernels::Affine& map) {
  for (int row = 0; row < 3; ++row) {
    if (map.rows[row][(row + 1) % 3] != 0 || map.rows[row][(row + 2) % 3] != 0) return false;
  }
  return true;
}

kernels::Repack repack_of(const kernels::Develop& stages, float chroma_factor) {
  const auto& rows = stages.write.codes_from_pixels.rows;
  return {.from = stages.read.picture,
          .to = stages.write.picture,
          .down = stages.read.down,
          .luma = {rows[0][0], rows[0][3]},
          .chroma = {chroma_factor, rows[1][3]}};
}

kernels::Decode decode_of(const kernels::Develop& stages) {
  const auto& rows = stages.write.codes_from_pixels.rows;
  const int first = rows[0][1] == 0 ? 2 : 1, last = 3 - first;
  // In the terms of kernels::Byte.
  const float mid_grey = stages.write.codes_from_pixels.channel<float>(0, {128, 128, 128}) / 512;
  const auto factor = [&](int row, int column) { return rows[row][column] / 4; };
  kernels::Picture from = stages.read.picture;
  std::swap(from.planes[1], from.planes[first]);
  std::swap(from.strides[1], from.strides[first]);
  return {{.reach = stages.reach},
          from,
          stages.write.picture,
          stages.read.across,
          stages.read.down,
          first == 2,
          {factor(0, 0), mid_grey},
          {factor(0, first), factor(2, last)},
          {factor(1, first), factor(1, last)}};
}

/// Takes the quickest kernel that has all the stages needed.
void convert_picture(Queue& queue, const ImageView& from, ImageView to) {
  const bool same_light = !changes_light(from.format, to.format);
  const bool luma_alone = same_light && describe(from.format.pixels).model == ColourModel::yuv &&
                          describe(to.format.pixels).model == ColourModel::grey;
  if (luma_alone) to.format.colour.matrix = from.format.colour.matrix;
  if (const auto origins = same_light ? origins_of(from.format, to.format) : std::nullopt) {
    if (queue.backend() != Backend::cuda) return cpu::rearrange(from, to, *origins);
    if (from.format.pixels == to.format.pixels) return queue.copy(from, to);
  }

  kernels::Develop stages = stages_of(from, signal_from_stored(from.format), to);
  const Size size = to.format.size;
  kernels::Picture& source = stages.read.picture;
  const kernels::Picture& target = stages.write.picture;
  const kernels::Affine& map = stages.write.codes_from_pixels;
  const bool halves_odd_width = size.width % 2 == 1 && target.subsampled() && !source.subsampled();
  if (!same_light || stages.write.down.looks_back || halves_odd_width || overhangs(to.format))
    return run(queue, stages, size);
  if (target.subsampled() && source.channels == 1 && source.sample_bytes < 4) {
    // Grey stands in for its own chroma, which a factor of zero then makes neutral.
    source = {.planes = {source.planes[0], source.planes[0], source.planes[0]},
              .strides = {source.strides[0]},
              .layout = Layout::chroma_planes,
              .sample_bytes = source.sample_bytes,
              .chroma_shift_y = 1};
    return run(queue, repack_of(stages, 0), size);
  }
  if (source.subsampled() && target.subsampled() && stages.reach == 0 && keeps_channels_apart(map)) {
    return run(queue, repack_of(stages, map.rows[1][1]), size);
  }
  const bool luma_plane = source.layout == Layout::chroma_planes || source.layout == Layout::chroma_pairs;
  const bool packed_rgb = target.layout == Layout::packed3 || target.layout == Layout::packed4;
  if (luma_plane && packed_rgb && source.sample_bytes == 1 && target.sample_bytes == 1) {
    return run(queue, decode_of(stages), size);
  }
  if (luma_alone && source.layout < Layout::uyvy) {
    source.layout = Layout::planes;
    source.channels = 1;
    stages.reach = 0;
  }
  run(queue, kernels::Convert{{.reach = stages.reach}, stages.read, stages.write}, size);
}

}  // namespace

void check_conversion(const ImageFormat& from, const ImageFormat& to) {
  const PixelFormatInfo& source = describe(from.pixels);
  const PixelFormatInfo& target = describe(to.pixels);
  if (!target.is_output())
    throw Error("{} can be read but not written; choose an RGB or YUV format", target.name);
  if (is_depth(to) && !holds_depth(from.pixels)) {
    throw Error(
        "{} is a picture and cannot become {}; if it holds depth, give its format as depth-m, depth-mm or "
        "depth-yuv420",
        source.name, target.name);
  }
  if (source.model == ColourModel::bayer) check_development(from.colour.development, from.pixels);
}

void convert(Queue& queue, const Image& from, const Image& to) {
  assert(from.size() == to.size());
  check_conversion(from.format(), to.format());
  if ((is_depth(from.format()) || is_depth(to.format())) && holds_depth(to.format().pixels)) {
    if (carrier_of(from.format().pixels) == carrier_of(to.format().pixels)) {
      queue.copy(from.view(), {from.format(), to.view().planes});
    } else {
      run(queue, kernels::ConvertDepth{.from = picture_of(from.view()), .to = picture_of(to.view())},
          to.size());
    }
  } else if (is_depth(from.format())) {
    show_depth(queue, from.view(), to.view());
  } else if (describe(from.format().pixels).model == ColourModel::bayer) {
    develop(queue, from.view(), to.view());
  } else {
    convert_picture(queue, from.view(), to.view());
  }
}

}  // namespace seamline
