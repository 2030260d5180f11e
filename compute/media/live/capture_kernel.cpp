#include "compute/media/live/capture_kernel.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>

namespace seamline {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> nodes_in(const fs::path& folder) {
  std::vector<fs::path> nodes;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != end(entry); entry.increment(error)) {
    if (is_capture_node(entry->path())) nodes.push_back(entry->path());
  }
  std::ranges::sort(
      nodes, [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return nodes;
}

class Linux final : public CaptureKernel {
 public:
  std::vector<fs::path> nodes() override {
    std::vector<fs::path> nodes = nodes_in("/dev");
    std::erase_if(nodes, [](const fs::path& node) { return !node.native().starts_with("/dev/video"); });
    // Named by the port, since cameras of a kind often share their serial number too.
    for (const fs::path& link : nodes_in("/dev/v4l/by-path")) {
      std::error_code error;
      std::ranges::replace(nodes, canonical(link, error), link);
    }
    return nodes;
  }

  int open(const fs::path& path) override {
    errno = ENOTTY;
    return is_capture_node(path) ? ::open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
  }
  void close(int device) override { ::close(device); }
  int ioctl(int device, unsigned long request, void* argument) override {
    return ::ioctl(device, request, argument);
  }
  void* map(int device, std::size_t bytes, std::int64_t offset) override {
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, device, offset);
    return memory == MAP_FAILED ? nullptr : memory;
  }
  void unmap(void* memory, std::size_t bytes) override { munmap(memory, bytes); }
  void poll(int device, int milliseconds) override {
    pollfd wanted{device, POLLIN};
    ::poll(&wanted, 1, milliseconds);
  }
};

std::atomic<std::shared_ptr<CaptureKernel>> stand_in;

}  // namespace

std::shared_ptr<CaptureKernel> capture_kernel() {
  const std::shared_ptr<CaptureKernel> kernel = stand_in;
  return kernel ? kernel : std::make_shared<Linux>();
}

void set_capture_kernel(std::shared_ptr<CaptureKernel> kernel) {
  stand_in = std::move(kernel);
}

bool is_capture_node(const fs::path& path) {
  constexpr unsigned kVideoMajor = 81;
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISCHR(status.st_mode) && major(status.st_rdev) == kVideoMajor;
}

}  // namespace seamline
