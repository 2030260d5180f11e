#include "tests/device/exact_conversion.h"

#include <algorithm>
#include <cmath>

namespace seamline::test {
namespace {

using Triple = std::array<double, 3>;

Triple luma_weights(ColourMatrix matrix) {
  const double red = matrix == ColourMatrix::bt601 ? 0.299 : matrix == ColourMatrix::bt709 ? 0.2126 : 0.2627;
  const double blue = matrix == ColourMatrix::bt601 ? 0.114 : matrix == ColourMatrix::bt709 ? 0.0722 : 0.0593;
  return {red, 1 - red - blue, blue};
}

/// code = signal * span + zero.
struct Scale {
  double span, zero;
};

Scale scale_of(const ImageFormat& format, int component) {
  const PixelFormatInfo& info = describe(format.pixels);
  const double top = info.full_scale();
  if (info.model == ColourModel::rgb || info.is_float()) return {top, 0};
  const double step = (top + 1) / 256, zero = component == 0 ? 0 : 128 * step;
  if (format.colour.range == ColourRange::full) return {top, zero};
  return component == 0 ? Scale{219 * step, 16 * step} : Scale{224 * step, zero};
}

/// Along one axis, chroma sample i lies at pixel i * pitch + origin.
struct Grid {
  int pitch = 1;
  double origin = 0;
};

Grid grid_of(const ImageFormat& format, int component, bool down) {
  const PixelFormatInfo& info = describe(format.pixels);
  if (component == 0 || (down ? info.chroma_shift_y : info.chroma_shift_x) == 0) return {};
  const ChromaSiting siting = format.colour.siting;
  return {2, (down ? siting != ChromaSiting::top_left : siting == ChromaSiting::centre) ? 0.5 : 0};
}

struct Taps {
  int first;
  Triple weights;

  /// A filter of three taps is mirrored at the start. Otherwise the nearest sample stands in.
  [[nodiscard]] int place(int tap, int length) const {
    return std::clamp(weights[2] > 0 ? std::abs(first + tap) : first + tap, 0, length - 1);
  }
};

/// Linear interpolation, or for fewer samples the mean over two pixels' width.
Taps taps_for(int index, Grid from, Grid to) {
  const double place = (index * to.pitch + to.origin - from.origin) / from.pitch;
  const double before = std::floor(place), share = place - before;
  if (to.pitch > from.pitch && share == 0) return {static_cast<int>(before) - 1, {0.25, 0.5, 0.25}};
  return {static_cast<int>(before), {1 - share, share, 0}};
}

/// A component of `from`, where `to` has a sample of its component `sampled`.
double signal_at(const Image& from, int component, const ImageFormat& to, int sampled, int x, int y) {
  const ImageFormat& format = from.format();
  const PixelFormatInfo& info = describe(format.pixels);
  if (component >= info.component_count) return 0;
  const Size size = format.component_size(component);
  const Taps across = taps_for(x, grid_of(format, component, false), grid_of(to, sampled, false));
  const Taps down = taps_for(y, grid_of(format, component, true), grid_of(to, sampled, true));
  double code = 0;
  for (int i = 0; i < 9; ++i) {
    const double weight = across.weights.at(i % 3) * down.weights.at(i / 3);
    if (weight == 0) continue;
    const int column = across.place(i % 3, size.width), row = down.place(i / 3, size.height);
    if (info.format == PixelFormat::rgb210 && code_at(from, 3, column, row) == 0) continue;
    code += weight * code_at(from, component, column, row);
  }
  const Scale scale = scale_of(format, component);
  return (code - scale.zero) / scale.span;
}

double exact_code(const Image& from, const ImageFormat& to, int component, int x, int y) {
  const PixelFormatInfo& source = describe(from.format().pixels);
  const PixelFormatInfo& target = describe(to.pixels);
  if (component == 3) {
    const double alpha = source.has_alpha() ? code_at(from, 3, x, y) / source.full_scale() : 1;
    return (target.format == PixelFormat::rgb210 ? std::round(alpha) : alpha) * target.full_scale();
  }

  Triple rgb;
  for (int i = 0; i < 3; ++i) rgb.at(i) = signal_at(from, i, to, component, x, y);
  const double own_luma = rgb[0];
  if (source.model != ColourModel::rgb) {
    const Triple k = luma_weights(from.format().colour.matrix);
    const double red = own_luma + 2 * (1 - k[0]) * rgb[2], blue = own_luma + 2 * (1 - k[2]) * rgb[1];
    rgb = {red, (own_luma - k[0] * red - k[2] * blue) / k[1], blue};
  }
  double signal = rgb.at(component);
  if (target.model == ColourModel::grey && source.model != ColourModel::rgb) {
    signal = own_luma;
  } else if (target.model != ColourModel::rgb) {
    const Triple k = luma_weights(to.colour.matrix);
    const double luma = k[0] * rgb[0] + k[1] * rgb[1] + k[2] * rgb[2];
    signal =
        Triple{luma, (rgb[2] - luma) / (2 * (1 - k[2])), (rgb[0] - luma) / (2 * (1 - k[0]))}.at(component);
  }
  const Scale scale = scale_of(to, component);
  const double code = signal * scale.span + scale.zero;
  return target.is_float() ? code : std::clamp<double>(code, 0, target.full_scale());
}

}  // namespace

Codes exact_conversion(const Image& from, const ImageFormat& to) {
  // Unlike any other conversion, a copy keeps the colour of an RGB210 pixel that is not covered.
  if (from.format().pixels == PixelFormat::rgb210 && to.pixels == PixelFormat::rgb210) return codes_of(from);
  return [=](int component, int x, int y) { return exact_code(from, to, component, x, y); };
}

double rounding_error(PixelFormat format) {
  const PixelFormatInfo& info = describe(format);
  // A CPU decodes to packed 8-bit RGB in fixed point.
  if (info.model == ColourModel::rgb && info.components[0].step > info.bytes && info.bytes == 1) return 0.56;
  return (info.is_float() ? 0 : 0.501) + 1e-6 * info.full_scale();
}

}  // namespace seamline::test
