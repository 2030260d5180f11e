#include "tests/support/scene.h"

#include <tbb/parallel_for.h>

#include <glm/glm.hpp>
#include <glm/gtc/constants.hpp>

#include "compute/core/geometry.h"
#include "compute/device/convert.h"

namespace seamline::test {
namespace {

const std::shared_ptr<Device>& host() {
  static const auto device = Device::open(DeviceChoice::cpu);
  return device;
}

Image converted(const Image& image, const ImageFormat& format) {
  Image result = Image::allocate(host(), format);
  convert(*host()->make_queue(), image, result);
  return result;
}

glm::u16vec4& texel(const Image& rgba64, int x, int y) {
  return reinterpret_cast<glm::u16vec4*>(rgba64.view().row(0, y))[x];
}

/// The factor by which the correction's inverse dims each channel's signal at a pixel.
glm::vec3 dimming(const Camera& camera, int x, int y) {
  const Correction& correction = camera.correction;
  if (correction == Correction{}) return glm::vec3(1);
  const glm::dvec2 size(camera.size.width, camera.size.height);
  const glm::dvec2 shift(correction.vignetting_shift_pixels.x, correction.vignetting_shift_pixels.y);
  const glm::dvec2 offset = glm::dvec2(x, y) - (size - 1.0) / 2.0 - shift;
  const double q = 4 * dot(offset, offset) / dot(size, size);
  const auto& terms = correction.vignetting;
  const double light = (terms[0] + q * (terms[1] + q * (terms[2] + q * terms[3]))) /
                       std::exp2(correction.exposure_stops.at({}));
  const glm::vec3 tinted = light / glm::dvec3(correction.red_gain.at({}), 1, correction.blue_gain.at({}));
  return pow(tinted, glm::vec3(static_cast<float>(1 / correction.gamma)));
}

}  // namespace

Scene waves(float cycles, float phase) {
  return [=](const glm::vec3& direction) {
    const auto wave = [&](glm::vec3 along, float start) {
      return std::sin(cycles * dot(along, direction) + start + phase);
    };
    const float shade = 0.2F * wave({0.6F, 0.5F, 0.62F}, 1) + 0.1F * wave({-0.7F, 0.65F, 0.2F}, 2);
    return glm::vec3(0.5F + shade) +
           0.1F * glm::vec3(wave({0.1F, -0.2F, 0.1F}, 3), direction.y, wave({0.2F, 0.1F, -0.15F}, 4));
  };
}

Camera camera_of(LensModel model, Size size, double fov_degrees, glm::dvec3 yaw_pitch_roll) {
  Camera camera{.size = size,
                .lens = {.model = model},
                .orientation = {yaw_pitch_roll.x, yaw_pitch_roll.y, yaw_pitch_roll.z}};
  camera.lens.focal_pixels = focal_for_fov(camera, size.width, fov_degrees);
  return camera;
}

Project project_of(std::vector<Camera> cameras, Size panorama) {
  Project project{.sources = std::vector<Source>(cameras.size()),
                  .cameras = std::move(cameras),
                  .output = {.size = panorama}};
  for (int source = 0; Camera & camera : project.cameras) camera.source = source++;
  return project;
}

Project benchmark_rig(int number, int shrink) {
  std::vector<Camera> cameras;
  const auto rig = [&](Size size, double fov_degrees, int width, std::initializer_list<glm::dvec3> poses) {
    size = {size.width / shrink, size.height / shrink};
    for (const glm::dvec3& pose : poses) {
      Camera& camera = cameras.emplace_back(camera_of(LensModel::equidistant, size, fov_degrees, pose));
      if (size.width == size.height)
        camera.crop = {CropShape::circle, 0, 1.0 * size.width, 0, 1.0 * size.height};
    }
    return project_of(cameras, {width / shrink, width / shrink / 2});
  };
  if (number == 1) {
    return rig({3840, 2160}, 150, 7680,
               {{0, 0, 0}, {90, 0, 90}, {180, 0, 0}, {-90, 0, 90}, {0, 90, 90}, {0, -90, 90}});
  }
  if (number == 2) return rig({2880, 2880}, 195, 5760, {{0, 0, 0}, {180, 0, 0}});
  return rig({1920, 1440}, 190, 4096, {{0, 0, 90}, {90, 0, 90}, {180, 0, 90}, {-90, 0, 90}});
}

Image paint(const ImageFormat& format, const std::function<glm::vec3(int, int)>& colour) {
  const Image canvas = Image::allocate(host(), {format.size, PixelFormat::rgba64, format.colour});
  tbb::parallel_for(0, format.size.height, [&](int y) {
    for (int x = 0; x < format.size.width; ++x) {
      texel(canvas, x, y) = clamp(glm::vec4(colour(x, y), 1), 0.0F, 1.0F) * 65535.0F + 0.5F;
    }
  });
  return converted(canvas, format);
}

Image film(const Project& project, int camera, const Scene& scene, PixelFormat pixels,
           const ColourSpec& colour) {
  const Size size = project.cameras[camera].size;
  const auto geometry = camera_geometry(project, camera, {});
  // Inverting a lens is slow, so a large picture interpolates between nodes a fifth of a degree apart.
  struct Node {
    glm::vec3 direction, dimming;
  };
  const int step = is_panoramic(geometry.lens.model) ? 1 : 1 + size.width / 600;
  const int across = size.width / step + 2;
  std::vector<Node> nodes(static_cast<std::size_t>(across) * (size.height / step + 2));
  tbb::parallel_for(0, static_cast<int>(nodes.size()), [&](int i) {
    const glm::ivec2 at = glm::ivec2(i % across, i / across) * step;
    const auto ray = unproject(geometry, {1.0 * at.x, 1.0 * at.y});
    nodes[i] = ray ? Node{{ray->x, ray->y, ray->z}, dimming(project.cameras[camera], at.x, at.y)}
                   : Node{{0, 0, 1}, {}};
  });
  return paint({size, pixels, colour}, [&](int x, int y) {
    const Node* upper = &nodes[y / step * across + x / step];
    const glm::vec2 past = glm::vec2(x % step, y % step) / static_cast<float>(step);
    const auto between = [&](glm::vec3 Node::*part) {
      return mix(mix(upper[0].*part, upper[1].*part, past.x),
                 mix(upper[across].*part, upper[across + 1].*part, past.x), past.y);
    };
    return scene(normalize(between(&Node::direction))) * between(&Node::dimming);
  });
}

std::vector<Image> film_all(const std::shared_ptr<Device>& device, const Project& project, const Scene& scene,
                            PixelFormat pixels, const ColourSpec& colour) {
  std::vector<Image> frames(project.sources.size());
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    frames[project.cameras[i].source] = to_device(device, film(project, i, scene, pixels, colour));
  }
  return frames;
}

