// Reads options' values, whatever the locale. Each throws UsageError, saying what it expected.
#pragma once

#include <fmt/format.h>

#include <array>
#include <string_view>

#include "app/cli/arguments.h"
#include "compute/core/names.h"

namespace seamline::cli {

/// Nothing unless the whole text is a number, which may be "nan" or "inf".
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

[[nodiscard]] double read_number(std::string_view text);
[[nodiscard]] std::int64_t read_integer(std::string_view text, std::int64_t low, std::int64_t high);
[[nodiscard]] bool read_switch(std::string_view text);
[[nodiscard]] Size read_size(std::string_view text);
[[nodiscard]] Rational read_rate(std::string_view text);
/// Bits per second, as "50M" or "800k".
[[nodiscard]] int read_kilobits(std::string_view text);
[[nodiscard]] Rational read_seconds(std::string_view text);
[[nodiscard]] FrameRange read_frames(std::string_view text);
[[nodiscard]] PixelFormat read_pixel_format(std::string_view text);
[[nodiscard]] PixelFormat read_output_format(std::string_view text);
[[nodiscard]] std::array<double, 3> read_gains(std::string_view text);
[[nodiscard]] DeviceChoice read_device(std::string_view text);
/// Keeps the offset of `sound`.
[[nodiscard]] Sound read_sound(std::string_view text, Sound sound);

template <class Enum>
[[nodiscard]] std::string choices() {
  return fmt::format("{}", fmt::join(kNames<Enum>, "|"));
}

template <class Enum>
[[nodiscard]] Enum read_choice(std::string_view text) {
  if (const auto value = value_named<Enum>(text)) return *value;
  throw UsageError("expected one of {}", fmt::join(kNames<Enum>, ", "));
}

}  // namespace seamline::cli
