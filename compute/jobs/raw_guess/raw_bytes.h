#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "compute/core/progress.h"
#include "compute/core/project.h"

namespace seamline {

/// Of one or two bytes, little-endian.
[[nodiscard]] inline int sample_at(const std::uint8_t* at, int bytes) {
  return bytes == 1 ? at[0] : at[0] | (at[1] << 8);
}

/// The start of a raw file, and what can be measured in it. A layout has a pixel format and a size, and pads
/// its rows only if it has one plane.
class RawBytes {
 public:
  /// Throws Error if the file cannot be read.
  explicit RawBytes(const std::filesystem::path& file);

  /// Of the whole file.
  [[nodiscard]] std::int64_t length() const { return length_; }

  /// The distances in bytes at which the file most resembles itself, which the length of a row is among.
  [[nodiscard]] std::vector<int> likely_strides(const Progress& progress) const;

  /// How badly a layout explains the bytes, in bits for each: a picture read rightly is smooth, and so
  /// compresses well. Absent if the samples have more or fewer bits than the format. `thinning` gives a
  /// rougher answer that many times sooner.
  [[nodiscard]] std::optional<double> cost(const FormatOverride& layout, int thinning = 1) const;

  /// How alike the bytes `distance` apart are: 1 if they are the same, and 0 if unrelated. Absent if too
  /// little was read to tell.
  [[nodiscard]] std::optional<double> likeness(std::int64_t distance, int sample_bytes) const;

  /// How many bytes at the end of each of the first plane's rows never change, beyond those at its start.
  [[nodiscard]] int padding(const FormatOverride& layout) const;

  /// As many of the first plane's rows as were read.
  [[nodiscard]] ImageView first_plane(const FormatOverride& layout) const;

 private:
  std::int64_t length_ = 0;
  std::vector<std::uint8_t> bytes_;
  /// Every layout is judged at the same places, so that chance favours none.
  std::vector<std::int64_t> places_;
};

}  // namespace seamline
