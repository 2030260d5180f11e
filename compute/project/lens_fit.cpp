#include "compute/project/lens_fit.h"

#include <algorithm>
#include <limits>

#include "compute/core/geometry.h"
#include "compute/core/to_glm.h"
#include "compute/project/least_squares.h"

namespace seamline {
namespace {

using kernels::kPi;

bool is_used(const Camera& frame, Point pixel) {
  const Point edge = pixel + Point{0.5, 0.5};
  if (!(edge.x >= 0 && edge.x <= frame.size.width && edge.y >= 0 && edge.y <= frame.size.height))
    return false;
  const Crop& crop = frame.crop;
  if (crop.shape == CropShape::none) return true;
  const Point across{(2 * edge.x - crop.left - crop.right) / (crop.right - crop.left),
                     (2 * edge.y - crop.top - crop.bottom) / (crop.bottom - crop.top)};
  return (crop.shape == CropShape::circle ? length(across)
                                          : std::max(std::abs(across.x), std::abs(across.y))) <= 1;
}

Vector ray_at(double angle, double bearing) {
  return {std::sin(angle) * std::cos(bearing), std::sin(angle) * std::sin(bearing), std::cos(angle)};
}

/// The last angle along a spoke that lands in use; 0 if none does. It stops short of a fold, where the
/// picture is squeezed to nothing.
double reach_of(const LensMap& lens, const Camera& frame, double bearing) {
  constexpr double kNudge = 1e-5;
  constexpr double kLeastSlope = 0.2;
  const auto slope_at = [&](double angle, Point& pixel) {
    Point next;
    if (!lens(ray_at(angle, bearing), pixel) || !lens(ray_at(angle + kNudge, bearing), next)) return 0.0;
    return dot(next - pixel, Point{std::cos(bearing), std::sin(bearing)});
  };
  Point pixel;
  const double least = kLeastSlope * slope_at(0, pixel);
  double reach = 0;
  for (const auto& [step, count] :
       {std::pair(kPi / 90, 90), std::pair(kPi / 900, 10), std::pair(kPi / 9000, 10)}) {
    const double from = reach;
    for (int i = 1; i < count && slope_at(from + i * step, pixel) > least; ++i) {
      if (is_used(frame, pixel)) reach = from + i * step;
    }
  }
  return reach;
}

/// Two for each sample.
std::vector<double> misses(const Camera& camera, std::span<const LensSample> samples, bool past_folds) {
  kernels::Lens<double> lens = lens_geometry(camera);
  if (past_folds) lens.max_angle = lens.max_radius = std::numeric_limits<double>::max();
  const glm::dmat3 rotation = rotation_of(camera.orientation, 0);
  std::vector<double> values;
  values.reserve(2 * samples.size());
  for (const LensSample& sample : samples) {
    const glm::dvec3 ray = to_glm(sample.ray) * rotation;
    Point pixel;
    if (!project(lens, {ray.x, ray.y, ray.z}, pixel)) pixel.x = std::numeric_limits<double>::infinity();
    values.insert(values.end(), {pixel.x - sample.pixel.x, pixel.y - sample.pixel.y});
  }
  return values;
}

}  // namespace

std::vector<LensSample> sample_lens(const LensMap& lens, const Camera& frame) {
  constexpr int kSpokes = 32;
  constexpr int kRings = 12;
  const double corner = std::atan2(frame.size.height, frame.size.width);
  std::vector<double> bearings{corner, -corner, kPi - corner, kPi + corner};
  for (int spoke = 0; spoke < kSpokes; ++spoke) bearings.push_back(2 * kPi * spoke / kSpokes);
  std::vector<LensSample> samples;
  for (const double bearing : bearings) {
    const double reach = reach_of(lens, frame, bearing);
    for (int ring = 1; ring <= kRings && reach > 0; ++ring) {
      // Closer together towards the rim, where seams lie and a polynomial strays most.
      LensSample sample{ray_at(reach * std::sin(kPi / 2 * ring / kRings), bearing)};
      if (lens(sample.ray, sample.pixel) && is_used(frame, sample.pixel)) samples.push_back(sample);
    }
  }
  return samples;
}

double worst_miss(const Camera& camera, std::span<const LensSample> samples) {
  const std::vector<double> values = misses(camera, samples, false);
  double worst = 0;
  for (std::size_t i = 0; i < values.size(); i += 2) {
    const double miss = std::hypot(values[i], values[i + 1]);
    worst = std::isnan(miss) ? std::numeric_limits<double>::infinity() : std::max(worst, miss);
  }
  return worst;
}

double fit_lens(Camera& camera, Point& turn, std::span<double* const> terms,
                std::span<const LensSample> samples) {
  minimise_squares(terms, [&] {
    camera.orientation = {turn.x, turn.y};
    return misses(camera, samples, true);
  });
  camera.orientation = {turn.x, turn.y};
  return worst_miss(camera, samples);
}

}  // namespace seamline
