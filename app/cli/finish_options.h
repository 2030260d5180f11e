// The options for what is laid over a stitch, and for how it is delivered.
#pragma once

#include "app/cli/arguments.h"

namespace seamline::cli {

/// Overlays and the look. docs/overlays.md describes them.
[[nodiscard]] OptionGroup overlay_options();
/// --preset and --reframe. docs/export.md describes them.
[[nodiscard]] std::vector<Option> delivery_options();

}  // namespace seamline::cli
