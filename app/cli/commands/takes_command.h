#pragma once

#include "app/cli/arguments.h"

namespace seamline::cli {

/// `groups` are the options that change each project.
[[nodiscard]] Command takes_command(const std::vector<Option>& common,
                                    const std::vector<OptionGroup>& groups);

}  // namespace seamline::cli
