// Private to compute/media.
#pragma once

#include <cstdint>
#include <optional>

#include "compute/core/error.h"
#include "compute/media/ffmpeg.h"
#include "compute/media/live/capture_devices.h"
#include "compute/media/live/capture_kernel.h"

namespace seamline::media {

/// What a V4L2 format holds: bare pixels, or else a codec.
struct CaptureCoding {
  std::uint32_t code = 0;
  std::optional<PixelFormat> pixels;
  AVCodecID codec = AV_CODEC_ID_NONE;
};

/// Nothing if it cannot be read.
[[nodiscard]] std::optional<CaptureCoding> capture_coding(std::string_view code);

/// An open V4L2 device.
class CaptureNode {
 public:
  /// Throws Error.
  explicit CaptureNode(std::filesystem::path path);
  CaptureNode(const CaptureNode&) = delete;
  CaptureNode& operator=(const CaptureNode&) = delete;
  ~CaptureNode();

  [[nodiscard]] CaptureKernel& kernel() const { return *kernel_; }
  [[nodiscard]] int number() const { return number_; }

  /// False, with errno, if the driver refuses.
  bool ask(unsigned long request, void* argument) const;
  /// Throws error() instead.
  void demand(unsigned long request, void* argument) const;
  /// What an errno value means for a camera, and the cure.
  [[nodiscard]] Error error(int number) const;

  /// Nothing if it captures no video, as the second node of a USB camera does not.
  [[nodiscard]] std::optional<CaptureDevice> describe() const;

 private:
  [[nodiscard]] std::vector<CaptureSize> sizes_of(std::uint32_t code) const;
  [[nodiscard]] std::vector<Rational> rates_of(std::uint32_t code, Size size) const;

  std::shared_ptr<CaptureKernel> kernel_ = capture_kernel();
  std::filesystem::path path_;
  int number_;
};

}  // namespace seamline::media
