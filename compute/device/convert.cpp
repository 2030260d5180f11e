// Chooses the kernel for a conversion.
#include "compute/device/convert.h"

#include <cassert>

#include "compute/core/error.h"
#include "compute/device/launch.h"
#include "compute/device/stages.h"
#include "kernels/format/convert.h"

namespace seamline {
namespace {

using kernels::Layout;

bool holds_depth(PixelFormat format) {
  return describe(format).model == ColourModel::depth || format == PixelFormat::grayf32;
}

template <class Kernel>
void run(Queue& queue, Kernel kernel, Size size) {
  kernel.width = size.width;
  kernel.height = size.height;
  launch(queue, kernel, {(size.width + 1) / 2, (size.height + 1) / 2});
}

void develop(Queue& queue, const ImageView& from, const ImageView& to) {
  const PixelFormatInfo& info = describe(from.format.pixels);
  const Development& development = from.format.colour.development;
  kernels::Demosaic demosaic{.upside_down = info.red_x != info.red_y,
                             .linear = from.format.colour.transfer == Transfer::linear,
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

/// True if each channel is only scaled and offset.
bool keeps_channels_apart(const kernels::Affine& map) {
  for (int row = 0; row < 3; ++row) {
    if (map.rows[row][(row + 1) % 3] != 0 || map.rows[row][(row + 2) % 3] != 0) return false;
  }
  return true;
}

template <class Map>
kernels::Convert<Map> convert_of(const kernels::Develop& stages) {
  const auto& [picture, map, alpha_scale, across, down] = stages.write;
  return {{.reach = stages.reach}, stages.read, {picture, {map}, alpha_scale, across, down}};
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
  if (const auto origins = origins_of(from.format, to.format)) {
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
  if (keeps_channels_apart(map)) return run(queue, convert_of<kernels::Scaling>(stages), size);
  run(queue, convert_of<kernels::Affine>(stages), size);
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