Picture::Picture(const std::shared_ptr<Device>& device, const Image& image)
    : image_(converted(to_host(device, image), {image.size(), PixelFormat::rgba64, image.format().colour})) {}

glm::vec4 Picture::at(int x, int y) const {
  return glm::vec4(texel(image_, x, y)) / 65535.0F;
}

Difference difference(const Picture& picture,
                      const std::function<std::optional<glm::vec3>(int, int)>& truth) {
  // Each row's sum of squares, count and largest error.
  std::vector<glm::dvec3> rows(picture.size().height, glm::dvec3(0));
  tbb::parallel_for(0, picture.size().height, [&](int y) {
    for (int x = 0; x < picture.size().width; ++x) {
      const auto expected = truth(x, y);
      if (!expected) continue;
      const glm::dvec3 error = abs(glm::vec3(picture.at(x, y)) - *expected);
      rows[y] = {rows[y].x + dot(error, error), rows[y].y + 3,
                 std::max({rows[y].z, error.x, error.y, error.z})};
    }
  });
  glm::dvec3 all(0);
  for (const glm::dvec3& row : rows) all = {all.x + row.x, all.y + row.y, std::max(all.z, row.z)};
  // Comparing nothing must not pass.
  if (all.y == 0) return {0, 255};
  return {10 * std::log10(all.y / all.x), 255 * all.z};
}

glm::vec3 equirect_direction(Size size, int x, int y) {
  const glm::vec2 angles = ((glm::vec2(x, y) + 0.5F) / glm::vec2(size.width, size.height) - 0.5F) *
                           glm::vec2(glm::two_pi<float>(), glm::pi<float>());
  return {std::cos(angles.y) * std::sin(angles.x), std::sin(angles.y),
          std::cos(angles.y) * std::cos(angles.x)};
}

Difference difference(const Picture& panorama, const Scene& scene) {
  return difference(panorama, [&](int x, int y) {
    return std::optional(scene(equirect_direction(panorama.size(), x, y)));
  });
}

}  // namespace seamline::test
