// Every parser of ours, for test-fuzz and for scripts/fuzz.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace seamline::fuzz {

struct Target {
  const char* name;
  std::vector<std::string> (*seeds)();
  /// Whether the parser got anything out of the bytes. Whatever it throws is a find: another exception than
  /// Error, or a broken promise, such as a project that does not come back from its own file.
  bool (*run)(std::string_view bytes);
};

[[nodiscard]] std::span<const Target> targets();
/// Throws std::out_of_range if there is none.
[[nodiscard]] const Target& target_named(std::string_view name);

}  // namespace seamline::fuzz
