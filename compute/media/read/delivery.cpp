#include "compute/media/read/delivery.h"

#include <algorithm>

namespace seamline::media {

void copy_on_host(const ImageView& from, const ImageView& to) {
  for (int plane = 0; plane < describe(from.format.pixels).plane_count(); ++plane) {
    const int row_bytes = from.format.row_bytes(plane);
    for (int y = 0; y < from.format.rows(plane); ++y)
      std::copy_n(from.row(plane, y), row_bytes, to.row(plane, y));
  }
}

Image Delivery::operator()(Image image, const Source& source, bool staged) {
  const ImageFormat format = overridden(image.format(), source);
  if (format.pixels != image.format().pixels) {
    ImageView view = image.view();
    view.format = format;
    image = Image::borrow(view, std::make_shared<Image>(image));
  }
  if (!context_.has_gpu() || image.on_gpu()) return image.with_colour(format.colour);

  if (staged) {
    const Image pinned = pinned_pool_.acquire(image.format());
    copy_on_host(image.view(), pinned.view());
    image = pinned;
  }
  const Image uploaded = gpu_pool_.acquire(image.format());
  context_.queue->copy(image.view(), uploaded.view());
  context_.queue->wait();
  return uploaded.with_colour(format.colour);
}

}  // namespace seamline::media
