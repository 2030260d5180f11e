#include "compute/core/colour.h"

#include <glm/matrix.hpp>

namespace seamline {
namespace {

glm::dvec3 luma_weights(ColourMatrix matrix) {
  switch (matrix) {
    case ColourMatrix::bt601: return {0.299, 0.587, 0.114};
    case ColourMatrix::bt2020: return {0.2627, 0.678, 0.0593};
    case ColourMatrix::bt709: break;
  }
  return {0.2126, 0.7152, 0.0722};
}

}  // namespace

Encoding encoding_of(PixelFormat format, const ColourSpec& colour) {
  const PixelFormatInfo& info = describe(format);
  const double top = (1 << info.bits) - 1;
  if (info.model == ColourModel::rgb) return {glm::dmat3(top), glm::dvec3(0)};

  const double unit = 1 << (info.bits - 8);
  const bool full = colour.range == ColourRange::full;
  const double luma_span = full ? top : 219 * unit;
  const double chroma_span = full ? top : 224 * unit;
  const glm::dvec3 y = luma_weights(colour.matrix);
  const glm::dvec3 u = (glm::dvec3(0, 0, 1) - y) / (2 * (1 - y.z));
  const glm::dvec3 v = (glm::dvec3(1, 0, 0) - y) / (2 * (1 - y.x));
  return {glm::transpose(glm::dmat3(y * luma_span, u * chroma_span, v * chroma_span)),
          {full ? 0 : 16 * unit, 128 * unit, 128 * unit}};
}

glm::dvec2 chroma_origin(PixelFormat format, const ColourSpec& colour) {
  const PixelFormatInfo& info = describe(format);
  const glm::dvec2 centre(((1 << info.chroma_shift_x) - 1) / 2.0, ((1 << info.chroma_shift_y) - 1) / 2.0);
  return {colour.siting == ChromaSiting::centre ? centre.x : 0,
          colour.siting == ChromaSiting::top_left ? 0 : centre.y};
}

}  // namespace seamline
