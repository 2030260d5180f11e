#include "compute/layout/scene_cues.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>
#include <map>
#include <optional>
#include <span>

#include "compute/core/to_glm.h"
#include "compute/layout/small_picture.h"
#include "kernels/projection.h"

namespace seamline::layout {
namespace {

constexpr int kFaces = 6;
constexpr int kCell = 8;           ///< Pixels across the window of an edgelet.
constexpr int kRegionsAcross = 3;  ///< Of a face.

/// One face's brightness, which is NaN where nothing was seen.
struct Face {
  int number = 0;
  int side = 0;
  std::vector<float> values;

  [[nodiscard]] float at(int x, int y) const { return values[y * side + x]; }

  [[nodiscard]] glm::dvec3 direction(glm::dvec2 pixel) const {
    const kernels::View<double> view{kernels::Projection::cubemap, 3 * side, 2 * side};
    const glm::dvec2 place = pixel + glm::dvec2(number % 3 * side, number / 3 * side);
    const kernels::Vec3<double> ray = kernels::cube_ray(view, {place.x, place.y});
    return glm::normalize(to_glm(ray));
  }
};

const std::uint8_t* pixel_of(const ImageView& cube, int face, int x, int y) {
  const int side = cube.format.size.height / 2;
  return cube.row(0, face / 3 * side + y) + std::ptrdiff_t{4} * (face % 3 * side + x);
}

/// The square root gives shadows their share of the contrast.
Face face_of(const ImageView& cube, int number) {
  Face face{number, cube.format.size.height / 2};
  for (int y = 0; y < face.side; ++y) {
    for (int x = 0; x < face.side; ++x) {
      const std::uint8_t* pixel = pixel_of(cube, number, x, y);
      const float brightness = brightness_of({pixel[0], pixel[1], pixel[2]});
      face.values.push_back(pixel[3] == UINT8_MAX ? 2 * std::sqrt(128 * (brightness + kShadows)) : NAN);
    }
  }
  return face;
}

Face halved(const Face& face) {
  Face half{face.number, face.side / 2};
  for (int y = 0; y < 2 * half.side; y += 2) {
    for (int x = 0; x < 2 * half.side; x += 2) {
      half.values.push_back((face.at(x, y) + face.at(x + 1, y) + face.at(x, y + 1) + face.at(x + 1, y + 1)) /
                            4);
    }
  }
  return half;
}

/// Scharr's, whose direction does not lean towards the picture's axes.
glm::vec2 gradient_at(const Face& face, int x, int y) {
  const float falling = face.at(x + 1, y + 1) - face.at(x - 1, y - 1);
  const float rising = face.at(x + 1, y - 1) - face.at(x - 1, y + 1);
  return glm::vec2(3 * (falling + rising) + 10 * (face.at(x + 1, y) - face.at(x - 1, y)),
                   3 * (falling - rising) + 10 * (face.at(x, y + 1) - face.at(x, y - 1))) /
         32.0F;
}

/// From the structure tensor of the window whose corner is given.
std::optional<Edgelet> edgelet_in(const Face& face, int left, int top) {
  constexpr float kFaint = 2;  // Codes a pixel.
  constexpr float kLeastCoherence = 0.45F;
  glm::vec2 doubled(0);  // The gradient, squared as a complex number.
  glm::vec2 middle(0);
  float energy = 0;
  for (int y = top; y < top + kCell; ++y) {
    for (int x = left; x < left + kCell; ++x) {
      const glm::vec2 slope = gradient_at(face, x, y);
      doubled += glm::vec2(slope.x * slope.x - slope.y * slope.y, 2 * slope.x * slope.y);
      middle += glm::vec2(x, y) * glm::dot(slope, slope);
      energy += glm::dot(slope, slope);
    }
  }
  const float coherence = glm::length(doubled) / energy;
  const float contrast = energy / (energy + kFaint * kFaint * kCell * kCell);
  if (!(coherence > kLeastCoherence && contrast > 0.3F)) return std::nullopt;
  const double across = std::atan2(doubled.y, doubled.x) / 2;
  const glm::dvec2 pixel(middle / energy);
  const glm::dvec3 place = face.direction(pixel);
  const glm::dvec3 further = face.direction(pixel + 0.1 * glm::dvec2(-std::sin(across), std::cos(across)));
  const float spread = glm::radians(1.5F + 16 * (1 - coherence));
  return Edgelet{place, glm::normalize(glm::cross(place, further)), contrast * coherence * coherence, spread,
                 std::sqrt(0.05F / spread)};
}

void add_edgelets(Face face, SceneCues& cues) {
  constexpr int kScales = 3;
  const std::size_t first = cues.regions.size();
  cues.regions.resize(first + std::size_t{kRegionsAcross} * kRegionsAcross);
  for (int scale = 0; scale < kScales; ++scale, face = halved(face)) {
    // Coarse windows overlap, since long edges count for more.
    const int step = scale == 0 ? kCell : kCell * 3 / 4;
    for (int top = 1; top + kCell < face.side; top += step) {
      for (int left = 1; left + kCell < face.side; left += step) {
        const glm::ivec2 region = (glm::ivec2(left, top) + kCell / 2) * kRegionsAcross / face.side;
        if (const auto edgelet = edgelet_in(face, left, top)) {
          cues.regions[first + static_cast<std::size_t>(region.y * kRegionsAcross + region.x)].push_back(
              *edgelet);
        }
      }
    }
  }
}

struct Patch {
  glm::dvec3 direction;
  glm::vec3 colour;
  float brightness = 0;
  float roughness = 0;  ///< In codes.
};

void add_patches(const ImageView& cube, const Face& face, std::vector<Patch>& patches) {
  for (int top = 0; top + kCell <= face.side; top += kCell) {
    for (int left = 0; left + kCell <= face.side; left += kCell) {
      float sum = 0;
      float steps = 0;
      glm::vec3 colour(0);
      for (int i = 0; i < kCell * kCell; ++i) {
        const std::uint8_t* pixel = pixel_of(cube, face.number, left + i % kCell, top + i / kCell);
        sum += face.at(left + i % kCell, top + i / kCell);
        if (i >= 2 * kCell)
          steps += std::abs(face.at(left + i % kCell, top + i / kCell) -
                            face.at(left + i % kCell, top + i / kCell - 2));
        colour += glm::vec3(pixel[0], pixel[1], pixel[2]) / float{kCell * kCell};
      }
      if (!std::isnan(sum))
        patches.push_back({face.direction(glm::dvec2(left, top) + kCell / 2.0), colour, brightness_of(colour),
                           steps / (kCell * (kCell - 2))});
    }
  }
}

/// The slope of the plane that best fits a value over the part of the sphere that was seen.
template <class Value>
glm::dvec3 slope_of(std::span<const Patch> patches, const Value& value) {
  glm::dmat4 normal(0.01 * static_cast<double>(patches.size()) + 1);
  normal[3][3] = 1;
  glm::dvec4 right(0);
  for (const Patch& patch : patches) {
    const glm::dvec4 row(patch.direction, 1);
    normal += glm::outerProduct(row, row);
    right += row * static_cast<double>(value(patch));
  }
  return {glm::inverse(normal) * right};
}

/// Blue and not dark, or nearly white and not warm.
float likeness_to_sky(const Patch& patch) {
  const float blueness = (patch.colour.b - patch.colour.r) / (patch.brightness + 4 * kShadows);
  const float blue = glm::smoothstep(0.02F, 0.12F, blueness) * glm::smoothstep(50.0F, 90.0F, patch.colour.b);
  const float white =
      glm::smoothstep(150.0F, 210.0F, patch.brightness) * glm::smoothstep(-0.08F, -0.02F, blueness);
  // Stones and sand are blue in the shade too, but only bright sky is broken up by twigs.
  const float rough =
      glm::smoothstep(1.0F, 2.5F, patch.roughness) * (1 - glm::smoothstep(130.0F, 170.0F, patch.brightness));
  return std::max(blue * (1 - rough), white);
}

/// Gathers the patches into cells of about ten degrees.
std::vector<SkyPatch> sky_in(std::span<const Patch> patches) {
  std::map<std::array<long, 3>, SkyPatch> cells;
  for (const Patch& patch : patches) {
    const double share = likeness_to_sky(patch) / static_cast<double>(patches.size());
    if (share == 0) continue;
    const glm::dvec3 cell = 6.0 * patch.direction;
    SkyPatch& sum = cells[{std::lround(cell.x), std::lround(cell.y), std::lround(cell.z)}];
    sum = {sum.direction + share * patch.direction, sum.share + share};
  }
  std::vector<SkyPatch> sky;
  sky.reserve(cells.size());
  for (const auto& [cell, sum] : cells) sky.push_back({glm::normalize(sum.direction), sum.share});
  return sky;
}

}  // namespace

SceneCues cues_of(const ImageView& cube) {
  SceneCues cues;
  std::vector<Patch> patches;
  for (int number = 0; number < kFaces; ++number) {
    const Face face = face_of(cube, number);
    add_edgelets(face, cues);
    add_patches(cube, face, patches);
  }
  if (patches.empty()) return cues;
  cues.sky = sky_in(patches);
  const double share = 1 / static_cast<double>(patches.size());
  for (const Patch& patch : patches) {
    cues.gaze += share * patch.direction;
    cues.spread += share * glm::outerProduct(patch.direction, patch.direction);
  }
  cues.spread -= glm::outerProduct(cues.gaze, cues.gaze);
  const auto middle = patches.begin() + std::ssize(patches) / 2;
  std::ranges::nth_element(patches, middle, {}, &Patch::brightness);
  const float usual = middle->brightness + kShadows;
  cues.light = slope_of(patches, [&](const Patch& patch) {
    return glm::smoothstep(0.7F, 1.3F, (patch.brightness + kShadows) / usual);
  });
  return cues;
}

}  // namespace seamline::layout
