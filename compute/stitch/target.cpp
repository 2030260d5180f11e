#include "compute/stitch/target.h"

#include <algorithm>
#include <optional>

namespace seamline {
namespace {

using kernels::TargetLayout;

std::optional<TargetLayout> layout_of(const PixelFormatInfo& info) {
  const bool colour = info.model == ColourModel::rgb || info.model == ColourModel::yuv;
  if (!colour || info.bytes > 2 || info.chroma_shift_x != info.chroma_shift_y) return std::nullopt;
  if (info.components[1].step == info.bytes) return TargetLayout::planar;
  if (info.plane_count() == 2) return TargetLayout::semi_planar;
  if (info.has_alpha() && info.components[0].step == 4 * info.bytes) return TargetLayout::packed;
  return std::nullopt;
}

}  // namespace

bool is_subsampled(PixelFormat format) {
  return describe(format).chroma_shift_y > 0;
}

ImageFormat stitched_format(const ImageFormat& wanted, const ColourSpec& blended) {
  const PixelFormatInfo& info = describe(wanted.pixels);
  ImageFormat format = wanted;
  format.colour.transfer = blended.transfer;
  format.colour.primaries = blended.primaries;
  const bool regraded = format != wanted;
  if (!regraded && layout_of(info)) return format;
  if (info.model != ColourModel::rgb) {
    format.pixels = PixelFormat::yuv444p16;
  } else {
    format.pixels = info.bytes == 1 && !regraded ? PixelFormat::rgba : PixelFormat::rgba64;
  }
  return format;
}

std::array<int, 3> stored_order(PixelFormat format) {
  const PixelFormatInfo& info = describe(format);
  std::array order{0, 1, 2};
  if (info.component_count >= 3) {
    std::ranges::sort(
        order, {}, [&](int component) { return std::pair(info.components.at(component).offset, component); });
  }
  return order;
}

kernels::Target target_of(const ImageView& image) {
  const PixelFormatInfo& info = describe(image.format.pixels);
  const Encoding encoding = encoding_of(image.format.pixels, image.format.colour);
  const std::array order = stored_order(image.format.pixels);
  const auto top = static_cast<float>(info.full_scale());
  kernels::Target target{.layout = layout_of(info).value(), .sample_bytes = info.bytes};
  for (int i = 0; i < 3; ++i) {
    const Plane& plane = image.planes.at(info.components.at(order.at(i)).plane);
    target.black[i] = static_cast<float>(encoding.black[order.at(i)]) / top;
    target.canvases[i] = {
        .data = plane.data, .stride = static_cast<int>(plane.stride), .top = top, .shift = info.shift};
  }
  return target;
}

kernels::Target target_of(const CubeSurfaces& cube) {
  kernels::Target target = target_of(ImageView{{.pixels = cube.pixels}});
  target.canvases[0].face_size = cube.face_size;
  std::ranges::copy(cube.faces, target.canvases[0].faces);
  return target;
}

}  // namespace seamline
