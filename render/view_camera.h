#pragma once

#include <array>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <vector>

#include "compute/core/image.h"
#include "kernels/projection.h"
#include "render/view_mode.h"

namespace seamline {

struct Box {
  glm::dvec2 origin{}, size{};

  [[nodiscard]] glm::dvec2 at(glm::dvec2 fraction) const { return origin + size * fraction; }
  [[nodiscard]] bool contains(glm::dvec2 point) const;
  /// The size is not positive if they do not meet.
  [[nodiscard]] Box intersection(const Box& other) const;
  [[nodiscard]] bool empty() const { return !(size.x > 0 && size.y > 0); }
  bool operator==(const Box&) const = default;
};

/// How the screen looks at the panorama. Each mode lays the sphere, or the sources, on a plane that the
/// screen pans and zooms over.
///
/// A point is a place on the screen in the widget's pixels, from its top left corner. A ray is a direction of
/// any length in the panorama's frame or, in the source view, (x, y, 1) for a place on the plane.
class ViewCamera {
 public:
  [[nodiscard]] ViewMode mode() const { return mode_; }
  void set_mode(ViewMode mode) { mode_ = mode; }
  [[nodiscard]] glm::dvec2 size() const { return size_; }
  void set_size(glm::dvec2 size);
  /// Lays out the source view. An empty size leaves the source out.
  void set_sources(std::span<const Size> sizes);

  /// What the reframe view shows, with the panorama's frame for the rig's. That view has no pan or zoom.
  void set_frame(const kernels::View<double>& frame) { frame_ = frame; }
  [[nodiscard]] const kernels::View<double>& frame() const { return frame_; }

  /// Moves the picture so that what was at `from` comes to `to`.
  void drag(glm::dvec2 from, glm::dvec2 to);
  /// Magnifies, keeping what is at `point` in place. The little planet stays centred.
  void zoom(double factor, glm::dvec2 point);
  void reset();
  /// For look-around and the little planet.
  void look_at(double yaw_degrees, double pitch_degrees);
  /// For look-around: zooms until the longer side spans this angle.
  void set_field(double degrees);
  [[nodiscard]] glm::dvec2 yaw_pitch_degrees() const;

  /// Nothing where there is no picture.
  [[nodiscard]] std::optional<glm::dvec3> ray_at(glm::dvec2 point) const;
  /// It may lie off the screen. Nothing if the view cannot show the direction.
  [[nodiscard]] std::optional<glm::dvec2> point_of(const glm::dvec3& ray) const;
  /// In the middle of the view, where it is least.
  [[nodiscard]] double pixels_per_radian() const;

  /// How far the view bends, from 0 if it is flat to 1 for a little planet.
  [[nodiscard]] double curvature() const;

  /// The parts of the screen, or beyond it, that hold pictures: the cube's faces, a box for each source, or
  /// just one.
  [[nodiscard]] std::vector<Box> panels() const;
  /// As ray_at(), for a point in or on the edge of a known panel.
  [[nodiscard]] glm::dvec3 ray_in(int panel, glm::dvec2 point) const;

  bool operator==(const ViewCamera&) const = default;

 private:
  struct Pose {
    double yaw = 0, pitch = 0;  ///< From the mode's own rest.
    double zoom = 1;
    glm::dvec2 centre{};  ///< On the plane.
    bool operator==(const Pose&) const = default;
  };

  [[nodiscard]] Pose& pose() { return poses_.at(static_cast<std::size_t>(mode_)); }
  [[nodiscard]] const Pose& pose() const { return poses_.at(static_cast<std::size_t>(mode_)); }
  [[nodiscard]] bool is_flat() const;
  [[nodiscard]] glm::dvec2 extent() const;
  [[nodiscard]] double scale() const;
  [[nodiscard]] glm::dmat3 rotation() const;
  [[nodiscard]] glm::dvec2 on_plane(glm::dvec2 point) const;
  [[nodiscard]] glm::dvec2 on_screen(glm::dvec2 place) const;
  void lay_out_sources();
  void keep_in_bounds();

  ViewMode mode_ = ViewMode::look_around;
  glm::dvec2 size_{640, 360};
  std::array<Pose, 6> poses_;
  kernels::View<double> frame_{
      kernels::Projection::reframe, 16, 9, {0.125, 0.125}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  std::vector<Size> source_sizes_;
  std::vector<Box> cells_;  ///< On the plane.
  glm::dvec2 sheet_extent_{1, 1};
};

/// The rotation that turns the z axis to a yaw and pitch in radians.
[[nodiscard]] glm::dmat3 turned_to(glm::dvec2 yaw_pitch);
/// The yaw and pitch of a ray, in radians.
[[nodiscard]] glm::dvec2 bearing_of(const glm::dvec3& ray);

}  // namespace seamline
