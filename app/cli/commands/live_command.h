// `seamline live`. docs/live.md describes it.
#pragma once

#include "app/cli/arguments.h"

namespace seamline::cli {

/// `common` joins its first group of options, and `groups` follow its own.
[[nodiscard]] Command live_command(const std::vector<Option>& common, const std::vector<OptionGroup>& groups);

}  // namespace seamline::cli
