#include "compute/masks/shot/blend_weights.h"

#include <algorithm>

namespace seamline {
namespace {

constexpr int kChannels = 3;
constexpr int kSwatchSide = 16;

void offer(Blended& point, int camera, std::uint8_t weight) {
  if (weight <= point.second_weight) return;
  point.second = static_cast<std::uint8_t>(camera);
  point.second_weight = weight;
  if (weight <= point.first_weight) return;
  std::swap(point.first, point.second);
  std::swap(point.first_weight, point.second_weight);
}

}  // namespace

Project weighing_project(Project project) {
  project.sources.assign(project.cameras.size(), {});
  project.parallax = {};
  project.overlays.clear();
  project.look = {};
  // Multiband blending would take the flat colours for a mismatch, and spread them.
  if (project.blend == Blend::multiband) project.blend = Blend::feather;
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    project.cameras[i].source = i;
    project.cameras[i].correction = {};
  }
  return project;
}

Image flat_picture(const std::shared_ptr<Device>& device, std::array<std::uint8_t, 3> rgb) {
  const Image image = Image::allocate(device, {{kSwatchSide, kSwatchSide}, PixelFormat::rgba}, Memory::host);
  for (int y = 0; y < kSwatchSide; ++y) {
    for (int i = 0; i < 4 * kSwatchSide; ++i) image.view().row(0, y)[i] = i % 4 == 3 ? 255 : rgb.at(i % 4);
  }
  return to_device(device, image);
}

BlendWeights::BlendWeights(std::shared_ptr<Device> device)
    : device_(std::move(device)),
      stitcher_(device_),
      swatches_{flat_picture(device_, {255, 0, 0}), flat_picture(device_, {0, 255, 0}),
                flat_picture(device_, {0, 0, 255}), flat_picture(device_, {0, 0, 0})} {}

std::vector<Blended> BlendWeights::at(const Project& project, Rational time, const Grid& grid) {
  const int cameras = static_cast<int>(project.cameras.size());
  Project flat = weighing_project(project);
  flat.horizon = {};
  flat.stabilisation = {};
  const Output output{.size = {grid.width, grid.height}, .sampling = Sampling::bilinear};
  const Image target = Image::allocate(device_, {output.size, PixelFormat::rgba});
  std::vector<Blended> weights(grid.points());
  for (int first = 0; first < cameras; first += kChannels) {
    const int count = std::min(kChannels, cameras - first);
    std::vector<Image> frames(cameras, swatches_.back());
    std::copy_n(swatches_.begin(), count, frames.begin() + first);
    stitcher_.stitch(flat, output, time, frames, target);
    stitcher_.queue().wait();
    const Image picture = to_host(device_, target);
    for (int y = 0; y < grid.height; ++y) {
      const std::uint8_t* pixel = picture.view().row(0, y);
      for (int x = 0; x < grid.width; ++x, pixel += 4) {
        for (int i = 0; i < count; ++i) offer(weights[y * grid.width + x], first + i, pixel[i]);
      }
    }
  }
  return weights;
}

}  // namespace seamline
