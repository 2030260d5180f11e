// The rigs that a project can start from: those that come with the program, and the user's own.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "compute/core/atomic_file.h"
#include "compute/core/project.h"

namespace seamline {

struct Preset {
  std::string name;   ///< For --template.
  std::string title;  ///< For a menu. The user's own text, if `own`.
  bool own = false;   ///< Saved by the user.
};

/// The built-in presets, and then the user's in order of name. It lists a folder, and reads no file.
[[nodiscard]] std::vector<Preset> presets();

/// Replaces the cameras with the preset's, and the output's size with the one that keeps their detail. A
/// built-in preset's cameras are Provenance::guessed; the user's own is a template. Throws Error, leaving the
/// project as it was, if the preset does not suit the sources.
void apply_preset(Project& project, std::string_view name);

/// seamline/presets in $XDG_CONFIG_HOME, or in ~/.config. It holds a project file for each preset.
[[nodiscard]] std::filesystem::path preset_folder();

/// Keeps the project's lenses, poses and masks under `name`, without anything that belongs to the take.
/// Throws Error if the name is a built-in preset's or cannot be a file's.
void save_preset(const Project& project, std::string_view name, Overwrite overwrite = Overwrite::refuse);

/// Throws Error unless the user has a preset of that name.
void delete_preset(std::string_view name);

}  // namespace seamline
