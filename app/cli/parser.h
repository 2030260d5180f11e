#pragma once

#include <span>

#include "app/cli/arguments.h"

namespace seamline::cli {

/// Fills `arguments` and returns the command that was called, or null once it has printed the help or the
/// version that was asked for. Throws UsageError.
[[nodiscard]] const Command* parse(std::span<const Command> commands, int argc, const char* const* argv,
                                   Arguments& arguments);

}  // namespace seamline::cli
