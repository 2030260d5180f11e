#include "tests/support/devices.h"

namespace seamline::test {
namespace {

void add_row(const char* name, Backend backend) {
  QTest::newRow(name) << static_cast<int>(backend);
}

}  // namespace

void add_backend_rows() {
  QTest::addColumn<int>("backend");
  add_row("portable", Backend::portable);
  add_row("avx2", Backend::avx2);
  add_row("avx512", Backend::avx512);
  add_row("cuda", Backend::cuda);
}

void add_device_rows() {
  QTest::addColumn<int>("backend");
  add_row("cpu", Device::open(DeviceChoice::cpu)->backend());
  add_row("cuda", Backend::cuda);
}

std::shared_ptr<Device> row_device() {
  QFETCH(int, backend);
  for (auto& device : Device::open_all()) {
    if (device->backend() == static_cast<Backend>(backend)) return device;
  }
  return nullptr;
}

}  // namespace seamline::test
