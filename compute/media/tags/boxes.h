// The little that is read of containers' bytes without FFmpeg. Private to compute/media.
#pragma once

#include <cstdint>
#include <filesystem>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

namespace seamline::media {

[[nodiscard]] std::uint64_t big_endian(std::string_view bytes);
[[nodiscard]] std::int64_t little_endian(std::string_view bytes);
/// Fewer bytes if the file ends first.
[[nodiscard]] std::string bytes_at(std::istream& file, std::int64_t place, std::int64_t count);

/// Of an MP4 or QuickTime file. Positions are in bytes, and `end` is what the box claims.
struct Box {
  std::uint64_t begin = 0;
  std::uint64_t body = 0;
  std::uint64_t end = 0;
};

/// The first box of `type` among those that start from `begin` to `end`.
[[nodiscard]] std::optional<Box> find_box(std::istream& file, std::uint64_t begin, std::uint64_t end,
                                          std::string_view type);

/// Whether an MP4, QuickTime, Matroska or AVI file is shorter than its own header says.
[[nodiscard]] bool is_cut_short(const std::filesystem::path& path);

/// The first 16 bits of what a TIFF file's first picture holds under `tag`.
[[nodiscard]] std::optional<int> tiff_field(const std::filesystem::path& path, std::uint16_t tag);

}  // namespace seamline::media
