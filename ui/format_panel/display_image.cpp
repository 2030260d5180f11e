#include "ui/format_panel/display_image.h"

#include "compute/device/convert.h"

namespace seamline {

QImage display_image(const std::shared_ptr<Device>& device, const Image& frame) {
  const ColourSpec& given = frame.format().colour;
  const ColourSpec colour{.transfer = given.transfer == Transfer::linear ? Transfer::sdr : given.transfer,
                          .primaries = given.primaries};
  const Image target = Image::allocate(device, {frame.size(), PixelFormat::rgba, colour});
  const auto queue = device->make_queue();
  convert(*queue, frame, target);
  queue->wait();
  const Image host = to_host(device, target);
  const Plane& plane = host.view().planes[0];
  QImage image =
      QImage(plane.data, host.size().width, host.size().height, plane.stride, QImage::Format_RGBA8888)
          .convertedTo(QImage::Format_RGBX8888);
  if (image.isNull()) throw std::bad_alloc();
  return image;
}

}  // namespace seamline
