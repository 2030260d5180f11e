#pragma once

#include "compute/device/buffer.h"
#include "compute/stereo/depth_map.h"

namespace seamline {

/// Shows depth in depth_colours(), on a device. One thread at a time.
class DepthPainter {
 public:
  explicit DepthPainter(const std::shared_ptr<Device>& device);

  /// `target` is allocated, of the map's size, and in any output format. It is complete on return. The map
  /// has its pictures if `picture_share` is above 0.
  void paint(const DepthMap& map, const DepthScale& scale, double picture_share, const Image& target);

 private:
  ImagePool pictures_;
  Buffer<std::uint32_t> colours_;
  std::unique_ptr<Queue> queue_;
};

}  // namespace seamline
