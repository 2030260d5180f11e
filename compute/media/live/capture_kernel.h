// The system calls through which V4L2 cameras are reached, so that a test can stand in for the kernel.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

namespace seamline {

/// Each fails as its namesake does, with -1 or null, and errno.
class CaptureKernel {
 public:
  virtual ~CaptureKernel() = default;

  /// Each of /dev/video*, by its most lasting name.
  [[nodiscard]] virtual std::vector<std::filesystem::path> nodes() = 0;
  /// Without blocking. Anything but a V4L2 node stays unopened, and fails with ENOTTY.
  virtual int open(const std::filesystem::path& path) = 0;
  virtual void close(int device) = 0;
  virtual int ioctl(int device, unsigned long request, void* argument) = 0;
  virtual void* map(int device, std::size_t bytes, std::int64_t offset) = 0;
  virtual void unmap(void* memory, std::size_t bytes) = 0;
  /// Returns once a buffer may be ready, or the time is up.
  virtual void poll(int device, int milliseconds) = 0;
};

[[nodiscard]] std::shared_ptr<CaptureKernel> capture_kernel();
/// Null restores the real one. Devices that are open keep theirs.
void set_capture_kernel(std::shared_ptr<CaptureKernel> kernel);

[[nodiscard]] bool is_capture_node(const std::filesystem::path& path);

}  // namespace seamline
