#pragma once

#include <string_view>

#include "compute/project/project_file.h"
#include "compute/project/project_folder.h"

namespace seamline {

/// Reads the text of a Hugin .pto. Throws Error, naming the line.
[[nodiscard]] OpenedProject read_hugin(std::string_view text, const ProjectFolder& folder);

}  // namespace seamline
