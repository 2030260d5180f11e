#include "ui/viewport/view_request.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "compute/core/geometry.h"

namespace seamline {
namespace {

Size size_of(glm::dvec2 pixels) {
  const glm::ivec2 whole(glm::max(glm::round(pixels), 2.0));
  return {whole.x, whole.y};
}

ViewRequest sheet_request(const ViewCamera& view, double pixel_ratio) {
  const glm::dvec2 screen = view.size() * pixel_ratio;
  const double focal = std::max(screen.x, screen.y);
  ViewRequest request{focal, Window{size_of(screen), focal}};
  const std::vector<Box> panels = view.panels();
  for (int source = 0; source < std::ssize(panels); ++source) {
    if (panels[source].intersection({{}, view.size()}).empty()) continue;
    const glm::dvec2 origin = panels[source].origin * pixel_ratio;
    const glm::dvec2 size = panels[source].size * pixel_ratio;
    request.sheet.push_back({source, origin.x, origin.y, size.x, size.y});
  }
  return request.sheet.empty() ? ViewRequest{} : request;
}

/// The smallest window about the middle of the view that holds all of it, unless that is wastefully large.
std::optional<Window> window_around(const ViewCamera& view, double pixel_ratio, double focal) {
  const auto middle = view.ray_at(view.size() / 2.0);
  if (!middle) return std::nullopt;
  const glm::dvec2 bearing = bearing_of(*middle);
  const glm::dmat3 rotation = turned_to(bearing);

  constexpr int kSteps = 8;
  glm::dvec2 reach(0);
  const std::vector<Box> panels = view.panels();
  for (int panel = 0; panel < std::ssize(panels); ++panel) {
    const Box box = panels[panel].intersection({{}, view.size()});
    if (box.empty()) continue;
    for (int y = 0; y <= kSteps; ++y) {
      for (int x = 0; x <= kSteps; ++x) {
        const glm::dvec3 local = view.ray_in(panel, box.at(glm::dvec2(x, y) / double{kSteps})) * rotation;
        if (local.z < 0.1 * glm::length(local)) return std::nullopt;
        reach = glm::max(reach, glm::abs(glm::dvec2(local) / local.z));
      }
    }
  }
  const glm::dvec2 size = 2 * focal * reach;
  const glm::dvec2 screen = view.size() * pixel_ratio;
  if (size.x * size.y > 3 * screen.x * screen.y) return std::nullopt;
  return Window{size_of(size), focal, glm::degrees(bearing.x), glm::degrees(bearing.y)};
}

}  // namespace

ViewRequest request_for(const ViewCamera& view, double pixel_ratio, bool filters) {
  if (view.mode() == ViewMode::sources) return sheet_request(view, pixel_ratio);
  const double focal = view.pixels_per_radian() * pixel_ratio;
  ViewRequest request{.pixels_per_radian = focal, .reframed = view.mode() == ViewMode::reframe};
  ViewCamera ahead = view;
  if (request.reframed) {
    // So that the request stays the same while the camera turns.
    kernels::View<double> frame = view.frame();
    frame.rig_from_view = ViewCamera().frame().rig_from_view;
    ahead.set_frame(frame);
  }
  request.window = window_around(ahead, pixel_ratio, focal);
  // A bent view magnifies away from its middle: a little planet twice at the horizon.
  const glm::dvec2 shown = view.panels().front().size;
  const double reach = std::min(shown.x, shown.y) / 2 / view.pixels_per_radian();
  request.pixels_per_radian *= std::min(1 + view.curvature() * reach * reach / 4, filters ? 4.0 : 2.0);
  return request;
}

std::optional<glm::dmat3> window_from_ray(const ViewRequest& request, const ViewCamera& view) {
  if (!request.window || request.sheet.empty() == (view.mode() == ViewMode::sources)) return std::nullopt;
  const Window& window = *request.window;
  const glm::dvec2 size(window.size.width, window.size.height);
  const auto scaled_and_shifted = [&](glm::dvec2 scale, glm::dvec2 shift) {
    return glm::dmat3({scale.x / size.x, 0, 0}, {0, scale.y / size.y, 0}, {shift / size, 1});
  };
  if (request.sheet.empty()) {
    return scaled_and_shifted(glm::dvec2(window.focal_pixels), size / 2.0) *
           glm::transpose(rotation_of({window.yaw_degrees, window.pitch_degrees, window.roll_degrees}, 0));
  }
  // One source's place, then and now, fixes all the others'.
  const Placement& place = request.sheet.front();
  const std::vector<Box> panels = view.panels();
  if (place.source >= std::ssize(panels) || panels[place.source].empty()) return std::nullopt;
  const glm::dvec2 low(view.ray_in(place.source, panels[place.source].origin));
  const glm::dvec2 high(view.ray_in(place.source, panels[place.source].at({1, 1})));
  const glm::dvec2 scale = glm::dvec2(place.width, place.height) / (high - low);
  return scaled_and_shifted(scale, glm::dvec2(place.left, place.top) - low * scale);
}

}  // namespace seamline
