#pragma once

#include <linux/videodev2.h>

#include <atomic>
#include <chrono>
#include <deque>
#include <mutex>
#include <string>

#include "compute/media/live/capture_kernel.h"

namespace seamline::test {

/// Stands in for the kernel with one USB camera, as the V4L2 user-space API describes it: /dev/video0
/// captures, /dev/video1 carries its metadata, and /dev/video2 belongs to another user. Its rows are padded,
/// and every third frame is marked as damaged.
class UsbCamera final : public CaptureKernel {
 public:
  static constexpr std::uint8_t kLuma = 120;

  std::string jpeg;  ///< Of 64x48, for its MJPG.
  std::atomic<bool> plugged_in = true;
  std::atomic<bool> bus_is_full = false;  ///< Then only MJPG can start.
  std::atomic<int> open_nodes = 0, mappings = 0;

  std::vector<std::filesystem::path> nodes() override {
    return {"/dev/video0", "/dev/video1", "/dev/video2"};
  }
  int open(const std::filesystem::path& path) override;
  void close(int device) override;
  int ioctl(int device, unsigned long request, void* argument) override;
  void* map(int device, std::size_t bytes, std::int64_t offset) override;
  void unmap(void* /*memory*/, std::size_t /*bytes*/) override { --mappings; }
  void poll(int device, int milliseconds) override;

 private:
  /// Each returns 0 or an errno value.
  int list(int device, unsigned long request, void* argument);
  int stream(int device, unsigned long request, void* argument);
  int dequeue(v4l2_buffer& buffer);

  std::mutex mutex_;
  int last_number_ = 0, owner_ = -1;
  v4l2_pix_format format_{};
  v4l2_fract interval_{1, 30};
  std::vector<std::vector<std::uint8_t>> buffers_;
  std::deque<std::uint32_t> queued_;
  bool streaming_ = false, interrupted_ = false;
  std::uint32_t sequence_ = 0;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace seamline::test
