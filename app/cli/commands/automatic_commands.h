// The commands that start from footage: `new` and `stitch`, and `presets`, which keeps their templates.
#pragma once

#include <span>

#include "app/cli/arguments.h"
#include "app/cli/report.h"

namespace seamline::cli {

[[nodiscard]] Option template_option();
[[nodiscard]] Option skip_option();
/// Those that only `stitch` has.
[[nodiscard]] std::vector<Option> stitch_options();
[[nodiscard]] std::vector<Option> preset_options();

/// For stages whose results go to the console as they come.
[[nodiscard]] AutomaticOptions automatic_options(const Arguments& arguments, Console& console);
[[nodiscard]] Report describe_stages(std::span<const StageResult> stages);

void run_new(const Arguments& arguments, Console& console);
void run_stitch(const Arguments& arguments, Console& console);
void run_presets(const Arguments& arguments, Console& console);

}  // namespace seamline::cli
