#include "render/view_mesh.h"

#include <cmath>
#include <glm/common.hpp>

#include "render/view_camera.h"

namespace seamline {

ViewMesh mesh_of(const ViewCamera& view, double pixel_ratio) {
  // A chord errs by the square of its length, over the pixels per radian. The other views are linear.
  const bool curved = view.mode() == ViewMode::equirect || view.mode() == ViewMode::little_planet ||
                      view.mode() == ViewMode::reframe;
  const double cell_pixels = std::sqrt(0.7 * view.pixels_per_radian() / pixel_ratio);

  ViewMesh mesh;
  const std::vector<Box> panels = view.panels();
  for (std::size_t panel = 0; panel < panels.size(); ++panel) {
    const Box box = panels[panel].intersection({{}, view.size()});
    if (box.empty()) continue;
    const glm::uvec2 cells = curved ? glm::uvec2(glm::ceil(box.size / cell_pixels)) : glm::uvec2(1);
    for (unsigned y = 0; y <= cells.y; ++y) {
      for (unsigned x = 0; x <= cells.x; ++x) {
        const glm::dvec2 point = box.at(glm::dvec2(x, y) / glm::dvec2(cells));
        const auto here = static_cast<std::uint32_t>(mesh.vertices.size());
        mesh.vertices.push_back(
            {(point / view.size() - 0.5) * glm::dvec2(2, -2), view.ray_in(static_cast<int>(panel), point)});
        if (x == 0 || y == 0) continue;
        const std::uint32_t above = here - cells.x - 1;
        mesh.indices.insert(mesh.indices.end(), {above - 1, above, here - 1, above, here, here - 1});
      }
    }
  }
  return mesh;
}

}  // namespace seamline
