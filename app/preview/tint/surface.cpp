#include "app/preview/tint/surface.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "app/document/edits/mask_edits.h"
#include "app/preview/tint/pixels.h"
#include "compute/core/geometry.h"

namespace seamline::tint {
namespace {

constexpr int kSheetFace = 512;  ///< Of the cube that a sheet is looked up in.
constexpr int kGridStep = 4;     ///< A sheet's directions are exact this many pixels apart.

/// The inverse of kernels::cube_ray(), in pixels. It stays inside a face, with room for a bilinear sample.
glm::vec2 cube_pixel(const glm::vec3& ray) {
  const glm::vec3 size = glm::abs(ray);
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  const float sign = ray[axis] > 0 ? 1 : -1;
  const int face = 2 * axis + ((sign > 0) == (axis == 1) ? 1 : 0);
  const glm::vec2 across = axis == 0   ? glm::vec2(-sign * ray.z, ray.y)
                           : axis == 1 ? glm::vec2(ray.x, -sign * ray.z)
                                       : glm::vec2(sign * ray.x, ray.y);
  const glm::vec2 pixel = (across / size[axis] + 1.0F) * (0.5F * kSheetFace) - 0.5F;
  return glm::clamp(pixel, 0.0F, kSheetFace - 1.01F) + glm::vec2(glm::ivec2(face % 3, face / 3) * kSheetFace);
}

Word mix(Word from, Word to, Word share) {
  return from == to ? from : scaled(from, 256 - share) + scaled(to, share);
}

}  // namespace

bool Surface::lay_out(const Shape& shape, const Project& project, Rational time) {
  std::vector<Lens> lenses;
  for (int i = 0; i < std::ssize(project.cameras) && !shape.sheet.empty(); ++i) {
    const Camera& camera = project.cameras[i];
    lenses.push_back({i, camera.source, camera.size, camera.crop, camera_geometry(project, i, time)});
  }
  if (shape == shape_ && lenses == lenses_) return false;
  shape_ = shape;
  lenses_ = std::move(lenses);

  const auto [width, height] = size();
  parts_.assign(std::size_t{1} * width * height, is_sheet() ? kNoPart : 0);
  texels_.resize(is_sheet() ? parts_.size() : 0);
  for (int y = 0; y < height && !shape.window; ++y) {
    for (int column = 0; column < 3; ++column) {
      std::fill_n(&parts_[y * width + column * width / 3], width / 3, 2 * y / height * 3 + column);
    }
  }
  for (const Lens& lens : lenses_) {
    const auto place = std::ranges::find(shape.sheet, lens.source, &Placement::source);
    if (place != shape.sheet.end()) look_through(lens, *place);
  }
  return true;
}

void Surface::look_through(const Lens& lens, const Placement& place) {
  const glm::dvec2 whole(size().width, size().height);
  const glm::dvec2 scale = whole / glm::dvec2(shape_.window->size.width, shape_.window->size.height);
  const glm::dvec2 origin = glm::dvec2(place.left, place.top) * scale;
  const glm::dvec2 extent = glm::dvec2(place.width, place.height) * scale;
  const glm::dvec2 density = glm::dvec2(lens.size.width, lens.size.height) / extent;
  const auto camera_pixel = [&](glm::ivec2 pixel) {
    const glm::dvec2 at = (glm::dvec2(pixel) + 0.5 - origin) * density - 0.5;
    return Point{at.x, at.y};
  };
  const glm::ivec2 first(glm::clamp(glm::round(origin), glm::dvec2(0), whole));
  const glm::ivec2 span = glm::ivec2(glm::clamp(glm::round(origin + extent), glm::dvec2(0), whole)) - first;

  // The fourth component is 1 where the lens has an answer.
  const glm::ivec2 nodes = span / kGridStep + 2;
  std::vector<glm::vec4> rays;
  for (int y = 0; y < nodes.y; ++y) {
    for (int x = 0; x < nodes.x; ++x) {
      const auto ray = unproject(lens.geometry, camera_pixel(first + kGridStep * glm::ivec2(x, y)));
      rays.push_back(ray ? glm::vec4(ray->x, ray->y, ray->z, 1) : glm::vec4(0));
    }
  }
  for (int y = 0; y < span.y; ++y) {
    for (int x = 0; x < span.x; ++x) {
      if (!in_picture(lens.size, lens.crop, camera_pixel(first + glm::ivec2(x, y)))) continue;
      const glm::vec4* node = &rays[y / kGridStep * nodes.x + x / kGridStep];
      const glm::vec2 past = glm::vec2(x % kGridStep, y % kGridStep) / float{kGridStep};
      const glm::vec4 ray = glm::mix(glm::mix(node[0], node[1], past.x),
                                     glm::mix(node[nodes.x], node[nodes.x + 1], past.x), past.y);
      if (ray.w < 0.5F) continue;
      const glm::ivec2 texel(256.0F * cube_pixel(ray));
      const int index = (first.y + y) * size().width + first.x + x;
      parts_[index] = lens.camera;
      texels_[index] = {texel.x, texel.y};
    }
  }
}

Image Surface::stitch(StitchLine& line, const Project& project, Rational time,
                      std::span<const Image> frames) {
  if (!shape_.window)
    return line.stitch(project, cube_output(size().width / 3, Sampling::bilinear), time, frames);
  if (!is_sheet()) {
    return line.stitch(project, window_output(*shape_.window, size(), Sampling::bilinear), time, frames);
  }
  Project level = project;
  level.horizon = {};
  level.stabilisation = {};
  const Image cube = line.stitch(level, cube_output(kSheetFace, Sampling::bilinear), time, frames);
  Image sheet = blank();
  each_pixel(sheet, [&](Word& pixel, std::size_t i) {
    pixel = 0;
    if (parts_[i] == kNoPart) return;
    const auto [x, y] = texels_[i];
    const Word* upper = words(cube, y / 256) + x / 256;
    const Word* lower = words(cube, y / 256 + 1) + x / 256;
    pixel = mix(mix(upper[0], upper[1], x % 256), mix(lower[0], lower[1], x % 256), y % 256);
  });
  return sheet;
}

Image Surface::project_picture(StitchLine& line, const Project& alone, Rational time, const Image& picture) {
  std::vector<Image> frames(alone.sources.size());
  frames[alone.cameras.front().source] = picture;
  if (!is_sheet()) return stitch(line, alone, time, frames);
  return line.stitch(sheet_project(*shape_.window, shape_.sheet, frames),
                     window_output(*shape_.window, size(), Sampling::bilinear), 0, frames);
}

}  // namespace seamline::tint
