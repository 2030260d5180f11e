#include "app/preview/detail.h"

#include <algorithm>
#include <cmath>

namespace seamline {
namespace {

constexpr double kStep = 1.189207115;  ///< Four to the octave.
constexpr int kMostStepsDown = 5;
constexpr int kSmallestFace = 64;

int face_size_for(double pixels) {
  const double rung =
      std::exp2(std::round(4 * std::log2(std::clamp<double>(pixels, kSmallestFace, 1e6))) / 4);
  return kFaceSizeStep * static_cast<int>(std::lround(rung / kFaceSizeStep));
}

int largest_face(const Conditions& conditions, bool has_window) {
  if (conditions.interop) return 3072;
  if (conditions.settled) return has_window ? 864 : 2048;
  return has_window ? 256 : 1024;
}

}  // namespace

Detail choose_detail(const ViewRequest& request, const Conditions& conditions) {
  const double scale = conditions.settled ? 1 : conditions.scale;
  // A face is two radians' worth of its middle's pixels wide.
  const double ideal = 2 * std::min(request.pixels_per_radian, conditions.footage_pixels_per_radian);
  const int affordable = face_size_for(ideal * scale);
  const int largest = largest_face(conditions, request.window.has_value());

  Detail detail{.face_size = std::min(affordable, largest), .ideal_face_size = face_size_for(ideal)};
  if (request.window && (conditions.settled || affordable > largest || !request.sheet.empty())) {
    const auto scaled = [&](int side) { return std::max(static_cast<int>(std::lround(side * scale)), 2); };
    detail.window = {scaled(request.window->size.width), scaled(request.window->size.height)};
  }
  return detail;
}

double Pace::scale() const {
  if (quality_ == PreviewQuality::full) return 1;
  return std::min(std::pow(kStep, -steps_down_), quality_ == PreviewQuality::draft ? 0.5 : 1);
}

void Pace::record(double seconds, double budget_seconds) {
  // One slow picture, such as the first of a new size, must not cost sharpness.
  load_ += 0.2 * (std::min(seconds / budget_seconds, 1.9) - load_);
  const int change = load_ > 1 ? 1 : load_ < 0.55 ? -1 : 0;
  const int steps = std::clamp(steps_down_ + change, 0, kMostStepsDown);
  if (steps != steps_down_) load_ = 0.75;
  steps_down_ = steps;
}

}  // namespace seamline
