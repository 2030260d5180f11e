// Finds the triangles that a ray, or a narrow bundle of rays, may meet.
#pragma once

#include <optional>

#include "compute/demo/mesh.h"

namespace seamline::demo {

/// The space in front of four planes through one point.
struct Beam {
  vec3 origin;
  std::array<vec3, 4> normals;
};

struct Hit {
  const Triangle* triangle = nullptr;
  const Surface* surface = nullptr;
  float distance = 0;
};

/// A mesh in a hierarchy of bounding boxes.
class TriangleTree {
 public:
  explicit TriangleTree(Mesh mesh);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] std::optional<Hit> trace(vec3 origin, vec3 direction) const;
  /// Appends, without distances, at least the triangles that reach into the beam.
  void gather(const Beam& beam, std::vector<Hit>& found) const;

 private:
  struct Node {
    vec3 low, high;
    int first = 0;  ///< A leaf's first triangle, or the first of two child nodes.
    int count = 0;  ///< Of a leaf's triangles.
  };
  struct Item;
  void split(int node, Item* begin, Item* end, int first, int depth);

  Mesh mesh_;
  std::vector<Node> nodes_;
};

}  // namespace seamline::demo
