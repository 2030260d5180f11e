#include "tests/frame/shaky.h"

#include <fmt/core.h>

#include <fstream>
#include <random>

#include "compute/calibrate/rotation.h"
#include "compute/core/geometry.h"
#include "tests/calibrate/rigs.h"

namespace seamline::test {

glm::dmat3 Shake::attitude(double seconds) const {
  std::mt19937 random(seed);
  const auto draw = [&] { return static_cast<double>(random()) / std::mt19937::max(); };
  glm::dvec3 turn(0);
  for (int axis = 0; axis < 3; ++axis) {
    for (const double hertz : {1.0, 2.2, 4.8})
      turn[axis] += std::sin(2 * kernels::kPi * (hertz * (1 + draw() / 4) * seconds + draw())) / hertz;
  }
  return rotation_of({pan_degrees_per_second * seconds, 0.0, lean_degrees}, 0) *
         calib::rotation_by(turn * glm::radians(degrees));
}

World blotches() {
  static const Panorama panorama({1024, 512}, [](const glm::vec3& ray) { return glm::vec3(rubble(ray)); });
  return
      [scene = panorama.scene(120)](double, const glm::vec3&, const glm::vec3& ray) { return scene(ray).g; };
}

Project two_fisheyes(int side) {
  std::vector<Camera> cameras;
  for (const double yaw : {0.0, 180.0}) {
    cameras.push_back(camera_of(LensModel::equidistant, {side, side}, 195, {yaw, 0, 0}));
    cameras.back().crop = {CropShape::circle, 0, 1.0 * side, 0, 1.0 * side};
  }
  return project_of(cameras, {512, 256});
}

Project film_shaken(const std::filesystem::path& folder, Project rig, const Shake& shake, const World& world,
                    int frames) {
  std::minstd_rand random(shake.seed);
  for (int camera = 0; camera < std::ssize(rig.cameras); ++camera) {
    const Size size = rig.cameras[camera].size;
    const auto geometry = camera_geometry(rig, camera, 0);
    std::vector<glm::vec3> rays;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const Vector ray = unproject(geometry, {1.0 * x, 1.0 * y}).value_or(Vector{0, 0, 1});
        rays.emplace_back(ray.x, ray.y, ray.z);
      }
    }
    Source& source = rig.sources[camera];
    source = {
        .files = {folder / fmt::format("shaky-{}.raw", camera)},
        .format = {
            .pixels = PixelFormat::gray8, .size = size, .rate = kShakyRate, .range = ColourRange::full}};
    std::ofstream file(source.files.front(), std::ios::binary);
    std::string bytes(rays.size(), 0);
    for (int frame = 0; frame < frames; ++frame) {
      const double seconds = 1.0 * frame / kShakyRate;
      const glm::mat3 attitude(shake.attitude(seconds));
      std::ranges::transform(rays, bytes.begin(), [&](const glm::vec3& ray) {
        const float code =
            255 * world(seconds, ray, attitude * ray) + static_cast<float>(random() % 5) - 1.5F;
        return static_cast<char>(static_cast<int>(std::clamp(code, 0.0F, 255.0F)));
      });
      file << bytes;
    }
  }
  return rig;
}

double unsteadiness(const Project& project, const Shake& shake, int frames) {
  const auto panorama_from_world = [&](int frame) {
    return panorama_from_rig(project, Rational(frame, kShakyRate)) *
           transpose(shake.attitude(1.0 * frame / kShakyRate));
  };
  glm::dvec3 sum(0);
  double squares = 0;
  for (int frame = 0; frame < frames; ++frame) {
    const glm::dvec3 turn = calib::turn_of(panorama_from_world(frame) * transpose(panorama_from_world(0)));
    sum += turn;
    squares += dot(turn, turn);
  }
  return glm::degrees(std::sqrt(std::max(0.0, squares / frames - dot(sum, sum) / frames / frames)));
}

double share_left(const Project& project, const Shake& shake, int frames) {
  Shake alone = shake;
  alone.pan_degrees_per_second = 0;
  return unsteadiness(project, shake, frames) / unsteadiness({}, alone, frames);
}

}  // namespace seamline::test
