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

/// Throws Error if `text` holds more values than read_json() takes.
void check_json_size(std::string_view text);

/// True if `text` is a project in a format that this version does not know yet. It reads no further than the
/// format's number, and throws Error if what comes before is not JSON.
[[nodiscard]] bool is_newer_json(std::string_view text);

}  // namespace seamline
