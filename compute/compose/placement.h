// Turns an overlay's values at one time into geometry.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>

#include "compute/core/project.h"
#include "kernels/compose/overlay.h"

namespace seamline {

inline constexpr double kWidestStickerDegrees = 179;

/// An output's view with directions in the panorama's frame, where overlays lie.
[[nodiscard]] kernels::View<float> panorama_view(const Output& output, Rational time);

/// For a picture of that size, and without its texels. A caption is placed in `frame`'s pixels.
[[nodiscard]] kernels::PlacedOverlay place_overlay(const Overlay& overlay, Size picture, Rational time,
                                                   const kernels::View<float>& frame);

/// The direction of a point of the picture, which runs from -1 to 1 each way. Absent past a pole, or where
/// a caption's frame shows nothing.
[[nodiscard]] std::optional<glm::dvec3> direction_of(const kernels::PlacedOverlay& overlay,
                                                     const kernels::View<float>& frame, glm::vec2 point);
/// The reverse, for a unit direction. It goes on past the picture's edges.
[[nodiscard]] std::optional<glm::vec2> point_of(kernels::PlacedOverlay overlay,
                                                const kernels::View<float>& frame,
                                                const glm::dvec3& direction);
/// As Overlay::offset. The frame is not a cube.
[[nodiscard]] std::optional<Point> place_in_frame(const kernels::View<float>& frame,
                                                  const glm::dvec3& direction);

/// Makes a caption show where it lies in `frame`, in an output that is another view of the sphere.
void view_from_elsewhere(kernels::PlacedOverlay& caption, const kernels::View<float>& frame);

/// A sticker at the nadir, wide enough to hide a tripod.
[[nodiscard]] Overlay nadir_patch(const std::filesystem::path& file);

}  // namespace seamline
