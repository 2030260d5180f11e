// `farm`, `farm-task` and `join`. docs/farm.md describes them.
#pragma once

#include "app/cli/arguments.h"

namespace seamline::cli {

[[nodiscard]] Option encoder_option();

/// `groups` are render's.
[[nodiscard]] Command farm_command(std::vector<OptionGroup> groups);
[[nodiscard]] Command farm_task_command();
[[nodiscard]] Command join_command(std::vector<Option> common);

}  // namespace seamline::cli
