// Finds how much later than the others each live camera's pictures arrive.
#pragma once

#include "compute/core/progress.h"
#include "compute/live/live_rig.h"

namespace seamline {

struct FoundDelays {
  /// For each source, its new Source::offset_seconds; absent if it could not be placed.
  std::vector<std::optional<Rational>> offsets_seconds;
  /// For LiveSettings::sound_delay_seconds, if flashes came with bangs.
  std::optional<Rational> sound_delay_seconds;
  std::vector<std::string> notes;  ///< For the user: what was found, and what to try for the rest.
};

/// Listens and watches for `seconds`, and matches the cameras by sound, then by movement or a flash.
/// `project` is the one that the rig follows. Finding nothing is not an error. Throws Cancelled.
[[nodiscard]] FoundDelays find_delays(const LiveRig& rig, const Project& project, double seconds = 8,
                                      const Progress& progress = {});

void apply_delays(Project& project, const FoundDelays& found);

}  // namespace seamline
