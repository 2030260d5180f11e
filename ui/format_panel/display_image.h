#pragma once

#include <QImage>

#include "compute/device/image.h"

namespace seamline {

/// A decoded picture in 8-bit RGBX, at full size. Linear light is encoded, and any other signal kept as it
/// is. It waits for the device, so keep it off the window's thread.
[[nodiscard]] QImage display_image(const std::shared_ptr<Device>& device, const Image& frame);

}  // namespace seamline
