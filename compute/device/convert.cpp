#include "compute/device/convert.h"

#include <glm/matrix.hpp>

#include "compute/core/error.h"
#include "compute/device/launch.h"
#include "kernels/format/convert.h"

namespace seamline {
namespace {

void find_samples(const ImageView& view, kernels::Samples* samples) {
  const PixelFormatInfo& info = describe(view.format.pixels);
  if (info.bytes == 4 || info.model > ColourModel::yuv) throw Error("{} cannot be converted", info.name);
  for (int i = 0; i < info.component_count; ++i) {
    const Component& component = info.components.at(i);
    const Plane& plane = view.planes.at(component.plane);
    samples[i] = {plane.data + component.offset,
                  plane.stride,
                  component.step,
                  info.bytes,
                  info.shift,
                  i == 0 ? 0 : info.chroma_shift_x,
                  i == 0 ? 0 : info.chroma_shift_y,
                  static_cast<float>(info.full_scale())};
  }
}

kernels::Vec3<float> narrow(const glm::vec3& v) {
  return {v.x, v.y, v.z};
}

}  // namespace

void check_conversion(const ImageFormat& from, const ImageFormat& to) {
  if (!describe(to.pixels).is_output()) throw Error("{} is an input format", describe(to.pixels).name);
  check_development(from.colour.development, from.pixels);
}

void convert(Queue& queue, const Image& from, const Image& to) {
  check_conversion(from.format(), to.format());
  kernels::Convert kernel;
  find_samples(from.view(), kernel.from);
  find_samples(to.view(), kernel.to);
  const Encoding in = encoding_of(from.format().pixels, from.format().colour);
  const Encoding out = encoding_of(to.format().pixels, to.format().colour);
  const glm::dmat3 rows = glm::transpose(out.code_from_rgb * glm::inverse(in.code_from_rgb));
  kernel.matrix = {narrow(rows[0]), narrow(rows[1]), narrow(rows[2])};
  kernel.from_black = narrow(in.black);
  kernel.to_black = narrow(out.black);
  kernel.opaque = kernel.from[0].top;
  launch(queue, kernel, {to.size().width, to.size().height});
}

}  // namespace seamline
