#include "compute/demo/textures.h"

#include "compute/demo/courtyard.h"

namespace seamline::demo {
namespace {

/// A point in a surface's own plane, and the size of a pixel there.
struct Spot {
  vec2 at;
  vec2 width;

  [[nodiscard]] float blur() const { return std::sqrt(width.x * width.y); }
  [[nodiscard]] float mottle(float per_metre, int octaves, float gain = 0.55F, float seed = 0) const {
    return fractal(at * per_metre + seed, blur() * per_metre, octaves, gain);
  }
  [[nodiscard]] Spot diagonal() const {
    return {vec2(at.x + at.y, at.x - at.y) * 0.7071F, vec2(0.6F * (width.x + width.y))};
  }
};

/// One slab, brick or tile among its like.
struct Piece {
  float luck;   ///< From 0 to 1, and its own.
  vec2 offset;  ///< From its middle, in its own lengths.
  float joint;  ///< How much of the pixel is mortar.
  float edge;   ///< Metres to the nearest joint.
};

/// With `stagger`, each course has its own start and length of piece.
Piece piece_at(const Spot& spot, vec2 size, float joint, bool stagger) {
  const int course = floor_int(spot.at.y / size.y);
  vec2 cell = spot.at / size;
  if (stagger) {
    size.x *= 0.75F + 0.6F * hash(course, 11);
    cell.x = spot.at.x / size.x + 9 * hash(course, 12);
    cell.x += 0.2F * std::sin(2.1F * cell.x);
  }
  const vec2 offset = vec2(fraction(cell.x), fraction(cell.y)) - 0.5F;
  const vec2 edge = (0.5F - abs(offset)) * size;
  const float cover =
      std::max(line_cover(edge.x, joint / 2, spot.width.x), line_cover(edge.y, joint / 2, spot.width.y));
  return {hash(floor_int(cell.x), course), offset, cover, std::min(edge.x, edge.y)};
}

vec3 stone(const Spot& spot, vec3 tint, float luck) {
  const float cloud = spot.mottle(3, 3, 0.7F, 90 * luck);
  const float grain = spot.mottle(31, 3, 0.85F);
  const float pits = ease(0.35F, 0.7F, grain - 0.3F * cloud);
  return tint * (1.F + cloud * vec3(0.24F, 0.29F, 0.36F)) * (1 + 0.12F * grain - 0.25F * pits);
}

vec3 masonry(const Spot& spot, const Piece& piece, vec3 tint, vec3 mortar) {
  const float warmth = fraction(piece.luck * 37) - 0.5F;
  tint *= (0.82F + 0.32F * piece.luck) * (1.F + warmth * vec3(0.08F, -0.03F, -0.16F));
  const float worn = 0.86F + 0.14F * ease(0, 0.035F + spot.blur(), piece.edge + spot.blur() / 2);
  return mix(stone(spot, tint * worn, piece.luck), mortar, piece.joint);
}

/// Stars and crosses, each tile in its own glaze.
vec3 glazed_tiles(const Spot& spot) {
  constexpr float kSize = 0.215F;
  constexpr std::array kGlazes{vec3(0.02F, 0.09F, 0.42F), vec3(0.02F, 0.3F, 0.36F), vec3(0.02F, 0.09F, 0.42F),
                               vec3(0.75F, 0.42F, 0.04F), vec3(0.03F, 0.22F, 0.1F)};
  const Piece tile = piece_at(spot, vec2(kSize), 0.005F, false);
  const vec2 p = abs(tile.offset);
  const float blur = 0.7F * std::max(spot.width.x, spot.width.y) / kSize;
  const float star = std::min(std::max(p.x, p.y), (p.x + p.y) * 0.7071F);
  vec3 colour(0.78F, 0.76F, 0.68F);
  colour = mix(colour, kGlazes.at(static_cast<int>(tile.luck * kGlazes.size())),
               line_cover(star - 0.2F, 0.11F, 1.4F * blur));
  colour = mix(colour, kGlazes[0], ease(0.78F - blur, 0.78F + blur, p.x + p.y));
  return mix(colour * (0.95F + 0.2F * spot.mottle(9, 2)), vec3(0.35F, 0.32F, 0.27F), tile.joint);
}

/// Rings of slabs, tiles and cobbles around the fountain.
vec3 fountain_apron(const Spot& spot, vec2 from_centre, float radius) {
  const vec2 out = abs(from_centre) / radius;
  const vec2 width(dot(vec2(out.y, out.x), spot.width), dot(out, spot.width));
  const Spot polar{{2.5F * std::atan2(from_centre.x, -from_centre.y), radius}, width};
  constexpr vec3 kMortar{0.15F, 0.125F, 0.09F};
  const float band = line_cover(radius - 2.7F, 0.1F, width.y);
  const vec3 cobbles =
      masonry(spot, piece_at(polar, {0.16F, 0.1F}, 0.012F, true), {0.46F, 0.21F, 0.12F}, kMortar);
  if (band == 0 && radius < 2.7F) return cobbles;
  const vec3 kerb =
      masonry(spot, piece_at(polar, {0.55F, 0.2F}, 0.01F, false), {0.62F, 0.56F, 0.46F}, kMortar);
  return radius < 2.7F ? mix(cobbles, glazed_tiles(polar), band) : mix(kerb, glazed_tiles(polar), band);
}

vec3 paving(const Spot& spot) {
  constexpr vec3 kFlags{0.53F, 0.44F, 0.33F};
  constexpr vec3 kMortar{0.17F, 0.145F, 0.1F};
  const float weather = spot.mottle(0.45F, 3);
  const vec2 from_fountain = spot.at - vec2(kFountain.x, kFountain.z);
  const float radius = length(from_fountain);
  // The rig stands on one round slab: joints so near would part at the seams.
  const float from_rig = distance(spot.at, vec2(kRigCentre.x, kRigCentre.z));
  const vec2 to_arcade = kCourtHalfSize - abs(spot.at - vec2(kCourtCentre.x, kCourtCentre.z));
  vec3 colour;
  if (radius < 3) {
    colour = fountain_apron(spot, from_fountain, radius);
  } else if (from_rig < 0.85F) {
    colour = stone(spot, kFlags * 1.05F, 0.3F);
  } else if (std::min(to_arcade.x, to_arcade.y) < 1.2F) {
    colour =
        masonry(spot, piece_at(spot.diagonal(), vec2(0.26F), 0.012F, false), {0.46F, 0.21F, 0.12F}, kMortar);
  } else {
    const vec3 moss = mix(kMortar, vec3(0.08F, 0.11F, 0.03F), ease(0, -0.3F, weather));
    Spot chipped = spot;
    chipped.at += 0.005F * spot.mottle(14, 2);
    colour = masonry(spot, piece_at(chipped, {0.72F, 0.47F}, 0.012F, true), kFlags, moss);
  }
  const float blur = std::max(spot.width.x, spot.width.y);
  const float joints =
      std::max({line_cover(radius - 3, 0.008F, blur), line_cover(from_rig - 0.85F, 0.006F, blur),
                line_cover(std::min(to_arcade.x, to_arcade.y) - 1.2F, 0.01F, blur)});
  return mix(colour, kMortar, joints) * (1 + 0.2F * weather);
}

vec3 stucco(const Spot& spot, vec3 tint) {
  const float wash = spot.mottle(0.8F, 6, 0.72F);
  const float streaks = fractal(spot.at * vec2(6, 0.45F), 6 * spot.width.x, 3, 0.7F);
  const vec3 faded = mix(tint, vec3(0.82F, 0.72F, 0.56F), 0.4F * ease(-0.1F, 0.7F, wash));
  const vec3 colour = faded * (1 + 0.16F * wash - 0.2F * ease(0.05F, 0.7F, streaks));
  // Here and there it has fallen from the bricks.
  const float bare = ease(-0.6F, -0.63F - spot.blur(), wash);
  if (bare == 0) return colour;
  const Piece brick = piece_at(spot, {0.26F, 0.085F}, 0.014F, true);
  return mix(colour, masonry(spot, brick, {0.5F, 0.24F, 0.13F}, {0.5F, 0.44F, 0.34F}), bare);
}

vec3 roof(const Spot& spot, vec3 tint, float height) {
  const Spot slope{{spot.at.x, height}, spot.width};
  const Piece tile = piece_at(slope, {0.26F, 0.17F}, 0.001F, false);
  tint *= (0.65F + 0.7F * tile.luck) * (1 - 0.55F * line_cover(tile.offset.y * 0.17F, 0.014F, spot.width.y));
  return mix(tint, vec3(0.36F, 0.3F, 0.17F), 0.7F * ease(0.05F, 0.6F, slope.mottle(2.5F, 4, 0.75F)));
}

vec3 land(const Spot& spot, vec3 position) {
  const Spot slope{spot.at + vec2(0, 6 * position.y), vec2(spot.width.x)};
  const vec3 fields =
      mix(vec3(0.16F, 0.22F, 0.04F), vec3(0.45F, 0.36F, 0.12F), ease(-0.2F, 0.2F, slope.mottle(0.02F, 2)));
  const vec3 woods = mix(fields, vec3(0.04F, 0.09F, 0.03F), ease(0.1F, 0.3F, slope.mottle(0.07F, 3, 0.8F)));
  const float path = line_cover(position.x, 1.5F, spot.width.x) * ease(70, 60, std::abs(position.z));
  return mix(woods, vec3(0.55F, 0.46F, 0.33F), path) * (1 + 0.3F * spot.mottle(1.3F, 3));
}

vec3 clear_sky(vec3 direction) {
  const float low = 1 - saturate(direction.y);
  const float sunward = saturate(dot(direction, kToSun));
  const float glow = sunward * sunward * sunward * sunward;
  return mix(vec3(0.07F, 0.2F, 0.6F), vec3(0.5F, 0.68F, 0.92F), low * low * low) +
         vec3(0.2F, 0.2F, 0.17F) * glow * glow;
}

}  // namespace

vec3 reflectance(const Paint& paint, const Vertex& point, vec3 footprint) {
  const vec3 p = point.position;
  const vec3 facing = abs(point.normal);
  Spot spot{{p.x, p.z}, {footprint.x, footprint.z}};
  if (facing.y < 0.7F) {
    // The offsets keep parallel walls from sharing a pattern.
    spot = facing.x > facing.z + 0.01F
               ? Spot{{p.z + (p.x > 0 ? 40.F : 80.F), p.y}, {footprint.z, footprint.y}}
               : Spot{{p.x + (p.z > 0 ? 0.F : 120.F), p.y}, {footprint.x, footprint.y}};
  }
  switch (paint.material) {
    case Material::paving: return paving(spot);
    case Material::quarry_tiles:
      return masonry(spot, piece_at(spot.diagonal(), vec2(0.33F), 0.012F, false), {0.5F, 0.24F, 0.13F},
                     vec3(0.3F));
    case Material::stucco: return stucco(spot, paint.tint);
    case Material::ashlar:
      return masonry(spot, piece_at(spot, {0.6F, 0.3F}, 0.014F, true), paint.tint, paint.tint * 0.45F);
    case Material::stone: return stone(spot, paint.tint, 0);
    case Material::glazed_tiles:
      return glazed_tiles({{dot(p, cross(kUp, point.normal)), p.y - 0.04F},
                           {std::hypot(footprint.x, footprint.z), footprint.y}});
    case Material::roof:
      return roof({vec2(std::abs(p.x) < kCourtHalfSize.x && p.y < 7 ? p.x : p.z), vec2(footprint.y + 0.01F)},
                  paint.tint, p.y);
    case Material::wood:
      return paint.tint * (1 + 0.55F * fractal(spot.at * vec2(22, 2), 22 * spot.width.x, 3, 0.7F));
    case Material::louvres:
      return paint.tint * (1 + 0.3F * spot.mottle(5, 3)) *
             (1.1F - 0.6F * mix(line_cover((fraction(p.y / 0.09F) - 0.5F) * 0.09F, 0.014F, footprint.y), 0.3F,
                                ease(0.03F, 0.06F, footprint.y)));
    case Material::land: return land({{p.x, p.z}, {footprint.x, footprint.z}}, p);
    default: return paint.tint;
  }
}

vec3 sky(vec3 direction, float spread) {
  const float off_sun = distance(direction, kToSun);
  vec3 colour = clear_sky(direction) + vec3(1, 0.9F, 0.72F) * (0.0035F / (off_sun * off_sun + 0.0002F));
  const float lift = std::max(direction.y, 0.F) + 0.3F;
  const vec2 p = vec2(direction.x, direction.z) * (2.1F / lift) + vec2(31.4F, 12.2F);
  const float width = spread * 2.1F / (lift * lift);
  const float bank = 0.3F * noise(p * 0.45F) - 0.14F - 0.5F * ease(0.45F, 0.1F, off_sun);
  const float density = fractal(p, width, 7, 0.52F) + bank;
  colour = mix(colour, vec3(0.9F),
               0.2F * ease(0, 0.8F, fractal(p * vec2(0.35F, 1.3F) + density, width, 5, 0.65F)));
  if (density <= 0) return colour;
  // A cloud is bright where it thins toward the sun, and grey beneath its thickest part.
  const vec2 sunward =
      normalize(vec2(kToSun.x, kToSun.z) * (2.1F / (kToSun.y + 0.3F)) + vec2(31.4F, 12.2F) - p);
  const float ahead = fractal(p + 0.13F * sunward, width, 4, 0.52F) + bank;
  const float lit = saturate(0.8F + 2.1F * (density - ahead) - 1.1F * density);
  return mix(colour, mix(vec3(0.52F, 0.6F, 0.76F), vec3(1.7F, 1.62F, 1.5F), lit * lit),
             ease(0, 0.22F, density));
}

}  // namespace seamline::demo
