// What a picture's code values mean, and the matrices that follow from it.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>

#include "compute/core/pixel_format.h"

namespace seamline {

enum class ColourMatrix { bt601, bt709, bt2020 };
enum class ColourRange { limited, full };
enum class Transfer { sdr, linear, pq, hlg };
enum class Primaries { bt709, bt2020 };
/// Where a subsampled chroma sample lies among the luma samples that it covers.
enum class ChromaSiting { left, centre, top_left };

/// How a Bayer mosaic's codes become RGB: (code - black) / (white - black) * gain, clipped to 0..1.
struct Development {
  double black = 0;
  std::optional<double> white;           ///< Full scale if absent.
  std::array<double, 3> gains{1, 1, 1};  ///< Red, green and blue.
  bool operator==(const Development&) const = default;
};

/// Throws Error unless black lies below white, both within the format's codes, and the gains are positive.
void check_development(const Development& development, PixelFormat format);

/// RGB, Bayer and float formats ignore the matrix, the range and the siting; integer grey follows the
/// range. Depth ignores everything. In linear light 1 is SDR white, which is HDR's reference white.
struct ColourSpec {
  ColourMatrix matrix = ColourMatrix::bt709;
  ColourRange range = ColourRange::limited;
  ChromaSiting siting = ChromaSiting::left;
  Transfer transfer = Transfer::sdr;
  Primaries primaries = Primaries::bt709;
  Development development;  ///< For Bayer formats only.
  bool operator==(const ColourSpec&) const = default;
};

/// code = code_from_rgb * rgb + black, for encoded RGB from 0 to 1 and codes of the format's significant
/// bits. Grey is described as YUV, of which it stores the first component. Not for Bayer or depth.
struct Encoding {
  glm::dmat3 code_from_rgb;
  glm::dvec3 black;
};

[[nodiscard]] Encoding encoding_of(PixelFormat format, const ColourSpec& colour);

/// Takes linear RGB from one set of primaries to another.
[[nodiscard]] glm::dmat3 gamut_matrix(Primaries from, Primaries to);

/// The position of the first chroma sample, in luma pixels.
[[nodiscard]] glm::dvec2 chroma_origin(PixelFormat format, const ColourSpec& colour);

}  // namespace seamline
