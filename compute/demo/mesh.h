// The scene's triangles and the shapes from which it is modelled. Lengths are metres. Unlike the rig's
// frame, the scene's has y up, from the paving.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "compute/demo/noise.h"

namespace seamline::demo {

inline constexpr vec3 kUp{0, 1, 0};

enum class Material : std::uint8_t {
  plain,
  glossy,
  paving,
  quarry_tiles,
  stucco,
  ashlar,
  stone,
  glazed_tiles,
  roof,
  wood,
  louvres,
  leaf,  ///< Thin, and lit from both sides.
  land,
  water,
  spray,
};

struct Paint {
  Material material = Material::plain;
  vec3 tint{1};  ///< Linear reflectance.
  /// How much of the sky small and moving things see. At 0 the surface gets a light map instead.
  float openness = 0;
};

struct Surface {
  Paint paint;
  /// Its light map: a grid of probes from edge to edge.
  int first_probe = 0, columns = 0, rows = 0;
};

struct Vertex {
  vec3 position;
  vec3 normal;
  vec2 place;  ///< In the surface, from 0 to 1.
};

struct Triangle {
  std::array<Vertex, 3> corners;
  int surface = 0;
};

struct Mesh {
  std::vector<Triangle> triangles;
  std::vector<Surface> surfaces;
  std::vector<Vertex> probes;
};

/// The horizontal unit vector `angle` from z toward x.
inline vec3 heading(float angle) {
  return {std::sin(angle), 0, std::cos(angle)};
}

/// Adds shapes to a mesh, in a frame of its own.
class Modeller {
 public:
  explicit Modeller(Mesh& mesh) : mesh_(&mesh) {}

  /// A frame at `origin` within this one, turned about `axis`.
  [[nodiscard]] Modeller at(vec3 origin, float angle = 0, vec3 axis = kUp) const;
  [[nodiscard]] vec3 in_scene(vec3 point) const { return origin_ + turned(point); }

  /// A smooth grid of cells over point(column, row). It faces along the cross product of a step along a
  /// row and a step to the next row.
  void sheet(const Paint& paint, int columns, int rows, const std::function<vec3(int, int)>& point) const;
  void panel(const Paint& paint, vec3 corner, vec3 across, vec3 up) const;
  void box(const Paint& paint, vec3 low, vec3 high) const;
  /// Spins (radius, height) pairs, which climb the outside, about the y axis.
  void lathe(const Paint& paint, const std::vector<vec2>& profile, int sides = 16) const;
  void ellipsoid(const Paint& paint, vec3 centre, vec3 radii, int sides = 8) const;
  /// Follows path(0) to path(1), tapering between two radii.
  void tube(const Paint& paint, vec2 radii, int steps, const std::function<vec3(float)>& path) const;
  void rod(const Paint& paint, float radius, vec3 from, vec3 to) const;
  /// A kite from `stalk` to `stalk + along`, shaded as if it leant toward `lean`.
  void leaf(const Paint& paint, vec3 stalk, vec3 along, vec3 half_width, vec3 lean = vec3(0)) const;

 private:
  [[nodiscard]] vec3 turned(vec3 v) const { return axes_[0] * v.x + axes_[1] * v.y + axes_[2] * v.z; }

  Mesh* mesh_;
  vec3 origin_{0};
  std::array<vec3, 3> axes_{vec3(1, 0, 0), kUp, vec3(0, 0, 1)};
};

}  // namespace seamline::demo
