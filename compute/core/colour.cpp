#include "compute/core/colour.h"

#include <glm/matrix.hpp>

#include "compute/core/error.h"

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

glm::dmat3 xyz_from_rgb(Primaries primaries) {
  const auto xyz = [](double x, double y) { return glm::dvec3(x, y, 1 - x - y) / y; };
  glm::dmat3 matrix = primaries == Primaries::bt709
                          ? glm::dmat3(xyz(0.64, 0.33), xyz(0.3, 0.6), xyz(0.15, 0.06))
                          : glm::dmat3(xyz(0.708, 0.292), xyz(0.17, 0.797), xyz(0.131, 0.046));
  const glm::dvec3 shares_of_white = glm::inverse(matrix) * xyz(0.3127, 0.329);
  for (int i = 0; i < 3; ++i) matrix[i] *= shares_of_white[i];
  return matrix;
}

}  // namespace

void check_development(const Development& development, PixelFormat format) {
  constexpr double kMaxGain = 1000;
  const PixelFormatInfo& info = describe(format);
  const double white = development.white.value_or(info.full_scale());
  if (!(development.black >= 0 && development.black + 1 <= white && white <= info.full_scale())) {
    throw Error("black level {} and white level {} do not fit {}; black must lie below white, within 0 to {}",
                development.black, white, info.name, info.full_scale());
  }
  for (const double gain : development.gains) {
    if (!(gain > 0 && gain <= kMaxGain)) {
      throw Error("a Bayer gain is {}; it must be above 0 and at most {}", gain, kMaxGain);
    }
  }
}

Encoding encoding_of(PixelFormat format, const ColourSpec& colour) {
  const PixelFormatInfo& info = describe(format);
  const double top = info.full_scale();
  if (info.model == ColourModel::rgb) return {glm::dmat3(top), glm::dvec3(0)};

  const double unit = info.is_float() ? 0 : 1 << (info.bits - 8);
  const bool full = colour.range == ColourRange::full || info.is_float();
  const double luma_span = full ? top : 219 * unit;
  const double chroma_span = full ? top : 224 * unit;
  const glm::dvec3 y = luma_weights(colour.matrix);
  const glm::dvec3 u = (glm::dvec3(0, 0, 1) - y) / (2 * (1 - y.z));
  const glm::dvec3 v = (glm::dvec3(1, 0, 0) - y) / (2 * (1 - y.x));
  return {glm::transpose(glm::dmat3(y * luma_span, u * chroma_span, v * chroma_span)),
          {full ? 0 : 16 * unit, 128 * unit, 128 * unit}};
}

glm::dmat3 gamut_matrix(Primaries from, Primaries to) {
  return glm::inverse(xyz_from_rgb(to)) * xyz_from_rgb(from);
}

glm::dvec2 chroma_origin(PixelFormat format, const ColourSpec& colour) {
  const PixelFormatInfo& info = describe(format);
  const glm::dvec2 centre(((1 << info.chroma_shift_x) - 1) / 2.0, ((1 << info.chroma_shift_y) - 1) / 2.0);
  return {colour.siting == ChromaSiting::centre ? centre.x : 0,
          colour.siting == ChromaSiting::top_left ? 0 : centre.y};
}

}  // namespace seamline
