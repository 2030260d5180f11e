// Colour look-up tables in the .cube format: Adobe's, and DaVinci Resolve's with a shaper before the cube.
#pragma once

#include <array>
#include <filesystem>
#include <string_view>
#include <vector>

namespace seamline {

inline constexpr int kMaxCubeSize = 129;
inline constexpr int kMaxCurveSize = 65536;

struct Lut {
  using Rgb = std::array<float, 3>;
  struct Table {
    int size = 0;                     ///< Along each axis; 0 if the file has no such table.
    Rgb low{0, 0, 0}, high{1, 1, 1};  ///< The inputs of the first entry and the last.
    std::vector<Rgb> entries;         ///< In a cube, red changes fastest.
  };
  Table curves, cube;  ///< At least one is there. They apply in this order.
};

/// Throws Error, naming the file, the line and the cause.
[[nodiscard]] Lut read_cube_file(const std::filesystem::path& file);
/// The same, leaving it to the caller to name the file.
[[nodiscard]] Lut parse_cube(std::string_view text);

}  // namespace seamline
