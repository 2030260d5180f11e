// What a picture of the sphere says about which way is up.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "compute/core/image.h"

namespace seamline::layout {

/// A short piece of a straight edge.
struct Edgelet {
  glm::vec3 place;
  glm::vec3 normal;     ///< Of the great circle along which it runs.
  float weight = 0;     ///< From 0 to 1.
  float spread = 0;     ///< Radians within which its direction is known.
  float sharpness = 0;  ///< How much more a match says for that.
};

struct SkyPatch {
  glm::dvec3 direction{0};
  double share = 0;  ///< Of all that was seen.
};

struct SceneCues {
  /// By region of the sphere, so that one busy object cannot outvote the rest.
  std::vector<std::vector<Edgelet>> regions;
  std::vector<SkyPatch> sky;
  /// Towards what is brighter than the rest. Its length is 0.75 if that is one half of the sphere.
  glm::dvec3 light{0};
  glm::dvec3 gaze{0};    ///< The mean direction of what was seen: nothing for a whole sphere.
  glm::dmat3 spread{0};  ///< The covariance of those directions.
};

/// The size of face for which the cues are made.
inline constexpr int kCueFaceSize = 512;

/// `cube` is a Projection::cubemap in rgba, in the host's memory, and transparent where nothing was seen.
[[nodiscard]] SceneCues cues_of(const ImageView& cube);

}  // namespace seamline::layout
