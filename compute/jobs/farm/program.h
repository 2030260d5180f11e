#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace seamline::farm {

struct ProgramOutcome {
  bool succeeded = false;
  std::string out, err;
};

/// Runs `words` to its end, without a shell and out of reach of the terminal's Ctrl-C. Nothing if the first
/// is not on the search path. A stop kills it, and throws Cancelled.
[[nodiscard]] std::optional<ProgramOutcome> run_program(std::vector<std::string> words,
                                                        std::vector<std::string> environment,
                                                        const std::stop_token& stop);

}  // namespace seamline::farm
