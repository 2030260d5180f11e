// The processor that runs kernels, with its memory and its queues.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compute/core/image.h"
#include "compute/device/backend.h"

namespace seamline {

enum class DeviceChoice { automatic, cpu, cuda };

/// On the CPU both are ordinary memory. With a GPU, host memory is pinned, so that copies overlap.
enum class Memory { device, host };

/// Work that runs in order. On a GPU the calls return at once: keep what the work touches alive, and
/// wait() before another thread or queue reads the result. One thread at a time.
class Queue {
 public:
  virtual ~Queue() = default;

  [[nodiscard]] virtual Backend backend() const = 0;
  /// The cudaStream_t; null on the CPU.
  [[nodiscard]] virtual void* stream() const = 0;

  /// Copies `rows` of `row_bytes` between any two memories. Ordinary host memory, unlike Memory::host,
  /// may be reused as soon as the call returns.
  virtual void copy_rows(const void* from, std::ptrdiff_t from_stride, void* to, std::ptrdiff_t to_stride,
                         std::size_t row_bytes, int rows) = 0;
  virtual void zero(void* device_memory, std::size_t bytes) = 0;
  /// Returns once all work is done. Throws Error if any of it failed.
  virtual void wait() = 0;

  void copy(const void* from, void* to, std::size_t bytes);
  /// Both must have the same size and pixel format.
  void copy(const ImageView& from, const ImageView& to);
};

/// Samples of 1 or 2 bytes, with 1, 2 or 4 channels, in device memory.
struct TextureLayout {
  Plane plane;
  Size size;
  int sample_bytes = 1;
  int channels = 1;
};

/// Safe to use from any thread. Failures, running out of memory among them, throw Error.
class Device {
 public:
  /// `cuda` without a usable GPU throws; `automatic` then takes the CPU.
  static std::shared_ptr<Device> open(DeviceChoice choice);
  /// One device for each back end that works here: the CPU's instruction sets, slowest first, then CUDA.
  static std::vector<std::shared_ptr<Device>> open_all();

  virtual ~Device() = default;

  [[nodiscard]] virtual Backend backend() const = 0;
  [[nodiscard]] bool is_cuda() const { return backend() == Backend::cuda; }
  /// For people: "NVIDIA H100" or "CPU (AVX2, 8 threads)".
  [[nodiscard]] virtual std::string name() const = 0;

  /// Uninitialised, and aligned for any vector or texture.
  [[nodiscard]] virtual std::shared_ptr<std::uint8_t> allocate(std::size_t bytes, Memory memory) = 0;
  [[nodiscard]] virtual std::unique_ptr<Queue> make_queue() = 0;
  /// A bilinear, edge-clamped cudaTextureObject_t; 0 on the CPU. Image::texture() keeps them.
  [[nodiscard]] virtual std::shared_ptr<const std::uint64_t> make_texture(const TextureLayout& layout) = 0;
};

}  // namespace seamline
