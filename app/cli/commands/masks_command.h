// `seamline masks`, whose options `seamline stitch` takes too.
#pragma once

#include "app/cli/arguments.h"

namespace seamline::cli {

/// Project edits to the seam settings, and Arguments::fixed_seams. --feather is left to the picture's
/// options.
[[nodiscard]] OptionGroup masks_options();
/// The range, the feather, and the options that only `seamline masks` has.
[[nodiscard]] OptionGroup mask_file_options();

void run_masks(const Arguments& arguments, Console& console);

}  // namespace seamline::cli
