#include "ui/format_panel/display_image.h"

#include "compute/device/convert.h"
#include "ui/widgets/host_picture.h"

namespace seamline {

QImage display_image(const std::shared_ptr<Device>& device, const Image& frame) {
  const ColourSpec& given = frame.format().colour;
  const ColourSpec colour{.transfer = given.transfer == Transfer::linear ? Transfer::sdr : given.transfer,
                          .primaries = given.primaries};
  const Image target = Image::allocate(device, {frame.size(), PixelFormat::rgba, colour});
  const auto queue = device->make_queue();
  convert(*queue, frame, target);
  queue->wait();
  return to_qimage(to_host(device, target));
}

}  // namespace seamline
