#pragma once

#include <span>

#include "compute/device/image.h"
#include "compute/stereo/rectification.h"

namespace seamline {

/// Left and right, in the device's memory.
struct RectifiedPair {
  /// As StereoMatcher takes them: gray16 if either source has over eight bits. They are 0 where the camera
  /// sees nothing.
  std::array<Image, 2> greys;
  std::array<Image, 2> pictures;  ///< rgba, and transparent there. Empty unless asked for.
};

/// Warps a pair's pictures on a device. It keeps its plans while the rectification stays the same, so have
/// one for each pair. One thread at a time.
class Rectifier {
 public:
  explicit Rectifier(std::shared_ptr<Device> device);
  Rectifier(const Rectifier&) = delete;
  Rectifier& operator=(const Rectifier&) = delete;
  ~Rectifier();

  /// `frames` is as Stitcher takes it, and has both cameras' pictures. The result is complete on return.
  [[nodiscard]] RectifiedPair rectify(const Rectification& rectification, Rational time,
                                      std::span<const Image> frames, bool pictures = false);

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace seamline
