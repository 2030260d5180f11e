#pragma once

#include "compute/device/convert.h"

namespace seamline {

/// Brings a stream of pictures to the host in one pixel format, for analysis. One thread at a time.
class HostConverter {
 public:
  explicit HostConverter(const std::shared_ptr<Device>& device)
      : queue_(device->make_queue()), converted_(device), downloaded_(device, Memory::host) {}

  [[nodiscard]] Image operator()(const Image& picture, PixelFormat pixels, const ColourSpec& colour) {
    const Image converted = converted_.acquire({picture.size(), pixels, colour});
    convert(*queue_, picture, converted);
    Image result = converted.on_gpu() ? downloaded_.acquire(converted.format()) : converted;
    if (converted.on_gpu()) queue_->copy(converted.view(), result.view());
    queue_->wait();
    return result;
  }

  /// As full-range gray8, with a curve.
  [[nodiscard]] Image grey(const Image& picture) {
    const ColourSpec& own = picture.format().colour;
    return (*this)(picture, PixelFormat::gray8,
                   {.range = ColourRange::full,
                    .transfer = own.transfer == Transfer::linear ? Transfer::sdr : own.transfer,
                    .primaries = own.primaries});
  }

 private:
  std::unique_ptr<Queue> queue_;
  ImagePool converted_, downloaded_;
};

}  // namespace seamline
