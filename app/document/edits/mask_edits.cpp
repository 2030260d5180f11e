#include "app/document/edits/mask_edits.h"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "app/document/edits/key_edits.h"
#include "compute/core/geometry.h"

namespace seamline {
namespace {

struct Bounds {
  glm::dvec2 low{1e30}, high{-1e30};

  explicit Bounds(const Stroke& stroke) {
    for (const Vector& point : stroke.points) {
      low = glm::min(low, glm::dvec2(point.x, point.y) - point.z);
      high = glm::max(high, glm::dvec2(point.x, point.y) + point.z);
    }
  }
  [[nodiscard]] bool meets(const Bounds& other) const {
    return glm::all(glm::lessThanEqual(glm::max(low, other.low), glm::min(high, other.high)));
  }
};

struct Touch {
  Vector point;              ///< As a stroke has it.
  double pixels_per_radian;  ///< In the direction in which they are fewest, roughly.
  bool reaches_picture;
};

std::optional<Touch> touch_of(const kernels::Camera<double>& geometry, Size size, const Dab& dab) {
  constexpr double kStep = 1e-4;
  const glm::dvec3 middle(dab.direction.x, dab.direction.y, dab.direction.z);
  const glm::dvec3 across = glm::normalize(
      glm::cross(middle, std::abs(middle.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0)));
  std::array<Point, 3> pixels;
  auto* pixel = pixels.data();
  for (const glm::dvec3& side : {glm::dvec3(0), across, glm::cross(middle, across)}) {
    const glm::dvec3 ray = glm::normalize(middle + kStep * side);
    if (!kernels::project(geometry, {ray.x, ray.y, ray.z}, *pixel++)) return std::nullopt;
  }
  const Point at = pixels[0];
  const Point u = (pixels[1] - at) * (1 / kStep);
  const Point v = (pixels[2] - at) * (1 / kStep);
  const double area = std::abs(u.x * v.y - u.y * v.x);
  const double least = area / std::sqrt((dot(u, u) + dot(v, v)) / 2);
  const double outside = std::max({-at.x, -at.y, at.x - size.width, at.y - size.height});
  const double longest = std::max(size.width, size.height);
  if (!(outside < 16 * longest)) return std::nullopt;
  // Far off its axis a lens stretches a dab into a thin arc, for which a disc of that area is no stand-in.
  const double radius =
      std::min({std::sqrt(area) * dab.radius_radians, 2 * least * dab.radius_radians, longest});
  return Touch{{at.x, at.y, radius}, least, outside <= radius};
}

bool has_paint_under(const Camera& camera, const Stroke& over, std::optional<Brush> just) {
  const auto counts = [&](Brush brush) { return just ? brush == *just : brush != Brush::erase; };
  const Bounds bounds(over);
  return std::ranges::any_of(
             camera.bitmaps,
             [&](const BitmapMask& bitmap) {
               return counts(bitmap.role == MaskRole::include ? Brush::include : Brush::exclude);
             }) ||
         std::ranges::any_of(camera.strokes, [&](const Stroke& stroke) {
           return counts(stroke.brush) && Bounds(stroke).meets(bounds);
         });
}

void erase_on_camera(Project& project, Rational time, const Mark& mark, std::optional<Brush> just) {
  Camera& camera = project.cameras[mark.camera];
  for (Stroke& stroke : strokes_of(project, time, mark)) {
    if (has_paint_under(camera, stroke, just)) camera.strokes.push_back(std::move(stroke));
  }
}

int key_showing(const Seams& seams, Rational time) {
  const SeamFade fade = seam_fade_at(seams, time);
  return fade.progress < 0.5 ? fade.from : fade.to;
}

}  // namespace

Curve Hold::strength() const {
  // A cut still needs two keys.
  const Rational fade = std::max(fade_seconds, Rational(1, 1000));
  std::vector<Key> keys;
  if (start) keys = {{*start - fade, 0, Easing::smooth}, {*start, 1, Easing::smooth}};
  if (end && end != start) keys.push_back({*end, 1, Easing::smooth});
  if (end) keys.push_back({*end + fade, 0, Easing::smooth});
  return keys.empty() ? Curve(1.0) : Curve(std::move(keys));
}

bool in_picture(Size size, const Crop& crop, Point pixel) {
  const glm::dvec2 place(pixel.x + 0.5, pixel.y + 0.5);
  if (place.x < 0 || place.y < 0 || place.x > size.width || place.y > size.height) return false;
  if (crop.shape == CropShape::none) return true;
  const glm::dvec2 low(crop.left, crop.top);
  const glm::dvec2 off = glm::abs(2.0 * (place - low) / (glm::dvec2(crop.right, crop.bottom) - low) - 1.0);
  return (crop.shape == CropShape::circle ? glm::dot(off, off) : std::max(off.x, off.y)) < 1;
}

std::optional<Point> pixel_seeing(const Project& project, int camera, Rational time,
                                  const Vector& direction) {
  const Camera& own = project.cameras[camera];
  Point pixel;
  const bool seen = own.enabled && kernels::project(camera_geometry(project, camera, time), direction, pixel);
  return seen && in_picture(own.size, own.crop, pixel) ? std::optional(pixel) : std::nullopt;
}

std::vector<Stroke> strokes_of(const Project& project, Rational time, const Mark& mark) {
  const auto geometry = camera_geometry(project, mark.camera, time);
  const Size size = project.cameras[mark.camera].size;
  const Stroke blank{.brush = mark.brush, .filled = mark.filled, .strength = mark.hold.strength()};
  std::vector<Stroke> strokes{blank};
  bool reaches_picture = false;
  Vector last_direction;
  for (const Dab& dab : mark.dabs) {
    const auto touch = touch_of(geometry, size, dab);
    const bool kept = touch && (mark.filled || touch->reaches_picture);
    if (const auto& points = strokes.back().points; !mark.filled && !points.empty()) {
      // A panoramic camera's picture has an edge that the sphere has not.
      const auto leaps = [&] {
        const double step = std::hypot(touch->point.x - points.back().x, touch->point.y - points.back().y);
        return step > size.width / 2.0 &&
               step > 4 * touch->pixels_per_radian * angle_between(last_direction, dab.direction);
      };
      if (!kept || leaps()) strokes.push_back(blank);
    }
    if (!kept) continue;
    strokes.back().points.push_back(touch->point);
    reaches_picture |= touch->reaches_picture;
    last_direction = dab.direction;
  }
  std::erase_if(strokes, [&](const Stroke& stroke) { return stroke.points.empty() || !reaches_picture; });
  return strokes;
}

void paint_mark(Project& project, Rational time, const Mark& mark) {
  if (mark.brush == Brush::erase) return erase_on_camera(project, time, mark, {});
  if (mark.brush == Brush::include) {
    Mark rubber = mark;
    rubber.brush = Brush::erase;
    for (rubber.camera = 0; rubber.camera < std::ssize(project.cameras); ++rubber.camera) {
      if (rubber.camera != mark.camera) erase_on_camera(project, time, rubber, Brush::include);
    }
  }
  std::ranges::move(strokes_of(project, time, mark),
                    std::back_inserter(project.cameras[mark.camera].strokes));
}

void erase_mark(Project& project, Rational time, Mark mark, std::optional<Brush> just) {
  mark.brush = Brush::erase;
  for (mark.camera = 0; mark.camera < std::ssize(project.cameras); ++mark.camera) {
    if (project.cameras[mark.camera].enabled) erase_on_camera(project, time, mark, just);
  }
}

void key_seams_for(Project& project, const Hold& hold) {
  const auto pin = [&](Rational time) {
    if (has_key(project, {{}, time})) return;
    add_key(project, {{}, time});
    set_fade(project, {{}, time}, hold.fade_seconds);
  };
  const std::vector<SeamKey>& keys = project.seams.keys;
  if (hold.start) {
    // The first key also holds before its time.
    if (keys.empty() || keys.front().time >= *hold.start)
      pin(std::min(Rational(0), *hold.start - hold.fade_seconds - Rational(1, 1000)));
    pin(*hold.start);
  } else if (hold.end && (keys.empty() || keys.front().time > *hold.end)) {
    pin(std::min(Rational(0), *hold.end));
  }
  if (hold.end) pin(*hold.end + std::max(hold.fade_seconds, Rational(1, 1000)));
}

std::vector<Raster> seam_masks_at(const Seams& seams, Rational time) {
  return seams.keys.empty() ? std::vector<Raster>() : seams.keys[key_showing(seams, time)].masks;
}

void set_seam_masks(Seams& seams, Rational time, std::vector<Raster> masks) {
  if (seams.keys.empty()) seams.keys.emplace_back();
  seams.keys[key_showing(seams, time)].masks = std::move(masks);
}

}  // namespace seamline
