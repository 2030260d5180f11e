#include "compute/jobs/footage/stage.h"

#include "compute/core/error.h"

namespace seamline {

ImageStage::ImageStage(std::size_t capacity, std::stop_token stop, std::function<void(const Image&)> work)
    : capacity_(capacity),
      stop_(std::move(stop)),
      work_(std::move(work)),
      thread_([this](const std::stop_token& quit) { run(quit); }) {}

void ImageStage::push(Image image) {
  std::unique_lock lock(mutex_);
  wait_until_fewer_than(lock, capacity_);
  queue_.push_back(std::move(image));
  changed_.notify_all();
}

void ImageStage::drain() {
  std::unique_lock lock(mutex_);
  wait_until_fewer_than(lock, 1);
}

void ImageStage::wait_until_fewer_than(std::unique_lock<std::mutex>& lock, std::size_t count) {
  changed_.wait(lock, stop_, [&] { return failure_ || queue_.size() < count; });
  if (failure_) std::rethrow_exception(failure_);
  if (stop_.stop_requested()) throw Cancelled();
}

void ImageStage::run(const std::stop_token& quit) {
  std::unique_lock lock(mutex_);
  while (!failure_ && changed_.wait(lock, quit, [&] { return !queue_.empty(); }) && !quit.stop_requested()) {
    Image image = queue_.front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      work_(image);
    } catch (...) {
      failure = std::current_exception();
    }
    image = {};  // Back to its pool before the producer wakes and takes another.
    lock.lock();
    failure_ = failure;
    queue_.erase(queue_.begin());
    changed_.notify_all();
  }
}

}  // namespace seamline
