// Looking for missing footage by its names.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compute/core/progress.h"
#include "compute/media/read/source_info.h"

namespace seamline {

/// Whether all its files exist. It knows a sequence's pattern.
[[nodiscard]] bool is_present(const Source& source);
/// probe(), or nothing if that fails.
[[nodiscard]] std::optional<SourceInfo> info_of(const Source& source);

/// How many of the folders above two files have the same names, counting upwards.
[[nodiscard]] int shared_folders(const std::filesystem::path& a, const std::filesystem::path& b);

enum class SearchDepth { top, all };

/// Points each missing source at its namesake, in any case. A stand-in such as cam0 also takes cam0.mp4, or
/// the footage in a folder cam0. Cameras often give their files the same names, so of several the one whose
/// folders match best is taken; where that does not settle it, none is, and a note says so.
std::vector<std::string> search_folder(std::vector<Source>& sources, const std::filesystem::path& folder,
                                       SearchDepth depth, const Progress& progress = {});

}  // namespace seamline
