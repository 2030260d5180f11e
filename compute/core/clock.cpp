#include "compute/core/clock.h"

#include <condition_variable>
#include <mutex>

namespace seamline {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

bool sleep_until(Clock::time_point time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

bool sleep_for(double seconds, const std::stop_token& stop) {
  return sleep_until(
      Clock::now() + std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(seconds)), stop);
}

}  // namespace seamline
