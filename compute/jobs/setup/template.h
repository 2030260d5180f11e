// Taking a rig, or a lens, from another project or a calibration.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compute/core/project.h"

namespace seamline {

/// Replaces the cameras with another project's lenses, poses, masks and seams, takes its blending, and sets
/// the output's size to the one that keeps their detail. Exposure, white balance and control points belong to
/// a take, and stay behind. The project has a source for each of the model's, or for each of its cameras, or
/// a single one that holds all its lenses. Its pictures may have another size, but not another shape. Throws
/// Error, leaving the project as it was, if the model does not suit.
void apply_template(Project& project, const Project& model);

/// The same from any file that open_project() reads, whose footage need not exist. A calibration keeps the
/// project's blending and the image circles that were found in its footage; that of one lens is given to
/// every camera, which keeps all else. Returns notes. An Error names the file.
std::vector<std::string> use_template_file(Project& project, const std::filesystem::path& file);

}  // namespace seamline
