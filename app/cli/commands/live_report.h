// What `seamline live` says of a show.
#pragma once

#include <span>

#include "app/cli/report.h"
#include "compute/jobs/show/show.h"

namespace seamline::cli {

/// An address without its secrets, or the file that is written.
[[nodiscard]] std::string name_of(const OutputStatus& output);

/// One line, for while it runs.
[[nodiscard]] std::string status_line(const ShowStatus& show, std::span<const InputState> inputs);
/// For the end.
[[nodiscard]] std::string summary_of(const ShowStatus& show);
[[nodiscard]] Report::Fields describe_show(const ShowStatus& show, std::span<const InputState> inputs);

}  // namespace seamline::cli
