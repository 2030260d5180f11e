#include "compute/calibrate/rig.h"

#include <algorithm>
#include <numeric>

#include "compute/core/geometry.h"
#include "compute/core/to_glm.h"
#include "compute/stitch/regions.h"

namespace seamline::calib {
namespace {

bool are_alike(const Camera& a, const Camera& b) {
  const auto near = [](double x, double y) { return std::abs(std::log(x / y)) < 0.05; };
  return std::minmax(a.size.width, a.size.height) == std::minmax(b.size.width, b.size.height) &&
         (a.crop.shape == CropShape::circle) == (b.crop.shape == CropShape::circle) &&
         a.lens.model == b.lens.model && near(radius_of(a), radius_of(b)) &&
         near(a.lens.focal_pixels, b.lens.focal_pixels);
}

}  // namespace

Rig rig_of(const Project& project, const CalibrationOptions& options, Rational time) {
  double span = 0;
  for (const Camera& camera : project.cameras) span = std::max(span, length(camera.position_metres));
  Rig rig;
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    const Camera& camera = project.cameras[i];
    if (!camera.enabled) continue;
    const bool known = !options.from_scratch && camera.provenance != Provenance::guessed;
    const bool fixed = options.keep_lenses || is_panoramic(camera.lens.model);
    // These models are never guessed: they come from a calibration of the lens alone.
    const bool measured = !options.from_scratch && camera.lens.model >= LensModel::brown_conrady;
    RigCamera own{
        .number = i,
        .values = {.source = camera.source, .size = camera.size, .lens = camera.lens, .crop = camera.crop},
        .rotation = rotation_of(camera.orientation, time),
        .pose_known = known,
        .lens_known = known || fixed || measured,
        .lens_fixed = fixed};
    if (const Crop& crop = camera.crop; !own.lens_known && crop.shape == CropShape::circle) {
      own.values.lens.shift_pixels = {(crop.left + crop.right - camera.size.width) / 2,
                                      (crop.top + crop.bottom - camera.size.height) / 2};
    }
    own.given_lens = own.expected_lens = own.values.lens;
    own.given_crop = camera.crop;
    own.given_rotation = own.rotation;
    if (known) own.expected_rotation = own.rotation;
    if (const Vector& at = camera.position_metres; known && span > 0) {
      own.seat = to_glm(at) * own.rotation / span;
      own.seat_known = true;
    }
    const auto like = std::ranges::find_if(rig, [&](const RigCamera& other) {
      return other.lens_known == own.lens_known && are_alike(other.values, own.values);
    });
    own.kind = like == rig.end() ? static_cast<int>(rig.size()) : like->kind;
    rig.push_back(std::move(own));
  }
  if (rig.size() < 2) throw CalibrationError("calibration needs at least two enabled cameras", {});
  return rig;
}

double radius_of(const Camera& camera) {
  const Crop& crop = camera.crop;
  const double corner = std::hypot(camera.size.width, camera.size.height / camera.lens.aspect) / 2;
  if (crop.shape == CropShape::none) return corner;
  const double width = crop.right - crop.left;
  const double height = (crop.bottom - crop.top) / camera.lens.aspect;
  return std::min(corner, crop.shape == CropShape::circle ? width / 2 : std::hypot(width, height) / 2);
}

Eye::Eye(const Camera& camera)
    : lens_(lens_geometry(camera)),
      region_(Regions().add(camera)),
      reach_(widest_angle(camera, region_)),
      least_z_(std::cos(reach_)) {
  region_.polygon_count = 0;
  region_.radians_per_pixel = 1e-4F;  // Keeps a score under its cap.
}

std::optional<Direction> Eye::ray(Point pixel) const {
  const auto ray = unproject(lens_, pixel);
  return ray ? std::optional(Direction(ray->x, ray->y, ray->z)) : std::nullopt;
}

std::optional<Point> Eye::pixel(const Direction& ray) const {
  Point pixel;
  return project(lens_, Vector{ray.x, ray.y, ray.z}, pixel) ? std::optional(pixel) : std::nullopt;
}

double Eye::inside(Point pixel) const {
  return standing(region_, {}, static_cast<float>(pixel.x), static_cast<float>(pixel.y)).score /
         region_.radians_per_pixel;
}

std::optional<Point> Eye::seen(const Direction& ray) const {
  if (ray.z < least_z_) return std::nullopt;
  const auto at = pixel(ray);
  return at && inside(*at) > 0 ? at : std::nullopt;
}

std::vector<Eye> eyes_of(const Rig& rig) {
  std::vector<Eye> eyes;
  eyes.reserve(rig.size());
  for (const RigCamera& camera : rig) eyes.emplace_back(camera.values);
  return eyes;
}

std::map<std::pair<int, int>, std::vector<Match>> by_pair(std::span<const Match> matches) {
  std::map<std::pair<int, int>, std::vector<Match>> pairs;
  for (const Match& match : matches) pairs[{match.first, match.second}].push_back(match);
  return pairs;
}

std::vector<Match> matches_of(const Project& project, const Rig& rig,
                              std::initializer_list<PointOrigin> origins) {
  constexpr double kClickPixels = 0.7;
  std::vector<int> index(project.cameras.size(), -1);
  for (int i = 0; i < std::ssize(rig); ++i) index[rig[i].number] = i;
  std::vector<Match> matches;
  for (ControlPoint point : project.control_points) {
    if (point.first.camera > point.second.camera) std::swap(point.first, point.second);
    const int first = index.at(point.first.camera);
    const int second = index.at(point.second.camera);
    if (first < 0 || second < 0 || first == second || std::ranges::count(origins, point.origin) == 0)
      continue;
    const double focal = std::min(rig[first].values.lens.focal_pixels, rig[second].values.lens.focal_pixels);
    matches.push_back({first, second, point.first.pixel, point.second.pixel, point.time, kClickPixels / focal,
                       point.origin});
  }
  return matches;
}

Rotation parallax_frame(const RigCamera& first, const RigCamera& second, const Direction& direction) {
  return looking_along(direction, second.rotation * second.seat - first.rotation * first.seat);
}

Miss miss_of(const Rig& rig, std::span<const Eye> eyes, const Match& match) {
  constexpr Miss kLost{0, kernels::kPi};
  const auto first = eyes[match.first].ray(match.in_first);
  const auto second = eyes[match.second].ray(match.in_second);
  if (!first || !second) return kLost;
  const Direction a = rig[match.first].rotation * *first;
  const Direction b = rig[match.second].rotation * *second;
  if (dot(a, b) < 0) return kLost;
  const glm::dvec3 miss = (a - b) * parallax_frame(rig[match.first], rig[match.second], normalize(a + b));
  return {miss.x, miss.y};
}

Groups::Groups(std::size_t cameras) : group_(cameras) {
  std::iota(group_.begin(), group_.end(), 0);
}

bool Groups::join(int a, int b) {
  const int kept = group_[a];
  const int lost = group_[b];
  if (kept != lost) std::ranges::replace(group_, lost, kept);
  return kept != lost;
}

std::vector<bool> Groups::largest() const {
  const int best = std::ranges::max(group_, {}, [&](int group) { return std::ranges::count(group_, group); });
  std::vector<bool> members;
  members.reserve(group_.size());
  for (const int group : group_) members.push_back(group == best);
  return members;
}

}  // namespace seamline::calib
