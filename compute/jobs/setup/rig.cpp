#include "compute/jobs/setup/rig.h"

#include <algorithm>
#include <cmath>

#include "compute/core/camera_list.h"
#include "compute/core/error.h"
#include "compute/core/geometry.h"
#include "compute/core/limits.h"
#include "compute/jobs/setup/presets.h"

namespace seamline {
namespace {

/// Runs an edit, after which an output size that was the default still is.
template <class Edit>
void keeping_detail(Project& project, const Edit& edit) {
  const bool was_default = project.output.size == detail_size(project, project.output);
  edit();
  if (was_default) project.output.size = detail_size(project, project.output);
}

std::vector<int> all_but(const Project& project, int camera) {
  std::vector<int> others;
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    if (i != camera) others.push_back(i);
  }
  return others;
}

}  // namespace

std::vector<Size> source_sizes(const Project& project) {
  std::vector<Size> sizes(project.sources.size(), kStandInSize);
  for (auto camera = project.cameras.rbegin(); camera != project.cameras.rend(); ++camera) {
    sizes.at(camera->source) = camera->size;
  }
  return sizes;
}

void resize_camera(Camera& camera, Size size) {
  if (camera.size == size) return;
  const double scale = static_cast<double>(size.width) / camera.size.width;
  const auto edge_x = [&](double x) { return x * scale; };
  const auto edge_y = [&](double y) { return (y - camera.size.height / 2.0) * scale + size.height / 2.0; };
  camera.lens.focal_pixels *= scale;
  for (Point* length :
       {&camera.lens.shift_pixels, &camera.lens.shear_pixels, &camera.correction.vignetting_shift_pixels}) {
    *length = *length * scale;
  }
  if (Crop& crop = camera.crop; crop.shape != CropShape::none) {
    crop = {crop.shape, edge_x(crop.left), edge_x(crop.right), edge_y(crop.top), edge_y(crop.bottom)};
  }
  const auto move = [&](auto& point) {
    point.x = edge_x(point.x + 0.5) - 0.5;
    point.y = edge_y(point.y + 0.5) - 0.5;
  };
  for (PolygonMask& mask : camera.masks) std::ranges::for_each(mask.points, move);
  for (Stroke& stroke : camera.strokes) {
    for (Vector& point : stroke.points) {
      move(point);
      point.z *= scale;
    }
  }
  camera.size = size;
}

void split_into_two_lenses(Project& project, int camera) {
  if (project.cameras.size() >= kMaxCameras) throw Error("a project has at most {} cameras", kMaxCameras);
  const Camera whole = project.cameras.at(camera);
  std::vector<Camera> lenses = side_by_side(whole.size);
  for (Camera& lens : lenses) {
    lens.source = whole.source;
    lens.enabled = whole.enabled;
    lens.provenance = Provenance::guessed;
    const glm::dvec3 angles = angles_of(rotation_of(whole.orientation, 0) * rotation_of(lens.orientation, 0));
    // Rounded, so that 180 degrees does not come back as 179.99999999999997.
    const auto tidy = [](double degrees) { return std::round(degrees * 1e6) / 1e6 + 0.0; };
    lens.orientation = {tidy(angles.x), tidy(angles.y), tidy(angles.z)};
  }
  std::vector<Camera> cameras = project.cameras;
  cameras.insert(cameras.erase(cameras.begin() + camera), lenses.begin(), lenses.end());
  std::vector<int> origins = all_but(project, camera);
  origins.insert(origins.begin() + camera, lenses.size(), kNewCamera);
  keeping_detail(project, [&] { replace_cameras(project, std::move(cameras), origins); });
}

void remove_camera(Project& project, int camera) {
  const int source = project.cameras.at(camera).source;
  project = with_cameras(project, all_but(project, camera));
  if (std::ranges::count(project.cameras, source, &Camera::source) > 0) return;
  project.sources.erase(project.sources.begin() + source);
  for (Camera& other : project.cameras) {
    if (other.source > source) --other.source;
  }
}

void fit_cameras(Project& project, int source, Size size) {
  keeping_detail(project, [&] {
    for (Camera& camera : project.cameras) {
      if (camera.source == source) resize_camera(camera, size);
    }
  });
}

}  // namespace seamline
