#pragma once

#include <string>
#include <vector>

#include "compute/core/project.h"

namespace seamline {

/// Windows and macOS ignore case in a name, macOS stores an accent apart from its letter, and Hugin on
/// Windows writes Windows-1252. So footage that is missing becomes the one file whose name differs only in
/// those ways. Adds a note if any does.
void respell_missing_footage(Project& project, std::vector<std::string>& notes);

}  // namespace seamline
