// Tells whether two renders are of one film.
#pragma once

#include <string>
#include <string_view>

#include "compute/core/project.h"

namespace seamline {

/// Sixteen hexadecimal digits, the same on every machine. It tells accidents apart, not forgeries.
[[nodiscard]] std::string digest_of(std::string_view bytes);

/// A digest of all that the project's picture and sound depend on. Files count by their lengths and a sample
/// of their bytes, so a copy of the footage under other names has the same.
[[nodiscard]] std::string recipe_of(Project project);

/// A digest of the files' lengths and times, which any write changes.
[[nodiscard]] std::string files_stamp(const std::vector<std::filesystem::path>& files);
/// That of the files that a render of the project reads.
[[nodiscard]] std::string inputs_stamp(const Project& project);

}  // namespace seamline
