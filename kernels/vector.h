// Small vectors over any scalar: float, double, or an automatic-differentiation number, which GLM rejects.
//
// Conventions for the whole engine:
// - Axes are x right, y down, z ahead.
// - Pixel centres are whole numbers, so a picture spans -0.5 to width - 0.5.
// - Angles are radians unless a name says degrees.
#pragma once

#include <cmath>

#include "kernels/portable.h"

namespace seamline::kernels {

inline constexpr double kPi = 3.14159265358979323846;

template <class T>
struct Vec2 {
  T x{}, y{};
  bool operator==(const Vec2&) const = default;
};

template <class T>
struct Vec3 {
  T x{}, y{}, z{};
  bool operator==(const Vec3&) const = default;
};

/// A 3x3 matrix as its three rows.
template <class T>
struct Mat3 {
  Vec3<T> x{T(1), T(0), T(0)}, y{T(0), T(1), T(0)}, z{T(0), T(0), T(1)};
  bool operator==(const Mat3&) const = default;
};

template <class T>
SEAMLINE_INLINE Vec2<T> operator+(const Vec2<T>& a, const Vec2<T>& b) {
  return {a.x + b.x, a.y + b.y};
}
template <class T>
SEAMLINE_INLINE Vec2<T> operator-(const Vec2<T>& a, const Vec2<T>& b) {
  return {a.x - b.x, a.y - b.y};
}
template <class T>
SEAMLINE_INLINE Vec2<T> operator*(const Vec2<T>& a, const T& s) {
  return {a.x * s, a.y * s};
}
template <class T>
SEAMLINE_INLINE T dot(const Vec2<T>& a, const Vec2<T>& b) {
  return a.x * b.x + a.y * b.y;
}

template <class T>
SEAMLINE_INLINE Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class T>
SEAMLINE_INLINE Vec3<T> operator-(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class T>
SEAMLINE_INLINE Vec3<T> operator*(const Vec3<T>& a, const T& s) {
  return {a.x * s, a.y * s, a.z * s};
}
template <class T>
SEAMLINE_INLINE T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
SEAMLINE_INLINE Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class Vec>
SEAMLINE_INLINE auto length(const Vec& a) {
  using std::sqrt;
  return sqrt(dot(a, a));
}
template <class T>
SEAMLINE_INLINE Vec3<T> normalised(const Vec3<T>& a) {
  return a * (T(1) / length(a));
}

/// The angle between two unit vectors; accurate for small angles too.
template <class T>
SEAMLINE_INLINE T angle_between(const Vec3<T>& a, const Vec3<T>& b) {
  using std::atan2;
  return T(2) * atan2(length(a - b), length(a + b));
}

template <class T>
SEAMLINE_INLINE Vec3<T> operator*(const Mat3<T>& m, const Vec3<T>& v) {
  return {dot(m.x, v), dot(m.y, v), dot(m.z, v)};
}
template <class T>
SEAMLINE_INLINE Mat3<T> transposed(const Mat3<T>& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

}  // namespace seamline::kernels
