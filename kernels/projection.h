// Output projections: from a pixel of the panorama to a direction of the rig's sphere.
#pragma once

#include "kernels/vector.h"

namespace seamline::kernels {

enum class Projection {
  equirect,
  cubemap,  ///< 3x2: right, left, up; down, front, back. OpenGL's order and orientation.
  eac,      ///< 3x2, equal angles: left, front, right; down, back, up, each with its top toward the right.
  cylindrical,
  rectilinear,
  stereographic,
  fisheye,
  reframe,  ///< Rectilinear when narrow, and bending into stereographic as it widens.
};

template <class T>
struct View {
  Projection projection{};
  int width = 0, height = 0;
  Vec2<T> scale;  ///< Focal lengths per pixel. The cube projections do not use it.
  Mat3<T> rig_from_view;
  T rise_pixels{};
  T curvature{};  ///< For reframe: how far behind the sphere's centre the eye is, from 0 to 1.
  bool operator==(const View&) const = default;
};

SEAMLINE_INLINE bool is_cube(Projection projection) {
  return projection == Projection::cubemap || projection == Projection::eac;
}

/// A pixel's cell in a 3x2 layout, in reading order, and its place there from -1 to 1.
template <class T>
struct CubePoint {
  int face = 0;
  Vec2<T> point;
};

template <class T>
SEAMLINE_INLINE CubePoint<T> cube_point(const View<T>& view, const Vec2<T>& pixel) {
  // EAC pads each row of three faces by two pixels all round.
  const T pad = view.projection == Projection::eac ? T(2) : T(0);
  const T row_height = T(view.height) / T(2);
  const T across = T(3) * (pixel.x + T(0.5) - pad) / (T(view.width) - T(2) * pad);
  const int column = across < T(1) ? 0 : across < T(2) ? 1 : 2;
  const int row = pixel.y + T(0.5) < row_height ? 0 : 1;
  const T down = (pixel.y + T(0.5) - T(row) * row_height - pad) / (row_height - T(2) * pad);
  return {row * 3 + column, {T(2) * (across - T(column)) - T(1), T(2) * down - T(1)}};
}

template <class T>
SEAMLINE_INLINE Vec3<T> cube_ray(const View<T>& view, const Vec2<T>& pixel) {
  using std::tan;
  const CubePoint<T> cell = cube_point(view, pixel);
  const T one = T(1);
  T a = cell.point.x;
  T b = cell.point.y;
  if (view.projection == Projection::cubemap) {
    switch (cell.face) {
      case 0: return {one, b, -a};
      case 1: return {-one, b, a};
      case 2: return {a, -one, b};
      case 3: return {a, one, -b};
      case 4: return {a, b, one};
      default: return {-a, b, -one};
    }
  }
  a = tan(a * T(kPi / 4));
  b = tan(b * T(kPi / 4));
  switch (cell.face) {
    case 0: return {-one, b, a};
    case 1: return {a, b, one};
    case 2: return {one, b, -a};
    case 3: return {-b, one, -a};
    case 4: return {-b, -a, -one};
    default: return {-b, -one, a};
  }
}

/// The unit direction, in the rig's frame, that `pixel` shows. False where the projection has none.
template <class T>
SEAMLINE_INLINE bool view_direction(const View<T>& view, const Vec2<T>& pixel, Vec3<T>& direction) {
  using std::cos, std::sin, std::sqrt;
  const T x = (pixel.x - T(view.width - 1) / T(2)) * view.scale.x;
  const T y = (pixel.y - view.rise_pixels - T(view.height - 1) / T(2)) * view.scale.y;
  Vec3<T> ray{x, y, T(1)};
  bool valid = true;
  switch (view.projection) {
    case Projection::equirect: ray = {cos(y) * sin(x), sin(y), cos(y) * cos(x)}; break;
    case Projection::cubemap:
    case Projection::eac: ray = cube_ray(view, pixel); break;
    case Projection::cylindrical: ray = {sin(x), y, cos(x)}; break;
    case Projection::rectilinear: break;
    case Projection::stereographic: ray.z = T(1) - (x * x + y * y) / T(4); break;
    case Projection::fisheye: {
      const T angle = sqrt(x * x + y * y + T(1e-20));
      ray = {x * sin(angle), y * sin(angle), angle * cos(angle)};
      valid = angle <= T(kPi);
      break;
    }
    case Projection::reframe: {
      const T eye = view.curvature;
      const T slope_squared = (x * x + y * y) / ((T(1) + eye) * (T(1) + eye));
      const T depth = (eye + sqrt(T(1) + slope_squared * (T(1) - eye * eye))) / (T(1) + slope_squared);
      ray.z = (T(1) + eye) * (T(1) - eye / depth);
      break;
    }
  }
  direction = view.rig_from_view * normalised(ray);
  return valid;
}

/// The inverse of view_direction() for an equirectangular view.
template <class T>
SEAMLINE_INLINE Vec2<T> equirect_pixel(const View<T>& view, const Vec3<T>& direction) {
  using std::atan2, std::sqrt;
  const Vec3<T> ray = transposed(view.rig_from_view) * direction;
  return {atan2(ray.x, ray.z) / view.scale.x + T(view.width - 1) / T(2),
          atan2(ray.y, sqrt(ray.x * ray.x + ray.z * ray.z)) / view.scale.y + view.rise_pixels +
              T(view.height - 1) / T(2)};
}

}  // namespace seamline::kernels
