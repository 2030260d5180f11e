// What a conversion should give, worked out a sample at a time from the equations of ITU-T H.273.
#pragma once

#include "tests/device/pictures.h"

namespace seamline::test {

/// The unrounded codes of `from` in another grey, RGB or YUV format with the same transfer and primaries.
Codes exact_conversion(const Image& from, const ImageFormat& to);

/// How far a code may lie from the exact one: half a step, and the error of single precision.
double rounding_error(PixelFormat format);

}  // namespace seamline::test
