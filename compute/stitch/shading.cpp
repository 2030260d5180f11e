#include "compute/stitch/shading.h"

#include <algorithm>
#include <glm/exponential.hpp>
#include <glm/gtx/matrix_operation.hpp>
#include <glm/matrix.hpp>

#include "compute/core/to_glm.h"
#include "compute/stitch/target.h"

namespace seamline {
namespace {

double codes_per_sample(const PixelFormatInfo& info) {
  return std::ldexp((1 << 8 * info.bytes) - 1, -info.shift);
}

/// Grey stores only the first of its encoding's components.
glm::dmat3 rgb_per_code(const Encoding& encoding, const PixelFormatInfo& info) {
  glm::dmat3 matrix = glm::inverse(encoding.code_from_rgb);
  if (info.component_count == 1) matrix[1] = matrix[2] = glm::dvec3(0);
  return matrix;
}

kernels::Tone tone_of(const ImageFormat& source, const glm::dvec3& gains, const std::uint32_t* curves) {
  const PixelFormatInfo& info = describe(source.pixels);
  const Encoding encoding = encoding_of(source.pixels, source.colour);
  const glm::dmat3 per_code = rgb_per_code(encoding, info);
  const std::array order = stored_order(source.pixels);
  kernels::Tone tone{.curves = curves};
  for (int c = 0; c < 3; ++c) {
    for (int i = 0; i < 3; ++i) {
      tone.to_rgb[c][i] = static_cast<float>(per_code[order.at(i)][c] * codes_per_sample(info));
      tone.from_rgb[i][c] =
          static_cast<float>(encoding.code_from_rgb[c][order.at(i)] / codes_per_sample(info));
    }
    tone.to_rgb[c][3] = static_cast<float>((per_code * -encoding.black)[c]);
    tone.gains[c] = static_cast<float>(gains[c]);
  }
  const glm::dvec3 highlight =
      encoding.black + encoding.code_from_rgb * glm::dvec3(kernels::Tone::kHighlight);
  tone.least_highlight = static_cast<float>(highlight[order[0]] / codes_per_sample(info));
  return tone;
}

}  // namespace

ColourSpec blended_colour(std::span<const Image> frames, const ColourSpec& target) {
  std::optional<ColourSpec> common;
  bool unbounded = false;
  for (const Image& frame : frames) {
    if (!frame) continue;
    ColourSpec own = target;
    // Linear light is encoded first: blending it in 16 bits would band the shadows.
    if (frame.format().colour.transfer != Transfer::linear) {
      own.transfer = frame.format().colour.transfer;
      own.primaries = frame.format().colour.primaries;
    }
    common = !common || own == common ? own : target;
    unbounded |= describe(frame.format().pixels).is_float();
  }
  ColourSpec blended = common.value_or(target);
  // Float footage keeps its highlights on the way to a float output.
  if (unbounded && blended.transfer == Transfer::linear) blended.transfer = Transfer::pq;
  return blended;
}

double gamma_of(const Correction& correction, Transfer transfer) {
  // The power that PQ follows around reference white. HLG is close to SDR below it.
  constexpr double kPqGamma = 5.5;
  return transfer == Transfer::linear ? 1 : transfer == Transfer::pq ? kPqGamma : correction.gamma;
}

kernels::Shading shading_of(const Correction& correction, Rational time, const ImageFormat& source,
                            const ImageFormat& target, const std::uint32_t* curves, bool keeps_white) {
  const PixelFormatInfo& info = describe(source.pixels);
  const Encoding from = encoding_of(source.pixels, source.colour);
  const Encoding to = encoding_of(target.pixels, target.colour);
  const Vector light = gains_of(correction, time);
  const glm::dvec3 gains =
      glm::pow(to_glm(light), glm::dvec3(1 / gamma_of(correction, target.colour.transfer)));
  const glm::dmat3 per_code = to.code_from_rgb * glm::diagonal3x3(gains) * rgb_per_code(from, info) /
                              static_cast<double>(describe(target.pixels).full_scale());
  const glm::dvec3 offset = per_code * -from.black;

  kernels::Shading shading{.grey = info.component_count == 1,
                           .vignetted = correction.vignetting != Correction{}.vignetting};
  const std::array rows = stored_order(target.pixels);
  const std::array columns = stored_order(source.pixels);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      const double term = per_code[columns.at(column)][rows.at(row)] * codes_per_sample(info);
      shading.matrix[row][column] = static_cast<float>(term);
      if ((row == 0) != (column == 0) && std::abs(term) > 1e-7) shading.mixes = 1;
    }
    shading.matrix[row][3] = static_cast<float>(offset[rows.at(row)]);
  }

  // An RGB target clips as it stores.
  const bool overflows = describe(target.pixels).model == ColourModel::yuv &&
                         (shading.vignetted || std::max({gains.r, gains.g, gains.b}) > 1);
  if (target.colour.transfer != Transfer::sdr) curves = nullptr;
  const bool plain = gains == glm::dvec3(1) && !shading.vignetted;
  // The user's trim darkens highlights too.
  const double white = std::min(std::exp2(correction.trim.exposure_stops.at(time) / correction.gamma), 1.0);
  const bool greys = keeps_white && target.colour.transfer == Transfer::sdr &&
                     std::min({gains.r, gains.g, gains.b}) < 0.99 * white;
  shading.toned = !plain && (overflows || curves != nullptr || greys);
  if (!shading.toned) return shading;
  shading.tone = tone_of(source, gains, curves);
  shading.tone.clips = overflows;
  shading.tone.white = greys ? static_cast<float>(white) : 0;
  return shading;
}

}  // namespace seamline
