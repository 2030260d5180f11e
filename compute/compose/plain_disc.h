// The dark disc that hides a tripod. It is drawn and not read, so a project that uses it needs no file.
#pragma once

#include <filesystem>

namespace seamline {

/// What an overlay names as its file.
inline constexpr const char* kPlainDisc = "/Plain disc";

/// In any folder, since a saved path moves with its project.
[[nodiscard]] inline bool is_plain_disc(const std::filesystem::path& file) {
  return file.filename() == std::filesystem::path(kPlainDisc).filename();
}

}  // namespace seamline
