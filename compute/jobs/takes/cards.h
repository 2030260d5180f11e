// Listing the videos on camera cards, and in the folders that people copy them to.
#pragma once

#include <array>
#include <string_view>

#include "compute/jobs/takes/shoot.h"

namespace seamline {

inline constexpr std::array<std::string_view, 10> kVideoExtensions{".mp4", ".mov",  ".mkv", ".m4v",  ".avi",
                                                                   ".mts", ".m2ts", ".mxf", ".webm", ".insv"};

/// Videos that lie together. They are usually one camera's takes, but may be one take's cameras.
struct Bin {
  std::string name;
  bool is_card = false;  ///< A camera made its folders, so it is certainly one camera's.
  std::vector<std::filesystem::path> files;
};

/// Everything is in natural order, but the folders keep theirs. It opens no file. Proxies, previews, sidecars
/// and hidden files are left out.
[[nodiscard]] std::vector<Bin> list_cards(std::span<const std::filesystem::path> folders,
                                          std::vector<std::string>& notes, const Progress& progress);

/// Whether a recording lies in the folders that its camera made, such as DCIM/100GOPRO.
[[nodiscard]] bool lies_on_card(const std::filesystem::path& file);

/// The name without its extension and its numbers, in lower case.
[[nodiscard]] std::string shape_of(const std::filesystem::path& file);

}  // namespace seamline
