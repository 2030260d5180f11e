#include "render/depth/depth_camera.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "compute/core/to_glm.h"

namespace seamline {
namespace {

constexpr double kPaneGap = 4;
constexpr double kRadiansPerPixel = 0.006;

}  // namespace

ViewCamera DepthCamera::flat_camera() {
  ViewCamera camera;
  camera.set_mode(ViewMode::sources);
  camera.set_sources(std::array{Size{2, 1}});
  return camera;
}

void DepthCamera::set_mode(DepthMode mode) {
  mode_ = mode;
  set_size(size_);
}

void DepthCamera::set_size(glm::dvec2 size) {
  size_ = glm::max(size, 2 * kPaneGap);
  sheet_.set_size({mode_ == DepthMode::pair ? std::floor((size_.x - kPaneGap) / 2) : size_.x, size_.y});
  sheet_.drag({}, {});  // which brings the picture back into bounds
}

void DepthCamera::follow(const DepthMap& map) {
  const Size size = map.size();
  sheet_.set_sources(std::array{size});
  sheet_.drag({}, {});

  const kernels::DepthView& view = map.view;
  const glm::dvec2 half = glm::dvec2(size.width, size.height) / 2.0;
  const glm::dvec2 reach = half / glm::dvec2(view.focal.x, view.focal.y);
  const bool pinhole = view.shape == kernels::DepthShape::pinhole;
  surrounds_ = !pinhole && std::max(reach.x, reach.y) > kernels::kPi / 2;
  radius_ = map.distance_scale.value_at(surrounds_ ? 0.2F : 0.45F);
  if (!std::isfinite(radius_) || radius_ <= 0) radius_ = 1;
  const double farthest = map.distance_scale.farthest;
  cloud_reach_ = surrounds_ ? std::min(2.5 * radius_, 1.5 * farthest) : std::min(20 * radius_, 3 * farthest);
  const auto ahead = view.point(static_cast<float>(half.x), static_cast<float>(half.y), 1);
  middle_ = surrounds_ ? glm::dvec3() : radius_ * to_glm(ahead);
  span_ = surrounds_ ? 0.6 : std::clamp(std::max(reach.x, reach.y), 0.1, 1.0);
}

std::vector<Box> DepthCamera::panes() const {
  if (mode_ != DepthMode::pair) return {{{}, size_}};
  // Narrow pictures move together, so that the eye can follow a row from one to the other.
  const glm::dvec2 half = sheet_.size();
  const double slack = std::floor(std::max(picture().origin.x - kPaneGap, 0.0));
  return {{{slack, 0}, half}, {{size_.x - half.x - slack, 0}, half}};
}

glm::dvec2 DepthCamera::in_pane(glm::dvec2 point) const {
  return point - (point.x < size_.x / 2 ? panes().front() : panes().back()).origin;
}

std::optional<glm::dvec2> DepthCamera::place_at(glm::dvec2 point) const {
  const Box box = picture();
  if (!box.contains(in_pane(point))) return std::nullopt;
  return (in_pane(point) - box.origin) / box.size;
}

glm::dvec2 DepthCamera::rest() const {
  return glm::radians(surrounds_ ? glm::dvec2(0, -40) : glm::dvec2(22, -12));
}

double DepthCamera::range() const {
  return (surrounds_ ? 2.6 : 1.35) * radius_ / orbit_.zoom;
}

DepthCamera::Eye DepthCamera::eye() const {
  const glm::dmat3 rotation = turned_to(rest() + orbit_.turn);
  return {middle_ + radius_ * orbit_.shift - range() * rotation[2], rotation,
          std::min(size_.x, 1.5 * size_.y) / 2 / span_, range() + 100 * radius_};
}

void DepthCamera::drag(glm::dvec2 from, glm::dvec2 to, bool slide) {
  if (mode_ != DepthMode::cloud) return sheet_.drag(from, to);
  if (slide) {
    const Eye now = eye();
    orbit_.shift -= now.rotation * glm::dvec3(to - from, 0) * range() / now.focal / radius_;
    return;
  }
  orbit_.turn += (to - from) * glm::dvec2(kRadiansPerPixel, -kRadiansPerPixel);
  orbit_.turn.y = std::clamp(orbit_.turn.y, -kernels::kPi / 2 - rest().y, kernels::kPi / 2 - rest().y);
}

void DepthCamera::zoom(double factor, glm::dvec2 point) {
  if (mode_ != DepthMode::cloud) return sheet_.zoom(factor, in_pane(point));
  orbit_.zoom = std::clamp(orbit_.zoom * factor, 0.05, 200.0);
}

void DepthCamera::reset() {
  if (mode_ == DepthMode::cloud) {
    orbit_ = {};
  } else {
    sheet_.reset();
  }
}

}  // namespace seamline
