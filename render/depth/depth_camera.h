#pragma once

#include <glm/vec3.hpp>

#include "compute/stereo/depth_map.h"
#include "render/depth/depth_mode.h"
#include "render/view_camera.h"

namespace seamline {

/// How the screen looks at a depth map: it pans and zooms over the flat modes, and orbits the cloud. A point
/// is a place in the widget's pixels, from its top left corner. A place is a fraction of the map each way, so
/// the view holds still when the map is measured at another size.
class DepthCamera {
 public:
  /// From where the cloud is seen, in the map's space.
  struct Eye {
    glm::dvec3 position{};
    glm::dmat3 rotation{1};  ///< From the eye's axes to the map's.
    double focal = 1;        ///< In the widget's pixels.
    double reach = 1;        ///< How far it sees.
  };

  [[nodiscard]] DepthMode mode() const { return mode_; }
  void set_mode(DepthMode mode);
  [[nodiscard]] glm::dvec2 size() const { return size_; }
  void set_size(glm::dvec2 size);
  /// Takes the map's shape and the scene's extent.
  void follow(const DepthMap& map);

  /// Pans a flat mode, and turns the cloud unless it is to `slide`.
  void drag(glm::dvec2 from, glm::dvec2 to, bool slide);
  void zoom(double factor, glm::dvec2 point);
  void reset();

  /// The parts of the screen that each show the map: two for the pair, and otherwise all of it.
  [[nodiscard]] std::vector<Box> panes() const;
  /// Where the whole map lies, from a pane's corner.
  [[nodiscard]] Box picture() const { return sheet_.panels().front(); }
  /// Nothing outside the map.
  [[nodiscard]] std::optional<glm::dvec2> place_at(glm::dvec2 point) const;

  [[nodiscard]] Eye eye() const;
  /// Beyond this distance, points scatter so far along their rays that they would hide the rest of the cloud.
  [[nodiscard]] double cloud_reach() const { return cloud_reach_; }

 private:
  struct Orbit {
    glm::dvec2 turn{};  ///< Yaw and pitch in radians, from the rest.
    double zoom = 1;
    glm::dvec3 shift{};  ///< Of what it turns about, in scene radii.
  };

  [[nodiscard]] glm::dvec2 in_pane(glm::dvec2 point) const;
  [[nodiscard]] glm::dvec2 rest() const;
  [[nodiscard]] double range() const;

  DepthMode mode_ = DepthMode::distance;
  glm::dvec2 size_{640, 360};
  ViewCamera sheet_ = flat_camera();
  Orbit orbit_;
  bool surrounds_ = false;  ///< The scene lies round the cameras, and not ahead of them.
  glm::dvec3 middle_{0, 0, 1};
  double radius_ = 1;
  double cloud_reach_ = 1;
  double span_ = 1;  ///< The tangent of half the angle that shows it all.

  [[nodiscard]] static ViewCamera flat_camera();
};

}  // namespace seamline
