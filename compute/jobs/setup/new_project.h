// Making a project from files. These read the files' headers and first pictures, so keep them off the
// window's thread.
#pragma once

#include <filesystem>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "compute/core/project.h"

namespace seamline {

struct ImportOptions {
  FormatOverride format;  ///< For every file.
  /// For new_project(): a preset's name or a project's path, which gives the lenses, poses and masks.
  std::string template_name;
  /// A raw file that `format` does not describe becomes a source that fails to open, and not an Error, so
  /// that the user can describe it while watching. Call fit_cameras() once its size is known.
  bool keep_undescribed_raw = false;
  /// A file that cannot be read becomes a note, and not an Error, as long as another can.
  /// A camera that does not answer is added all the same.
  bool skip_bad_files = false;
  bool as_live = false;  ///< Files are played as if they were cameras.
  std::stop_token stop;  ///< Ends the wait for a camera, with Cancelled.
};

struct ImportedProject {
  Project project;                   ///< Valid.
  std::vector<std::string> notes;    ///< For the user: what was joined, and which rig was assumed.
  std::vector<std::string> skipped;  ///< Why each file was left out, with skip_bad_files.
};

/// A file may also be whatever live_kind_of() knows, as it was typed. Its secrets are stored, and it is asked
/// for one picture. A project's own addresses are never opened.
///
/// Cameras keep the order of the files. Without a template they are only guessed (rig_guess.h), which is
/// quick: calibration places them. Throws Error, naming the file and the cause.
[[nodiscard]] ImportedProject new_project(std::span<const std::filesystem::path> files,
                                          const ImportOptions& options = {});

/// Adds cameras after the project's, skipping files that it already has. A rig that is still as it was
/// guessed is guessed afresh with the new files; otherwise its cameras stay, and each new one looks into
/// the widest gap.
[[nodiscard]] ImportedProject add_inputs(const Project& project, std::span<const std::filesystem::path> files,
                                         const ImportOptions& options = {});

}  // namespace seamline
