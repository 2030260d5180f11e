#pragma once

#include <glm/mat3x3.hpp>
#include <memory>
#include <optional>

#include "compute/core/image.h"

namespace seamline::steady {

/// Of the whole equirectangular pictures that are tracked.
inline constexpr Size kTrackedSize{1024, 512};

/// Follows a few hundred patches, spread evenly over the sphere, from picture to picture. Each is matched
/// against the way it first looked, so errors do not add up while it lasts. It keeps no picture.
class SphereTracker {
 public:
  /// `cover` is rgba on the host, and opaque where the pictures will show anything.
  explicit SphereTracker(const ImageView& cover);
  SphereTracker(const SphereTracker&) = delete;
  SphereTracker& operator=(const SphereTracker&) = delete;
  ~SphereTracker();

  /// `picture` is gray8 on the host. Returns the rotation that takes the scene's directions in the last
  /// picture to those in this one: nothing for the first, or where too little could be followed.
  [[nodiscard]] std::optional<glm::dmat3> next(const ImageView& picture);
  /// The next picture does not follow the last.
  void forget();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline::steady
