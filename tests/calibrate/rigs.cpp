#include "tests/calibrate/rigs.h"

#include <glm/common.hpp>
#include <random>

#include "compute/calibrate/rig.h"
#include "compute/core/geometry.h"
#include "compute/device/convert.h"
#include "compute/media/read/source_reader.h"

namespace seamline::test {
namespace {

using kernels::kPi;

constexpr ColourSpec kFullRange{.range = ColourRange::full};

/// From 0 to 1.
float hashed(glm::ivec3 at, int seed) {
  const glm::uvec4 bits(at, seed);
  unsigned hash = bits.x * 0x8da6b343U ^ bits.y * 0xd8163841U ^ bits.z * 0xcb1ab31fU ^ bits.w * 0x165667b1U;
  hash = (hash ^ hash >> 15U) * 0x2c1b3c6dU;
  hash = (hash ^ hash >> 12U) * 0x297a2d39U;
  return static_cast<float>((hash ^ hash >> 15U) & 0xffffU) / 65535;
}

calib::Picture picture_of(const Image& grey) {
  return {camera_of(LensModel::equidistant, grey.size(), 100), grey.view(), 0,
          grey.size().width * grey.size().height};
}

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  // The standard's distributions differ between libraries.
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_()) / 4294967296.0;
  }
  double within(double most) { return between(-most, most); }
  int below(int count) { return static_cast<int>(engine_() % count); }

 private:
  std::mt19937 engine_;
};

struct Design {
  std::vector<glm::dvec2> aims;  ///< Yaw and pitch.
  double fov_degrees = 0;        ///< Along the ring.
};

Design design_of(Dice& dice, int cameras) {
  Design design;
  const auto ring = [&](int count, double step, double pitch, double first = 0) {
    for (int i = 0; i < count; ++i) design.aims.emplace_back(first + i * step, pitch);
    design.fov_degrees =
        std::max(design.fov_degrees, std::min(step * dice.between(1.13, 1.6), step + dice.between(45, 75)));
  };
  const int shape = dice.below(4);
  if (shape == 0) {
    ring(cameras, std::min(dice.between(35, 80), 250.0 / cameras), dice.between(-15, 0));
  } else if (cameras == 2) {
    ring(2, 180, 0);
    design.fov_degrees = dice.between(188, 220);
  } else if (shape == 1 && cameras >= 6) {
    ring(cameras - 2, 360.0 / (cameras - 2), 0);
    design.aims.insert(design.aims.end(), {{0, 90}, {0, -90}});
    design.fov_degrees = std::max(design.fov_degrees, dice.between(104, 130));
  } else if (shape == 2 && cameras >= 8) {
    const int upper = cameras / 2;
    ring(upper, 360.0 / upper, 22);
    ring(cameras - upper, 360.0 / (cameras - upper), -28, 30);
  } else {
    ring(cameras, 360.0 / cameras, dice.between(-10, 5));
  }
  return design;
}

}  // namespace

Panorama::Panorama(Size size, const Scene& scene)
    : picture_(picture_of(paint({size, PixelFormat::gray8, kFullRange},
                                [&](int x, int y) { return scene(equirect_direction(size, x, y)); }))),
      size_(size) {}

Panorama::Panorama(const std::filesystem::path& file) {
  const auto cpu = Device::open(DeviceChoice::cpu);
  const Image photo = SourceReader(cpu, {.files = {file}}).read(0).image;
  const Image grey = Image::allocate(cpu, {photo.size(), PixelFormat::gray8, kFullRange});
  convert(*cpu->make_queue(), photo, grey);
  picture_ = picture_of(grey);
  size_ = grey.size();
}

Scene Panorama::scene(double focal_pixels) const {
  const auto scale = static_cast<float>(size_.width / (2 * kPi));
  const calib::Picture::Level& level = picture_.level_for(scale / focal_pixels);
  const glm::vec2 middle = glm::vec2(size_.width - 1, size_.height - 1) / 2.0F;
  const glm::vec2 last = glm::vec2(level.size.width - 1.01, level.size.height - 1.01) / level.scale.x;
  return [=, &level](const glm::vec3& direction) {
    const glm::vec2 angles(std::atan2(direction.x, direction.z),
                           std::asin(std::clamp(direction.y, -1.0F, 1.0F)));
    const glm::vec2 at = clamp(middle + angles * scale, glm::vec2(0), last);
    return glm::vec3(level.at(at.x, at.y) / 255);
  };
}

float rubble(const glm::vec3& direction, int seed) {
  float sum = 0.5F;
  glm::vec3 at = direction * 3.0F;
  for (int octave = 0; octave < 5; ++octave) {
    sum += 0.2F * (hashed(glm::floor(at), 8 * seed + octave) - 0.5F);
    at = glm::mat3(0.0F, 1.6F, 1.2F, -1.6F, 0.72F, -0.96F, -1.2F, -0.96F, 1.28F) * at + 0.37F;
  }
  return sum;
}

