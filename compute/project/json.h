// The text of a .seamline file. schema.h has its keys.
#pragma once

#include <string>
#include <string_view>

#include "compute/core/project.h"
#include "compute/project/project_folder.h"

namespace seamline {

/// Throws Error, naming the key or the line. Checks kinds of value, and leaves their ranges to validate().
[[nodiscard]] Project read_json(std::string_view text, const ProjectFolder& folder);
[[nodiscard]] std::string write_json(Project project, const ProjectFolder& folder);

/// True if `text` is a project in a format that this version does not know yet. Throws Error if it is not
/// JSON.
[[nodiscard]] bool is_newer_json(std::string_view text);

}  // namespace seamline
