// `seamline calibrate`, whose options `seamline stitch` takes too.
#pragma once

#include "app/cli/arguments.h"
#include "app/cli/report.h"

namespace seamline::cli {

/// These fill Arguments::calibration.
[[nodiscard]] OptionGroup calibrate_options();
[[nodiscard]] Option points_only_option();

[[nodiscard]] Report describe_calibration(const CalibrationReport& report);

void run_calibrate(const Arguments& arguments, Console& console);

}  // namespace seamline::cli
