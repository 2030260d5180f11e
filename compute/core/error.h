#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace seamline {

/// Bad input or a failed device. The message is one line for the user: the file, the cause and, where
/// there is one, the cure. It is caught where a job ends. A broken invariant asserts instead.
class Error : public std::runtime_error {
 public:
  /// Control characters, which a file name may hold, become spaces.
  explicit Error(std::string message);

  template <class First, class... Rest>
  Error(fmt::format_string<First, Rest...> format, First&& first, Rest&&... rest)
      : Error(fmt::format(format, std::forward<First>(first), std::forward<Rest>(rest)...)) {}
};

/// Thrown through a job that was asked to stop.
class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

}  // namespace seamline
