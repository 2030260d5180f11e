#pragma once

#include <span>

#include "compute/core/project.h"

namespace seamline {

/// Synchronising finds offsets only against each other. This is what to add to those it `found`, given the
/// same clips' `present` ones. Time zero falls where the last camera starts, or as far past that as it does
/// now. If the project has keys or anything else at a time, as many clips as possible stay where they are.
[[nodiscard]] double time_zero_shift(const Project& project, std::span<const double> present,
                                     std::span<const double> found);

}  // namespace seamline
