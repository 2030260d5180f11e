// The lit courtyard: from what a ray meets to the light that comes back along it.
#pragma once

#include "compute/core/progress.h"
#include "compute/demo/shadow_map.h"
#include "compute/demo/triangle_tree.h"

namespace seamline::demo {

/// What moves, at one time.
struct Moment {
  explicit Moment(double time_seconds);

  /// Rectangles of paving outside which the ball casts no shade, as centres; each reaches kShadeReach.
  [[nodiscard]] std::array<vec3, 2> ball_shades() const;
  static constexpr float kShadeReach = 0.36F;

  float seconds;  ///< Into the loop.
  vec3 ball;
  TriangleTree parts;
};

struct Ray {
  vec3 origin;
  vec3 direction;     ///< Of unit length.
  vec3 right, below;  ///< What the next pixels add to the direction.
};

/// Whatever stands still, with its shadows and bounced light worked out once.
class Scene {
 public:
  /// Built on first use, on every core: make the first call outside any parallel loop.
  static const Scene& get(const Progress& progress = {});

  [[nodiscard]] const TriangleTree& parts() const { return parts_; }
  /// Linear. A hit without a triangle stands for the sky.
  [[nodiscard]] vec3 light(const Ray& ray, const Hit& hit, const Moment& moment) const;

 private:
  explicit Scene(const Progress& progress);
  void bounce_light(int rays, const Progress& progress);
  [[nodiscard]] vec3 ambient(const Surface& surface, const Vertex& point) const;
  [[nodiscard]] vec3 water(const Ray& ray, vec3 position, const Moment& moment) const;

  TriangleTree parts_;
  ShadowMap shadows_;
  std::vector<vec3> ambient_;  ///< The mean light from sky and surroundings at each of the mesh's probes.
};

}  // namespace seamline::demo
