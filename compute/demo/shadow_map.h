#pragma once

#include "compute/demo/mesh.h"

namespace seamline::demo {

/// The courtyard's depth as seen from the sun.
class ShadowMap {
 public:
  explicit ShadowMap(const Mesh& mesh);

  /// How much of the sun reaches a point of a surface that faces it, from 0 to 1. A shadow's edge softens
  /// with its distance from what casts it.
  [[nodiscard]] float sunlight(vec3 position, vec3 normal) const;

 private:
  void draw(const Triangle& triangle);

  std::vector<float> heights_;  ///< Toward the sun.
};

}  // namespace seamline::demo
