#include "compute/stitch/coverage.h"

#include "compute/core/geometry.h"
#include "compute/stitch/regions.h"

namespace seamline {

std::optional<CameraPixel> camera_at(const Project& project, Rational time, const Vector& direction) {
  const float feather = feather_width(project);
  std::vector<std::pair<CameraPixel, kernels::Standing<float>>> seen;
  float best_score = 0;
  float best_claim = 0;
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    Point pixel;
    if (!project.cameras[i].enabled || !kernels::project(camera_geometry(project, i, time), direction, pixel))
      continue;
    Regions regions;
    const kernels::Region region = regions.add(project.cameras[i]);
    const auto own = standing(region, {regions.polygons.data(), regions.points.data()},
                              static_cast<float>(pixel.x), static_cast<float>(pixel.y));
    best_score = std::max(best_score, own.score);
    best_claim = std::max(best_claim, claim_strength(own, feather));
    seen.push_back({{i, pixel}, own});
  }
  std::optional<CameraPixel> winner;
  float heaviest = 0;
  for (const auto& [where, own] : seen) {
    if (const float weight = blend_weight(own, best_score, best_claim, feather); weight > heaviest) {
      heaviest = weight;
      winner = where;
    }
  }
  return winner;
}

}  // namespace seamline
