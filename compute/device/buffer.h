#pragma once

#include <span>
#include <type_traits>

#include "compute/device/device.h"

namespace seamline {

/// An array in device memory that only grows.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  /// Makes room for `count` values, and loses the contents if it has to grow.
  void reserve(Device& device, std::size_t count) {
    if (count <= capacity_) return;
    // Slack keeps a slowly growing need from reallocating on every frame.
    const std::size_t capacity = capacity_ == 0 ? count : count + count / 4;
    capacity_ = 0;
    memory_.reset();
    memory_ = device.allocate(capacity * sizeof(T), Memory::device);
    capacity_ = capacity;
  }

  void assign(Device& device, Queue& queue, std::span<const T> values) {
    reserve(device, values.size());
    queue.copy(values.data(), data(), values.size_bytes());
  }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(memory_.get()); }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

 private:
  std::shared_ptr<std::uint8_t> memory_;
  std::size_t capacity_ = 0;
};

}  // namespace seamline
