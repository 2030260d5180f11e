// The steady clock.
#pragma once

#include <chrono>
#include <stop_token>

namespace seamline {

[[nodiscard]] double seconds_since(std::chrono::steady_clock::time_point start);

/// False if a stop was requested, which ends the sleep at once.
bool sleep_until(std::chrono::steady_clock::time_point time, const std::stop_token& stop);
bool sleep_for(double seconds, const std::stop_token& stop);

}  // namespace seamline
