#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "compute/device/image.h"

namespace seamline {

/// A step of a pipeline: a thread that works through a bounded queue of images, in order. Destroying it
/// drops what is still queued.
class ImageStage {
 public:
  /// `capacity` counts the image that is being worked on.
  ImageStage(std::size_t capacity, std::stop_token stop, std::function<void(const Image&)> work);

  /// These wait, for room and for the queue to empty. They throw what the work threw, or Cancelled.
  void push(Image image);
  void drain();

 private:
  void run(const std::stop_token& quit);
  void wait_until_fewer_than(std::unique_lock<std::mutex>& lock, std::size_t count);

  const std::size_t capacity_;
  const std::stop_token stop_;
  const std::function<void(const Image&)> work_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<Image> queue_;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace seamline
