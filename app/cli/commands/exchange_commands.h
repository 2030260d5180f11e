// `seamline export` and `seamline relink`.
#pragma once

#include "app/cli/arguments.h"

namespace seamline::cli {

/// `common` has --overwrite, --json and --quiet.
[[nodiscard]] Command export_command(const std::vector<Option>& common);
[[nodiscard]] Command relink_command(const std::vector<Option>& common);

}  // namespace seamline::cli
