// Runs a test on each back end.
#pragma once

#include <QTest>

#include "compute/device/device.h"

namespace seamline::test {

/// For a _data function: adds a row for each CPU instruction set and for CUDA.
void add_backend_rows();
/// The same with only the fastest CPU and CUDA, for slow tests.
void add_device_rows();
/// The current row's device; null if this machine lacks it.
std::shared_ptr<Device> row_device();

}  // namespace seamline::test

/// Declares `name` as the current row's device, or skips the row visibly.
#define FETCH_DEVICE(name)                        \
  const auto name = seamline::test::row_device(); \
  if (!(name)) QSKIP("this machine lacks the back end")
