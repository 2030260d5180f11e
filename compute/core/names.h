// The names that enumerations have in project files and on the command line.
#pragma once

#include <optional>
#include <string_view>

#include "compute/core/project.h"

namespace seamline {

/// The names of an enumeration's values, in the order of those values.
template <class Enum>
inline constexpr std::array<std::string_view, 0> kNames{};

template <>
inline constexpr auto kNames<LensModel> = std::to_array<std::string_view>(
    {"rectilinear", "equidistant", "equisolid", "stereographic", "orthographic", "thoby", "cylindrical",
     "equirectangular", "brown-conrady", "kannala-brandt", "mei", "double-sphere"});
template <>
inline constexpr auto kNames<Projection> = std::to_array<std::string_view>(
    {"equirect", "cubemap", "eac", "cylindrical", "rectilinear", "stereographic", "fisheye", "reframe"});
template <>
inline constexpr auto kNames<Blend> = std::to_array<std::string_view>({"hard", "feather", "multiband"});
template <>
inline constexpr auto kNames<Sampling> = std::to_array<std::string_view>({"bilinear", "bicubic"});
template <>
inline constexpr auto kNames<CropShape> = std::to_array<std::string_view>({"none", "rectangle", "circle"});
template <>
inline constexpr auto kNames<MaskRole> = std::to_array<std::string_view>({"exclude", "include"});
template <>
inline constexpr auto kNames<Brush> = std::to_array<std::string_view>({"exclude", "include", "erase"});
template <>
inline constexpr auto kNames<Provenance> = std::to_array<std::string_view>({"given", "guessed", "measured",
                                                                            "inferred"});
template <>
inline constexpr auto kNames<PointOrigin> = std::to_array<std::string_view>({"user", "imported", "fitted",
                                                                             "held-out"});
template <>
inline constexpr auto kNames<StereoMethod> = std::to_array<std::string_view>({"census", "sgm"});
template <>
inline constexpr auto kNames<Easing> = std::to_array<std::string_view>({"linear", "smooth", "hold"});
template <>
inline constexpr auto kNames<ColourMatrix> = std::to_array<std::string_view>({"601", "709", "2020"});
template <>
inline constexpr auto kNames<ColourRange> = std::to_array<std::string_view>({"limited", "full"});
template <>
inline constexpr auto kNames<Transfer> = std::to_array<std::string_view>({"sdr", "linear", "pq", "hlg"});
template <>
inline constexpr auto kNames<Primaries> = std::to_array<std::string_view>({"709", "2020"});
template <>
inline constexpr auto kNames<ChromaSiting> = std::to_array<std::string_view>({"left", "centre", "top-left"});
template <>
inline constexpr auto kNames<SoundChoice> = std::to_array<std::string_view>({"auto", "camera", "file",
                                                                             "none"});
template <>
inline constexpr auto kNames<Codec> = std::to_array<std::string_view>({"h264", "hevc", "av1", "prores",
                                                                       "ffv1"});

template <>
inline constexpr auto kNames<LiveKind> = std::to_array<std::string_view>({"stream", "device", "pipe",
                                                                          "file"});
template <>
inline constexpr auto kNames<Steadying> = std::to_array<std::string_view>({"off", "smooth", "lock"});
template <>
inline constexpr auto kNames<MotionOrigin> = std::to_array<std::string_view>({"picture", "gyro"});
template <>
inline constexpr auto kNames<OverlayKind> = std::to_array<std::string_view>({"sticker", "layer", "caption"});

template <class Enum>
[[nodiscard]] std::string_view name_of(Enum value) {
  return kNames<Enum>.at(static_cast<std::size_t>(value));
}

template <class Enum>
[[nodiscard]] std::optional<Enum> value_named(std::string_view name) {
  for (std::size_t i = 0; i < kNames<Enum>.size(); ++i) {
    if (kNames<Enum>[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace seamline
