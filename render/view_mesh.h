#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

namespace seamline {

class ViewCamera;

/// Triangles over the visible part of a view, fine enough that rays interpolated across them err by under a
/// fifth of a pixel. That leaves the shader no trigonometry, which software OpenGL is slow at.
struct ViewMesh {
  struct Vertex {
    glm::vec2 position;  ///< OpenGL's, from -1 to 1.
    glm::vec3 ray;
  };
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

/// `pixel_ratio` is the screen's pixels per pixel of the view.
[[nodiscard]] ViewMesh mesh_of(const ViewCamera& view, double pixel_ratio);

}  // namespace seamline
