#pragma once

#include <optional>

#include "compute/core/project.h"

namespace seamline {

/// What to give SoundReader for the project's sound; seek it to a project time plus its offset_seconds.
/// Nothing for silence. Reads headers, and throws Error if a camera or file that was chosen has no sound.
[[nodiscard]] std::optional<Source> sound_source(const Project& project);
/// True if sound_source() would give the same for both.
[[nodiscard]] bool same_sound(const Project& a, const Project& b);

}  // namespace seamline
