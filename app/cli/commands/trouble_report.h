#pragma once

#include "app/cli/arguments.h"

namespace seamline::cli {

/// `seamline masks --worst N`: prints the project's worst moments, and changes nothing.
void report_trouble(const Arguments& arguments, Console& console);

}  // namespace seamline::cli
