// Edits to a project's cameras that need no footage, so any thread may make them.
#pragma once

#include <vector>

#include "compute/core/project.h"

namespace seamline {

/// The size of each source, as the first camera that uses it has it.
[[nodiscard]] std::vector<Size> source_sizes(const Project& project);

/// Scales all that is measured in pixels, evenly and about the middle, to a picture of another width.
void resize_camera(Camera& camera, Size size);

/// Turns a camera into two fisheyes, back to back, whose circles lie side by side in its picture. The
/// second follows the first in the list. Throws Error at the limit of cameras.
void split_into_two_lenses(Project& project, int camera);

/// Removes a camera, and its source if no other uses it.
void remove_camera(Project& project, int camera);

/// For a source whose pictures turn out to have another size: its cameras take that size, keeping their
/// fields of view across the width. An output size that was the default follows.
void fit_cameras(Project& project, int source, Size size);

}  // namespace seamline
