#pragma once

#include <glm/vec3.hpp>

#include "kernels/vector.h"

namespace seamline {

/// Kernels have a vector of their own, because GLM's cannot hold lanes or Ceres's jets.
template <class T>
[[nodiscard]] glm::dvec3 to_glm(const kernels::Vec3<T>& vector) {
  return {vector.x, vector.y, vector.z};
}

}  // namespace seamline
