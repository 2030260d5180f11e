// Pictures in the host's memory, a sample at a time.
#pragma once

#include <functional>
#include <vector>

#include "compute/device/image.h"

namespace seamline::test {

/// The formats of these models, in the table's order.
std::vector<PixelFormat> formats_of(std::initializer_list<ColourModel> models);
/// Grey, RGB and YUV.
std::vector<PixelFormat> picture_formats();
std::string name_of(PixelFormat format);

/// A component's code at a place in its own grid. RGB210's coverage is 0 or 255.
double code_at(const Image& image, int component, int x, int y);

using Codes = std::function<double(int component, int x, int y)>;
/// Rounds and clamps the codes unless they are floats. The picture is borrowed, as a decoder's is: its rows
/// start at odd places, with `padding` samples of junk between them.
Image make_picture(const ImageFormat& format, const Codes& codes, int padding = 3);
/// Every code is as likely as any other.
Image noise(const ImageFormat& format, unsigned seed, int padding = 3);

/// Runs convert() on the device, over a target full of junk, and brings the result to the host.
Image converted(const std::shared_ptr<Device>& device, const Image& from, PixelFormat pixels,
                const ColourSpec& colour = {});

/// Describes the first code that is further than `tolerance` from the expected one; empty if none is.
/// `border` samples are left out on every side.
std::string mismatch(const Image& image, const Codes& expected, double tolerance, int border = 0);
/// The codes of a picture, which is kept alive.
Codes codes_of(const Image& image);

}  // namespace seamline::test

#define VERIFY_MATCH(what, ...)                                      \
  do {                                                               \
    const std::string fault = seamline::test::mismatch(__VA_ARGS__); \
    QVERIFY2(fault.empty(), ((what) + (": " + fault)).c_str());      \
  } while (false)
