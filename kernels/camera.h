// A lens placed in a rig: from a direction of the rig's sphere to a pixel.
#pragma once

#include "kernels/lens.h"

namespace seamline::kernels {

template <class T>
struct Camera {
  Lens<T> lens;
  Mat3<T> camera_from_rig;
  /// Where the camera sits in the rig, in units of the distance to the surface that is stitched.
  Vec3<T> offset;
  /// That surface is the unit sphere or, for Hugin's translation, the plane at distance 1 with this normal.
  bool planar = false;
  Vec3<T> plane_normal;
  bool operator==(const Camera&) const = default;
};

/// The pixel that sees the unit vector `direction`, which may lie outside the picture. False if there is
/// none.
template <class T>
SEAMLINE_INLINE bool project(const Camera<T>& camera, const Vec3<T>& direction, Vec2<T>& pixel) {
  Vec3<T> point = direction;
  if (camera.planar) {
    const T along = dot(direction, camera.plane_normal);
    if (!(along > T(0))) return false;
    point = direction * (T(1) / along);
  }
  return project(camera.lens, camera.camera_from_rig * (point - camera.offset), pixel);
}

}  // namespace seamline::kernels
