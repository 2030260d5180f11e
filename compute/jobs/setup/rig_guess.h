// The cameras that the layout of the footage suggests. They are Provenance::guessed: their crops are
// measured, but their order, poses and fields of view are only a start for calibration.
#pragma once

#include "compute/jobs/setup/first_look.h"

namespace seamline {

struct RigGuess {
  std::vector<Camera> cameras;
  std::string description;  ///< "two fisheyes, back to back"
};

/// For a project whose sources are those that were looked at.
[[nodiscard]] RigGuess guess_rig(std::span<const FirstLook> looks);

/// The one or two cameras of a source that is one of `count` in a ring. The first looks ahead.
[[nodiscard]] std::vector<Camera> guess_cameras(const FirstLook& look, std::size_t count);

}  // namespace seamline
