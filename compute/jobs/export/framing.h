// The virtual camera as an output. docs/reframing.md describes it.
#pragma once

#include <array>

#include "compute/core/project.h"

namespace seamline {

/// The project with its virtual camera in its output's place. The frame rate stays.
[[nodiscard]] Project reframed(Project project);

/// The usual shapes of flat video, as width to height.
inline constexpr std::array<Size, 4> kAspects{{{16, 9}, {9, 16}, {1, 1}, {4, 5}}};

/// An even size of that shape, whose shorter side is `shorter_side`.
[[nodiscard]] Size size_with_aspect(Size aspect, int shorter_side);

}  // namespace seamline
