// What a picture's code values mean, and the matrices that follow from it.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "compute/core/pixel_format.h"

namespace seamline {

enum class ColourMatrix { bt601, bt709, bt2020 };
enum class ColourRange { limited, full };
enum class Transfer { sdr, linear, pq, hlg };
enum class Primaries { bt709, bt2020 };
/// Where a subsampled chroma sample lies among the luma samples that it covers.
enum class ChromaSiting { left, centre, top_left };

/// RGB formats ignore the matrix, the range and the siting. Grey formats follow the range.
struct ColourSpec {
  ColourMatrix matrix = ColourMatrix::bt709;
  ColourRange range = ColourRange::limited;
  ChromaSiting siting = ChromaSiting::left;
  Transfer transfer = Transfer::sdr;
  Primaries primaries = Primaries::bt709;
  bool operator==(const ColourSpec&) const = default;
};

/// code = code_from_rgb * rgb + black, for encoded RGB from 0 to 1 and codes of the format's significant
/// bits. Grey is described as YUV, of which it stores the first component.
struct Encoding {
  glm::dmat3 code_from_rgb;
  glm::dvec3 black;
};

[[nodiscard]] Encoding encoding_of(PixelFormat format, const ColourSpec& colour);

/// The position of the first chroma sample, in luma pixels.
[[nodiscard]] glm::dvec2 chroma_origin(PixelFormat format, const ColourSpec& colour);

}  // namespace seamline
