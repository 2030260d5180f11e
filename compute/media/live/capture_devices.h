// The V4L2 cameras of this machine.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compute/core/image.h"
#include "compute/core/rational.h"

namespace seamline {

struct CaptureSize {
  Size size;
  std::vector<Rational> rates;  ///< The fastest first. Empty if the driver does not say.
};

struct CaptureFormat {
  std::string code;         ///< For LiveInput::capture_format: "MJPG", "YUYV".
  std::string description;  ///< The driver's: "Motion-JPEG".
  bool compressed = false;
  std::vector<CaptureSize> sizes;  ///< The largest first.
};

struct CaptureDevice {
  /// The source's address: a link under /dev/v4l that outlasts replugging, or else /dev/videoN.
  std::filesystem::path path;
  std::string name;                    ///< "HD Pro Webcam C920"
  std::string bus;                     ///< Tells two of a kind apart: "usb-0000:00:14.0-2".
  std::vector<CaptureFormat> formats;  ///< Those that can be read.
  std::string error;                   ///< Why it cannot be used, such as a missing permission.
};

/// Asks each device what it offers, without starting it. That can take a second, so keep it off the window's
/// thread.
[[nodiscard]] std::vector<CaptureDevice> capture_devices();

}  // namespace seamline
