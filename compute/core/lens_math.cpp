#include "compute/core/lens_math.h"

#include <algorithm>

namespace seamline {
namespace {

using kernels::kPi;
using kernels::LensModel;
using Lens = kernels::Lens<double>;
using Vec2 = kernels::Vec2<double>;
using Vec3 = kernels::Vec3<double>;

constexpr double kNoFold = 1e18;

/// Where `curve`, rising from zero, first stops rising, or `end`.
template <class Function>
double first_peak(const Function& curve, double end) {
  constexpr int kSteps = 64;
  constexpr int kRefinements = 5;
  double low = 0;
  double high = end;
  for (int refinement = 0; refinement < kRefinements; ++refinement) {
    const double step = (high - low) / kSteps;
    int i = 1;
    for (double last = curve(low); i <= kSteps; ++i) {
      const double value = curve(low + i * step);
      if (!(value > last)) break;
      last = value;
    }
    if (i > kSteps) return high;
    high = low + i * step;
    low += std::max(i - 2, 0) * step;
  }
  return low;
}

/// Solves curve(x) = target on [0, end], where the curve rises from zero: secant steps inside a bracket.
template <class Function>
std::optional<double> invert(const Function& curve, double target, double end) {
  if (!(target <= curve(end))) return std::nullopt;
  double low = 0;
  double high = end;
  double last_x = 0;
  double last_miss = -target;
  double x = std::min(target, end / 2);
  for (int i = 0; i < 200; ++i) {
    const double miss = curve(x) - target;
    if (std::abs(miss) <= 1e-13 * target) break;
    (miss < 0 ? low : high) = x;
    const double secant = x - miss * (x - last_x) / (miss - last_miss);
    last_x = x;
    last_miss = miss;
    // A regular bisection keeps a curve with a pole from stalling the secant.
    x = secant > low && secant < high && i % 8 != 7 ? secant : (low + high) / 2;
  }
  return x;
}

double model_curve(const Lens& lens, double angle) {
  return distorted_radius(lens, lens_radius(lens, angle));
}

std::optional<Vec3> panoramic_ray(const Lens& lens, Vec2 point) {
  const double latitude = lens.model == LensModel::cylindrical ? std::atan(point.y) : point.y;
  constexpr double kRounding = 1e-9;
  if (std::abs(point.x) > kPi + kRounding || std::abs(latitude) > kPi / 2 + kRounding) return std::nullopt;
  return Vec3{std::cos(latitude) * std::sin(point.x), std::sin(latitude),
              std::cos(latitude) * std::cos(point.x)};
}

Vec3 ray_toward(Vec2 point, double angle) {
  const double radius = length(point);
  const double across = radius > 0 ? std::sin(angle) / radius : 0;
  return {point.x * across, point.y * across, std::cos(angle)};
}

/// Inverts the symmetric part of the model, and aims off until the tangential part is made up for.
std::optional<Vec3> symmetric_ray(const Lens& lens, Vec2 point) {
  const auto first = angle_at_radius(lens, length(point));
  if (!has_opencv_distortion(lens.model) || lens.tangential == Vec2{}) {
    return first ? std::optional(ray_toward(point, *first)) : std::nullopt;
  }
  // The tangential part may carry a point past the fold's radius, so the search goes on from the fold.
  const double last = lens.max_angle - 1e-9;
  double angle = first.value_or(last);
  Vec2 aim = point;
  for (int i = 0; i < 100; ++i) {
    const Vec3 ray = ray_toward(aim, angle);
    Vec2 reached;
    if (!model_point(lens, ray, reached)) break;
    if (length(point - reached) < 1e-10 * (1 + length(point))) return ray;
    aim = aim * (model_curve(lens, angle) / length(aim)) + (point - reached);
    angle = angle_at_radius(lens, length(aim)).value_or(last);
  }
  return std::nullopt;
}

}  // namespace

double fold_angle(const Lens& lens) {
  // These curves have a pole, which the search must not step over.
  double end = kPi;
  if (lens.model == LensModel::rectilinear || lens.model == LensModel::brown_conrady) end = kPi / 2;
  if (lens.model == LensModel::mei && lens.xi < 1) end = std::acos(-lens.xi);
  if (end < kPi || lens.model == LensModel::stereographic) end -= 1e-4;
  return first_peak([&](double angle) { return model_curve(lens, angle); }, end);
}

double fold_radius(const Lens& lens) {
  if (lens.radial == Vec3{}) return kNoFold;
  // Searching through a tangent reaches far out, yet is fine near the picture.
  const auto radius = [&](double t) { return std::tan(t) * lens.radial_unit; };
  return radius(
      first_peak([&](double t) { return radius(t) * radial_scale(lens, radius(t)); }, kPi / 2 - 1e-4));
}

std::optional<double> angle_at_radius(const Lens& lens, double radius) {
  return invert([&](double angle) { return model_curve(lens, angle); }, radius, lens.max_angle);
}

std::optional<Vec3> unproject(const Lens& lens, Vec2 pixel) {
  const Vec2 sheared = pixel - lens.centre;
  Vec2 point = Vec2{sheared.x - sheared.y * lens.shear.x, sheared.y - sheared.x * lens.shear.y} *
                   (1 / (1 - lens.shear.x * lens.shear.y)) -
               lens.shift;
  if (const double distorted = length(point); distorted > 0 && lens.radial != Vec3{}) {
    const auto radius =
        invert([&](double r) { return r * radial_scale(lens, r); }, distorted, lens.max_radius);
    if (!radius) return std::nullopt;
    point = point * (*radius / distorted);
  }
  point = {point.x / lens.focal.x, point.y / lens.focal.y};
  return is_panoramic(lens.model) ? panoramic_ray(lens, point) : symmetric_ray(lens, point);
}

std::optional<Vec3> unproject(const kernels::Camera<double>& camera, Vec2 pixel) {
  const auto local = unproject(camera.lens, pixel);
  if (!local) return std::nullopt;
  const Vec3 ray = transposed(camera.camera_from_rig) * *local;
  const Vec3& from = camera.offset;
  const double along = dot(from, ray);
  const double distance = camera.planar ? (1 - dot(from, camera.plane_normal)) / dot(ray, camera.plane_normal)
                                        : std::sqrt(along * along + 1 - dot(from, from)) - along;
  if (!(distance > 0) || std::isinf(distance)) return std::nullopt;
  return normalised(from + ray * distance);
}

}  // namespace seamline
