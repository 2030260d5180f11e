#include "compute/project/import/painted_mask.h"

#include <algorithm>

#include "compute/core/error.h"
#include "compute/project/png.h"

namespace seamline {

std::vector<BitmapMask> painted_mask(std::string_view png, Size picture, Draft& draft) {
  if (const Size size = png_size(png); size != picture) {
    draft.omit(fmt::format("masks of {}x{} on pictures of {}x{}", size.width, size.height, picture.width,
                           picture.height));
    return {};
  }
  const PngPixels pixels = decode_png(png);
  std::vector<BitmapMask> bitmaps;
  std::vector<std::uint8_t> values(pixels.rgba.size() / 4);
  for (const MaskRole role : {MaskRole::exclude, MaskRole::include}) {
    const std::size_t own = role == MaskRole::exclude ? 0 : 1;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::uint8_t* pixel = &pixels.rgba[4 * i];
      values[i] = pixel[own] > 127 && pixel[1 - own] <= 127 && pixel[3] > 0 ? 255 : 0;
    }
    if (std::ranges::find(values, 255) != values.end()) bitmaps.push_back({role, Raster(picture, values)});
  }
  return bitmaps;
}

}  // namespace seamline
