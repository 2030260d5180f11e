#include "compute/device/device.h"

#include <cassert>

#include "compute/core/error.h"
#include "compute/device/cpu/cpu_device.h"
#include "compute/device/cuda/cuda_device.h"

namespace seamline {

void Queue::copy(const void* from, void* to, std::size_t bytes) {
  const auto stride = static_cast<std::ptrdiff_t>(bytes);
  if (bytes > 0) copy_rows(from, stride, to, stride, bytes, 1);
}

void Queue::copy(const ImageView& from, const ImageView& to) {
  assert(from.format.size == to.format.size && from.format.pixels == to.format.pixels);
  for (int i = 0; i < describe(from.format.pixels).plane_count(); ++i) {
    const Plane& source = from.planes.at(i);
    const Plane& target = to.planes.at(i);
    copy_rows(source.data, source.stride, target.data, target.stride, from.format.row_bytes(i),
              from.format.rows(i));
  }
}

#if !SEAMLINE_WITH_CUDA
std::shared_ptr<Device> cuda::open_device() {
  throw Error("no usable GPU: Seamline was built without CUDA; install CUDA 12 or newer and build again");
}
#endif

std::shared_ptr<Device> Device::open(DeviceChoice choice) {
  if (choice != DeviceChoice::cpu) {
    try {
      return cuda::open_device();
    } catch (const Error&) {
      if (choice == DeviceChoice::cuda) throw;
    }
  }
  return cpu::open_device(cpu::usable_backends().back());
}

std::vector<std::shared_ptr<Device>> Device::open_all() {
  std::vector<std::shared_ptr<Device>> devices;
  for (const Backend backend : cpu::usable_backends()) devices.push_back(cpu::open_device(backend));
  if (auto best = open(DeviceChoice::automatic); best->is_cuda()) devices.push_back(std::move(best));
  return devices;
}

}  // namespace seamline