Project random_rig(unsigned seed, int cameras, int side) {
  Dice dice(seed * 131 + cameras);
  const Design design = design_of(dice, cameras);
  const double fov = design.fov_degrees;
  const bool circular = fov > 165 || (fov > 140 && dice.below(2) == 0);
  const Size size{side, circular ? side : dice.below(3) == 0 ? side * 9 / 16 : side * 3 / 4};
  const bool on_side = !circular && fov < 115 && dice.below(2) == 0;
  const double across = circular ? 0.97 * side : on_side ? size.height : size.width;
  const std::array fisheyes{LensModel::equidistant, LensModel::equisolid, LensModel::stereographic};
  const double widest = fov * std::hypot(size.width, size.height) / across;
  Camera model{.size = size};
  model.lens.model = widest < 135 && dice.below(3) > 0 ? LensModel::rectilinear : fisheyes.at(dice.below(3));
  model.lens.focal_pixels = focal_for_fov(model, across, fov);
  model.lens.radial = {0, dice.within(0.012), 0};
  model.correction.vignetting = {1, -dice.between(0, 0.4), 0, 0};

  const calib::Rotation tilt = calib::rotation_by({0, dice.within(kPi), 0}) *
                               calib::rotation_by({dice.within(0.1), 0, dice.within(0.1)});
  std::vector<Camera> rig;
  for (const glm::dvec2& aim : design.aims) {
    Camera camera = model;
    camera.lens.focal_pixels *= 1 + dice.within(0.003);
    const Point shift = camera.lens.shift_pixels = {dice.within(0.006 * side), dice.within(0.006 * side)};
    if (circular)
      camera.crop = {CropShape::circle, (side - across) / 2 + shift.x, (side + across) / 2 + shift.x,
                     (side - across) / 2 + shift.y, (side + across) / 2 + shift.y};
    camera.correction.exposure_stops = dice.between(0, 0.8);
    const double roll = circular ? 90 * dice.below(4) : (on_side ? 90 : 0) + 180 * dice.below(2);
    const double slack = cameras == 2 ? 0.7 : 2;
    const Orientation pose{aim.x + dice.within(slack), aim.y + dice.within(slack), roll + dice.within(3)};
    const glm::dvec3 angles = angles_of(tilt * rotation_of(pose, 0));
    camera.orientation = {angles.x, angles.y, angles.z};
    rig.insert(rig.begin() + dice.below(static_cast<int>(rig.size()) + 1), camera);
  }
  return project_of(rig, {4096, 2048});
}

Project told_nothing(const Project& truth) {
  Dice dice(1);
  Project project = truth;
  for (Camera& camera : project.cameras) {
    Camera blank = camera_of(LensModel::equidistant, camera.size, 120);
    blank.source = camera.source;
    blank.provenance = Provenance::guessed;
    if (const Crop& crop = camera.crop; crop.shape == CropShape::circle) {
      const double error = 0.003 * camera.size.height;
      const Point off{dice.within(error), dice.within(error)};
      blank.crop = {crop.shape, crop.left + off.x + error, crop.right + off.x - error,
                    crop.top + off.y + error, crop.bottom + off.y - error};
    }
    camera = blank;
  }
  return project;
}

Image photograph(const Project& truth, int camera, const Scene& scene) {
  const Image grey = film(truth, camera, scene, PixelFormat::gray8, kFullRange);
  const calib::Eye eye(truth.cameras[camera]);
  for (int y = 0; y < grey.size().height; ++y) {
    std::uint8_t* row = grey.view().row(0, y);
    for (int x = 0; x < grey.size().width; ++x) {
      const double noise = 4 * hashed({x, y, camera}, -1) - 1.5;
      row[x] = static_cast<std::uint8_t>(std::clamp(
          row[x] * std::clamp(eye.inside({1.0 * x, 1.0 * y}) + 0.5, 0.0, 1.0) + noise, 0.0, 255.0));
    }
  }
  return grey;
}

std::vector<Image> photograph(const Project& truth, const Panorama& panorama) {
  std::vector<Image> stills;
  stills.reserve(truth.cameras.size());
  for (int i = 0; i < std::ssize(truth.cameras); ++i)
    stills.push_back(photograph(truth, i, panorama.scene(truth.cameras[i].lens.focal_pixels)));
  return stills;
}

Calibration calibrate_stills(const Project& project, std::span<const Image> stills,
                             const CalibrationOptions& options, const Progress& progress) {
  std::vector<ImageView> views;
  for (const Image& still : stills) views.push_back(still.view());
  Project named = project;
  for (Source& source : named.sources) source.files = {"/still.png"};
  return calibrate_shots(named, std::array{calib::shot_of(project, views, 0)}, options, progress);
}

double disagreement(const Project& truth, const Project& solved) {
  const std::vector<calib::Direction> directions = calib::lattice(5000);
  std::vector<std::vector<Vector>> images(directions.size());
  for (int i = 0; i < std::ssize(truth.cameras); ++i) {
    if (solved.cameras[i].provenance == Provenance::inferred || !solved.cameras[i].enabled) continue;
    const calib::Eye eye(truth.cameras[i]);
    const calib::Rotation rotation = rotation_of(truth.cameras[i].orientation, 0);
    const auto geometry = camera_geometry(solved, i, 0);
    for (std::size_t k = 0; k < directions.size(); ++k) {
      if (const auto pixel = eye.seen(directions[k] * rotation))
        images[k].push_back(unproject(geometry, *pixel).value_or(Vector{0, 1, 0}));
    }
  }
  double sum = 0;
  int count = 0;
  for (const std::vector<Vector>& own : images) {
    for (std::size_t i = 0; i < own.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j, ++count) sum += angle_between(own[i], own[j]);
    }
  }
  return sum / count * 4096 / (2 * kPi);
}

}  // namespace seamline::test
