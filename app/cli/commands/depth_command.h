// `seamline depth`. docs/depth.md describes it.
#pragma once

#include "app/cli/arguments.h"

namespace seamline::cli {

/// `writing` starts with -o.
[[nodiscard]] Command depth_command(OptionGroup writing, OptionGroup encoding, OptionGroup inputs);

}  // namespace seamline::cli
