// Commits the fault that it is asked for, to show that the sanitizers are at work.
#include <limits>
#include <string_view>

#include "compute/device/cpu/cpu_device.h"
#include "compute/device/device.h"

using namespace seamline;

int main(int count, char** arguments) {
  const std::string_view fault = count > 1 ? arguments[1] : "";
  const auto device = Device::open(DeviceChoice::cpu);
  const auto bytes = device->allocate(64, Memory::device);
  if (fault == "heap-buffer-overflow") device->make_queue()->zero(bytes.get(), 65);
  if (fault == "leak") static_cast<void>(device->make_queue().release());
  if (fault == "signed-integer-overflow") return std::numeric_limits<int>::max() + count;
  if (fault == "race") cpu::share_out({2, 1}, {1, 1}, [&](const Work& /*work*/) { ++*bytes; });
}
