#include "ui/point_editor/pair_pictures.h"

#include <cmath>
#include <glm/glm.hpp>

#include "app/document/edits/point_edits.h"
#include "compute/core/geometry.h"
#include "ui/format_panel/display_image.h"

namespace seamline {

std::vector<QImage> picture_levels(const std::shared_ptr<Device>& device, const Image& frame) {
  constexpr int kSmallestSide = 200;
  std::vector<QImage> levels{display_image(device, frame).convertToFormat(QImage::Format_RGB32)};
  while (std::min(levels.back().width(), levels.back().height()) >= 2 * kSmallestSide) {
    levels.push_back(
        levels.back().scaled(levels.back().size() / 2, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
  }
  return levels;
}

QImage overlap_shade(const Project& project, Rational time, int camera, int other) {
  constexpr int kSide = 240;
  const CameraSight here(project, camera, time);
  const CameraSight there(project, other, time);
  const Size size = project.cameras[camera].size;
  QImage shade(kSide, kSide, QImage::Format_ARGB32_Premultiplied);
  bool overlaps = false;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const auto direction =
          here.direction_of({(x + 0.5) * size.width / kSide - 0.5, (y + 0.5) * size.height / kSide - 0.5});
      const bool shared = direction && there.pixel_of(*direction);
      overlaps |= shared;
      shade.setPixel(x, y, qRgba(0, 0, 0, shared ? 0 : 120));
    }
  }
  return overlaps ? shade.scaled(shade.size() / 2, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                  : QImage();
}

int upright_turns(const Project& project, Rational time, int camera) {
  const glm::dmat3 pose =
      panorama_from_rig(project, time) * rotation_of(project.cameras[camera].orientation, time);
  const glm::dvec3 down = glm::dvec3(0, 1, 0) * pose;
  return static_cast<int>(std::lround(std::atan2(down.x, down.y) / (kernels::kPi / 2)));
}

}  // namespace seamline
