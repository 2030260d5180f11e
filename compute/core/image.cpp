#include "compute/core/image.h"

#include <algorithm>

#include "compute/core/error.h"
#include "compute/core/limits.h"

namespace seamline {

void check_size(Size size, std::string_view what) {
  if (size.width < 1 || size.height < 1)
    throw Error("{} is {}x{}, which is empty", what, size.width, size.height);
  if (size.width > kMaxImageSide || size.height > kMaxImageSide ||
      std::int64_t{size.width} * size.height > kMaxImagePixels) {
    throw Error("{} is {}x{}; the limit is {} pixels a side and {} megapixels", what, size.width, size.height,
                kMaxImageSide, kMaxImagePixels / 1'000'000);
  }
}

Size ImageFormat::component_size(int component) const {
  if (component != 1 && component != 2) return size;
  const PixelFormatInfo& info = describe(pixels);
  return {((size.width - 1) >> info.chroma_shift_x) + 1, ((size.height - 1) >> info.chroma_shift_y) + 1};
}

int ImageFormat::row_bytes(int plane) const {
  const PixelFormatInfo& info = describe(pixels);
  int bytes = 0;
  for (int i = 0; i < info.component_count; ++i) {
    const Component& component = info.components.at(i);
    if (component.plane == plane) bytes = std::max(bytes, component_size(i).width * component.step);
  }
  return bytes;
}

int ImageFormat::rows(int plane) const {
  const PixelFormatInfo& info = describe(pixels);
  for (int i = 0; i < info.component_count; ++i) {
    if (info.components.at(i).plane == plane) return component_size(i).height;
  }
  return 0;
}

std::size_t ImageFormat::packed_bytes() const {
  std::size_t bytes = 0;
  for (int plane = 0; plane < describe(pixels).plane_count(); ++plane) {
    bytes += static_cast<std::size_t>(row_bytes(plane)) * rows(plane);
  }
  return bytes;
}

ImageView ImageView::packed(const ImageFormat& format, std::uint8_t* data) {
  ImageView view{format};
  for (int plane = 0; plane < describe(format.pixels).plane_count(); ++plane) {
    view.planes.at(plane) = {data, format.row_bytes(plane)};
    data = view.row(plane, format.rows(plane));
  }
  return view;
}

}  // namespace seamline
