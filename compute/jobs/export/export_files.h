// The names of the files that an export writes.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "compute/jobs/export/export.h"

namespace seamline {

/// In the order of the cubemap's 3x2 picture.
inline constexpr std::array<std::string_view, 6> kFaceNames{"right", "left", "up", "down", "front", "back"};

/// The options' path; or that with each face's name, or each enabled camera's number, ahead of its suffix and
/// any frame number. Those of a sequence are patterns.
[[nodiscard]] std::vector<std::filesystem::path> export_files(const Project& project,
                                                              const ExportOptions& options);

/// Whether two of those could be one file, however their folders are spelt.
[[nodiscard]] bool may_collide(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace seamline
