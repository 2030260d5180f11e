// Edits to a project's cameras that need no footage, so any thread may make them.
#pragma once

#include <span>
#include <string_view>

#include "compute/core/project.h"

namespace seamline {

struct Preset {
  std::string_view name;   ///< For --template.
  std::string_view title;  ///< For a menu.
};

[[nodiscard]] std::span<const Preset> presets();

/// Replaces the cameras with the preset's, and the output's size with the one that keeps their detail.
/// Throws Error, leaving the project as it was, if the preset does not suit the number of sources.
void apply_preset(Project& project, std::string_view name);

/// The same with another project's lenses, poses, masks and blending. Exposure and white balance belong to
/// a take, and stay behind. The project has a source for each of the model's, or for each of its cameras,
/// or a single one that holds all its lenses. Its pictures may have another size, but not another shape.
void apply_template(Project& project, const Project& model);

/// Turns a camera into two fisheyes, back to back, whose circles lie side by side in its picture. The
/// second follows the first in the list. Throws Error at the limit of cameras.
void split_into_two_lenses(Project& project, int camera);

/// Removes a camera, and its source if no other uses it.
void remove_camera(Project& project, int camera);

/// For a source whose pictures turn out to have another size: its cameras take that size, keeping their
/// fields of view across the width. An output size that was the default follows.
void fit_cameras(Project& project, int source, Size size);

}  // namespace seamline
