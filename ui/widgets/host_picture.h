#pragma once

#include <QImage>

#include "compute/device/image.h"

namespace seamline {

/// Shares the pixels of an rgba image on the host, without its alpha.
[[nodiscard]] inline QImage to_qimage(const Image& image) {
  const ImageView& view = image.view();
  return {view.planes[0].data,     view.format.size.width,
          view.format.size.height, view.planes[0].stride,
          QImage::Format_RGBX8888, [](void* owner) { delete static_cast<Image*>(owner); },
          new Image(image)};
}

}  // namespace seamline
