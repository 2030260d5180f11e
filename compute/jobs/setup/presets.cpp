#include "compute/jobs/setup/presets.h"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "compute/core/error.h"
#include "compute/core/geometry.h"
#include "compute/core/limits.h"
#include "compute/core/text.h"

namespace seamline {
namespace {

using Sizes = std::span<const Size>;

double shorter_side(Size size) {
  return std::min(size.width, size.height);
}

template <class Make>
std::vector<Camera> ring_of(Sizes sizes, const Make& make) {
  std::vector<Camera> cameras;
  for (const Size size : sizes) cameras.push_back(make(size));
  return in_a_ring(std::move(cameras));
}

std::vector<Camera> fisheye_ring(Sizes sizes) {
  return ring_of(sizes, [&](Size size) { return ring_fisheye(size, sizes.size(), shorter_side(size)); });
}

/// Two circles in one picture, `apart` to either side of its middle. The first looks ahead.
std::vector<Camera> lens_pair(Size size, double diameter, double degrees, Point apart) {
  std::vector cameras{fisheye(size, diameter, degrees, Point{} - apart),
                      fisheye(size, diameter, degrees, apart)};
  cameras[1].orientation.yaw_degrees = 180.0;
  return cameras;
}

/// Side by side or one above the other in one picture, or one in each of two. `fill` is a circle's diameter
/// over the shorter side of its part.
std::vector<Camera> back_to_back(Sizes sizes, double fill, double degrees) {
  if (sizes.size() == 2) {
    return ring_of(sizes, [&](Size size) { return fisheye(size, fill * shorter_side(size), degrees); });
  }
  const Size size = sizes[0];
  const bool stacked = size.height > size.width;
  const double diameter = fill * std::min(std::max(size.width, size.height) / 2.0, shorter_side(size));
  const Point apart = stacked ? Point{0, size.height / 4.0} : Point{size.width / 4.0, 0};
  return lens_pair(size, diameter, degrees, apart);
}

std::vector<Camera> dual_fisheye(Sizes sizes) {
  return back_to_back(sizes, 1, kDualFisheyeDegrees);
}

/// The frame clips its circles a little.
std::vector<Camera> gear_360(Sizes sizes) {
  return back_to_back(sizes, 1.03, kDualFisheyeDegrees);
}

std::vector<Camera> insta360(Sizes sizes) {
  return back_to_back(sizes, 0.974, kDualFisheyeDegrees);
}

/// One alone stands on its back.
std::vector<Camera> kodak_sp360(Sizes sizes) {
  constexpr double kDegrees = 225;
  std::vector<Camera> cameras =
      ring_of(sizes, [](Size size) { return fisheye(size, shorter_side(size), kDegrees); });
  if (cameras.size() == 1) cameras[0].orientation.pitch_degrees = 90.0;
  return cameras;
}

/// The circles lie in two squares at the top of a 16:9 picture, or of its halves, each with its sky outwards.
std::vector<Camera> theta_s(Sizes sizes) {
  constexpr double kCircleOfSquare = 0.94;
  constexpr double kDegrees = 191;
  const bool halves = sizes.size() == 2;
  std::vector<Camera> cameras;
  for (const double towards : {-1.0, 1.0}) {
    const int source = halves && towards > 0 ? 1 : 0;
    const Size size = sizes[source];
    const double side = halves ? size.width : size.width / 2.0;
    Camera& camera = cameras.emplace_back(fisheye(
        size, kCircleOfSquare * side, kDegrees, {halves ? 0 : towards * side / 2, (side - size.height) / 2}));
    camera.source = source;
    camera.orientation = {.yaw_degrees = towards < 0 ? 0.0 : 180.0, .roll_degrees = -90 * towards};
  }
  return cameras;
}

std::vector<Camera> gopro_fusion(Sizes sizes) {
  return back_to_back(sizes, 1.018, 190);
}

std::vector<Camera> panorama(Sizes sizes) {
  const Size size = sizes[0];
  const double focal = size.width / (2 * kernels::kPi);
  // A picture taller than 2:1 was squeezed; a wider one stops short of the poles.
  const double aspect = std::max(1.0, 2.0 * size.height / size.width);
  return {{.size = size, .lens = {LensModel::equirectangular, focal, aspect}}};
}

std::vector<Camera> ring(Sizes sizes) {
  return ring_of(sizes, [&](Size size) { return ring_lens(size, sizes.size()); });
}

std::vector<Camera> ring_on_sides(Sizes sizes) {
  std::vector<Camera> cameras =
      ring_of(sizes, [&](Size size) { return ring_lens(size, sizes.size(), true); });
  for (Camera& camera : cameras) camera.orientation.roll_degrees = 90.0;
  return cameras;
}

std::vector<Camera> ring_and_top(Sizes sizes) {
  std::vector<Camera> cameras = ring(sizes.first(sizes.size() - 1));
  Camera& top = cameras.emplace_back(ring_lens(sizes.back(), sizes.size() - 1));
  top.source = static_cast<int>(sizes.size()) - 1;
  top.orientation.pitch_degrees = 90.0;
  return cameras;
}

/// Front, right, back, left, top and bottom, each with its long sides against its neighbours' short ones.
std::vector<Camera> cube(Sizes sizes) {
  constexpr double kShorterSideDegrees = 92;
  constexpr std::array<std::array<double, 3>, 6> kPoses{
      {{0, 0, 0}, {90, 0, 90}, {180, 0, 0}, {-90, 0, 90}, {0, 90, 90}, {0, -90, 90}}};
  std::vector<Camera> cameras;
  for (const auto& [yaw, pitch, roll] : kPoses) {
    const Size size = sizes[cameras.size()];
    cameras.push_back({.source = static_cast<int>(cameras.size()),
                       .size = size,
                       .lens = {.focal_pixels = shorter_side(size) / glm::radians(kShorterSideDegrees)},
                       .orientation = {yaw, pitch, roll}});
  }
  return cameras;
}

struct Recipe {
  std::string_view name, title;
  std::size_t fewest, most;  ///< Sources.
  std::vector<Camera> (*make)(Sizes);
};

constexpr std::array<Recipe, 12> kRecipes{{
    {"dual-fisheye", "Two fisheyes, back to back", 1, 2, dual_fisheye},
    {"theta-s", "Ricoh Theta S video", 1, 2, theta_s},
    {"gear-360", "Samsung Gear 360", 1, 1, gear_360},
    {"insta360", "Insta360 ONE X, X2, X3 and R", 1, 2, insta360},
    {"kodak-sp360", "Kodak SP360, alone or as a pair", 1, 2, kodak_sp360},
    {"gopro-fusion", "GoPro Fusion", 2, 2, gopro_fusion},
    {"ring", "Ring of cameras", 1, kMaxCameras, ring},
    {"ring-on-sides", "Ring of cameras on their sides", 2, kMaxCameras, ring_on_sides},
    {"ring-and-top", "Ring of cameras, and the last looking up", 4, kMaxCameras, ring_and_top},
    {"cube", "Six action cameras on a cube", 6, 6, cube},
    {"fisheye-ring", "Ring of circular fisheyes", 1, kMaxCameras, fisheye_ring},
    {"equirect", "Equirectangular panorama", 1, 1, panorama},
}};

}  // namespace

std::vector<Preset> built_in_presets() {
  std::vector<Preset> list;
  list.reserve(kRecipes.size());
  for (const Recipe& recipe : kRecipes) list.push_back({std::string(recipe.name), std::string(recipe.title)});
  return list;
}

bool same_shape(Size a, Size b) {
  return std::abs(1.0 * a.width * b.height / a.height / b.width - 1) < 0.005;
}

Camera fisheye(Size size, double diameter_pixels, double degrees, Point shift) {
  const double radius = std::max(1.0, diameter_pixels / 2);
  const Point centre{size.width / 2.0 + shift.x, size.height / 2.0 + shift.y};
  return {.size = size,
          .lens = {.focal_pixels = 2 * radius / glm::radians(degrees), .shift_pixels = shift},
          .crop = {CropShape::circle, centre.x - radius, centre.x + radius, centre.y - radius,
                   centre.y + radius}};
}

std::vector<Camera> side_by_side(Size size) {
  const double diameter = std::min<double>(size.width / 2.0, size.height);
  return lens_pair(size, diameter, kDualFisheyeDegrees, {size.width / 4.0, 0});
}

double ring_yaw_degrees(int place, std::size_t count) {
  const auto steps = static_cast<int>(count);
  return 360.0 * (2 * place > steps ? place - steps : place) / steps;
}

std::vector<Camera> in_a_ring(std::vector<Camera> cameras) {
  for (int i = 0; i < std::ssize(cameras); ++i) {
    cameras[i].source = i;
    cameras[i].orientation.yaw_degrees = ring_yaw_degrees(i, cameras.size());
  }
  return cameras;
}

Camera ring_lens(Size size, std::size_t count, bool on_its_side) {
  constexpr double kOverlap = 1.3;
  const double degrees =
      count == 1 ? 90 : std::clamp(kOverlap * 360 / static_cast<double>(count), 50.0, kDualFisheyeDegrees);
  Camera camera{.size = size};
  // Rigs of a few cameras are built from action cameras, whose lenses are fisheyes.
  camera.lens.model = count == 1 || count > 8 ? LensModel::rectilinear : LensModel::equidistant;
  camera.lens.focal_pixels = focal_for_fov(camera, on_its_side ? size.height : size.width, degrees);
  return camera;
}

Camera ring_fisheye(Size size, std::size_t count, double diameter_pixels) {
  return fisheye(size, diameter_pixels, count == 2 ? kDualFisheyeDegrees : kFisheyeDegrees);
}

std::vector<Camera> preset_cameras(std::string_view name, Sizes sizes) {
  const auto* recipe = std::ranges::find(kRecipes, name, [](const Recipe& r) { return r.name; });
  if (recipe == kRecipes.end()) throw Error("there is no preset named {}", name);
  if (sizes.size() < recipe->fewest || sizes.size() > recipe->most) {
    const bool few = sizes.size() < recipe->fewest;
    const std::size_t limit = few ? recipe->fewest : recipe->most;
    throw Error("the preset {} takes at {} {}, not {}", name, few ? "least" : "most",
                count_of(static_cast<int>(limit), "file"), sizes.size());
  }
  std::vector<Camera> cameras = recipe->make(sizes);
  for (Camera& camera : cameras) camera.provenance = Provenance::guessed;
  return cameras;
}

}  // namespace seamline
