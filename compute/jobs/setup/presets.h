// Cameras for pictures of which only the size is known. Camera i uses source i unless it says otherwise.
#pragma once

#include <span>
#include <vector>

#include "compute/jobs/setup/preset_library.h"

namespace seamline {

/// What the circle of a 360° camera's lens usually spans.
inline constexpr double kDualFisheyeDegrees = 195;

/// And that of any other circular fisheye.
inline constexpr double kFisheyeDegrees = 180;

/// For a source whose size is not known yet.
inline constexpr Size kStandInSize{1920, 1080};

/// Whether the sides have the same ratio, but for rounding.
[[nodiscard]] bool same_shape(Size a, Size b);

/// An equidistant fisheye whose circle spans `degrees`. `shift` is from the middle of the picture.
[[nodiscard]] Camera fisheye(Size size, double diameter_pixels, double degrees, Point shift = {});

/// Front on the left and back on the right, both in source 0. The circles are half the width across.
[[nodiscard]] std::vector<Camera> side_by_side(Size size);

/// Even steps clockwise, from -180 to 180.
[[nodiscard]] double ring_yaw_degrees(int place, std::size_t count);

/// Turns the cameras to even steps of yaw, and gives each its own source.
[[nodiscard]] std::vector<Camera> in_a_ring(std::vector<Camera> cameras);

/// A full-frame lens that overlaps its neighbours in a ring of `count`. A picture on its side meets them
/// with its top and bottom.
[[nodiscard]] Camera ring_lens(Size size, std::size_t count, bool on_its_side = false);
/// The same for a fisheye's circle.
[[nodiscard]] Camera ring_fisheye(Size size, std::size_t count, double diameter_pixels);

[[nodiscard]] std::vector<Preset> built_in_presets();

/// The cameras of a built-in preset, as Provenance::guessed. Throws Error if there is none of that name for
/// so many pictures.
[[nodiscard]] std::vector<Camera> preset_cameras(std::string_view name, std::span<const Size> sizes);

}  // namespace seamline
