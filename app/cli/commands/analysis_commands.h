// `seamline sync` and `seamline exposure`, whose options `seamline stitch` takes too.
#pragma once

#include "app/cli/arguments.h"

namespace seamline::cli {

/// These fill Arguments::sync, and Arguments::colour and a project edit.
[[nodiscard]] OptionGroup sync_options();
[[nodiscard]] OptionGroup exposure_options();

void run_sync(const Arguments& arguments, Console& console);
void run_exposure(const Arguments& arguments, Console& console);

}  // namespace seamline::cli
