// The groups of options that several commands share. docs/command-line.md describes them.
#pragma once

#include "app/cli/arguments.h"

namespace seamline::cli {

[[nodiscard]] OptionGroup input_options();
[[nodiscard]] OptionGroup picture_options();
[[nodiscard]] OptionGroup sound_options();
[[nodiscard]] OptionGroup encoding_options();

}  // namespace seamline::cli
