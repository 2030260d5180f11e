#include "compute/device/cuda/cuda_device.h"

#include "compute/core/error.h"
#include "compute/device/cuda/check.h"

namespace seamline::cuda {
namespace {

class CudaQueue final : public Queue {
 public:
  CudaQueue() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "making a stream"); }
  CudaQueue(const CudaQueue&) = delete;
  CudaQueue& operator=(const CudaQueue&) = delete;
  ~CudaQueue() override {
    cudaStreamSynchronize(stream_);
    cudaStreamDestroy(stream_);
  }

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] void* stream() const override { return stream_; }

  void copy_rows(const void* from, std::ptrdiff_t from_stride, void* to, std::ptrdiff_t to_stride,
                 std::size_t row_bytes, int rows) override {
    if (from_stride == to_stride && from_stride == static_cast<std::ptrdiff_t>(row_bytes)) {
      check(cudaMemcpyAsync(to, from, row_bytes * rows, cudaMemcpyDefault, stream_), "copying");
    } else {
      check(cudaMemcpy2DAsync(to, to_stride, from, from_stride, row_bytes, rows, cudaMemcpyDefault, stream_),
            "copying");
    }
  }
  void zero(void* device_memory, std::size_t bytes) override {
    check(cudaMemsetAsync(device_memory, 0, bytes, stream_), "clearing memory");
  }
  void wait() override { check(cudaStreamSynchronize(stream_), "running a kernel"); }

 private:
  cudaStream_t stream_ = nullptr;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(std::string name) : name_(std::move(name)) {}

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] std::string name() const override { return name_; }

  std::shared_ptr<std::uint8_t> allocate(std::size_t bytes, Memory memory) override {
    void* block = nullptr;
    const bool pinned = memory == Memory::host;
    const std::string doing = fmt::format("asking for {} MiB", (bytes >> 20) + 1);
    const cudaError_t status = pinned ? cudaMallocHost(&block, bytes) : cudaMalloc(&block, bytes);
    if (pinned && status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      throw Error("the computer ran out of memory while {}; try a smaller size, or close other programs",
                  doing);
    }
    check(status, doing.c_str());
    return {static_cast<std::uint8_t*>(block), pinned ? &cudaFreeHost : &cudaFree};
  }

  std::unique_ptr<Queue> make_queue() override { return std::make_unique<CudaQueue>(); }

  std::shared_ptr<const std::uint64_t> make_texture(const TextureLayout& layout) override {
    const int bits = 8 * layout.sample_bytes;
    const auto bits_if = [&](int channel) { return channel < layout.channels ? bits : 0; };
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D.devPtr = layout.plane.data;
    resource.res.pitch2D.desc = {bits, bits_if(1), bits_if(2), bits_if(3), cudaChannelFormatKindUnsigned};
    resource.res.pitch2D.width = layout.size.width;
    resource.res.pitch2D.height = layout.size.height;
    resource.res.pitch2D.pitchInBytes = layout.plane.stride;
    cudaTextureDesc sampling{};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    sampling.filterMode = cudaFilterModeLinear;
    sampling.readMode = cudaReadModeNormalizedFloat;
    cudaTextureObject_t texture = 0;
    check(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr), "making a texture");
    return {new std::uint64_t(texture), [](const std::uint64_t* handle) {
              cudaDestroyTextureObject(*handle);
              delete handle;
            }};
  }

 private:
  std::string name_;
};

}  // namespace

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  // Otherwise the next launch on this thread would report the same failure.
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) {
    throw Error(
        "the GPU ran out of memory while {}; try a smaller size, close other GPU programs, or use the CPU",
        doing);
  }
  throw Error("the GPU failed while {}: {}", doing, cudaGetErrorString(status));
}

std::shared_ptr<Device> open_device() {
  cudaDeviceProp properties{};
  cudaError_t status = cudaGetDeviceProperties(&properties, 0);
  if (status == cudaSuccess) status = cudaSetDevice(0);
  if (status != cudaSuccess) {
    cudaGetLastError();
    if (status == cudaErrorInsufficientDriver) {
      throw Error("no usable GPU: the NVIDIA driver is missing, or older than CUDA {}",
                  CUDART_VERSION / 1000);
    }
    throw Error("no usable GPU: {}", cudaGetErrorString(status));
  }
  const std::string name = properties.name;
  if (properties.major * 10 + properties.minor < 75)
    throw Error("no usable GPU: the {} is older than Turing", name);
  return std::make_shared<CudaDevice>(name);
}

}  // namespace seamline::cuda
