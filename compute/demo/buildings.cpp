// A wing is modelled with x along it and z out into the court, from the face of its arcade.
#include "compute/demo/courtyard.h"
#include "compute/demo/plants.h"

namespace seamline::demo {
namespace {

constexpr float kBay = 3;
constexpr float kDepth = 3;  // Of the gallery behind the arcade.
constexpr float kWall = 0.44F;
constexpr float kStep = 0.14F;
constexpr float kSpring = 2.6F;  // Where the arches start.
constexpr float kStorey = 4.5F;
constexpr float kEaves = 7.9F;

constexpr Paint kOchre{Material::stucco, {0.8F, 0.5F, 0.17F}};
constexpr Paint kRose{Material::stucco, {0.72F, 0.33F, 0.2F}};
constexpr Paint kCream{Material::stucco, {0.84F, 0.75F, 0.58F}};
constexpr Paint kAshlar{Material::ashlar, {0.68F, 0.55F, 0.38F}};
constexpr Paint kMarble{Material::stone, {0.8F, 0.75F, 0.66F}};
constexpr Paint kTimber{Material::wood, {0.24F, 0.11F, 0.045F}};
constexpr Paint kGlass{Material::glossy, {0.025F, 0.035F, 0.05F}, 0.7F};

/// A row of round arches, centred on x = 0, in a wall from their springing up to `top`.
struct Arches {
  int count;
  float bay, radius, spring, top;
  float thickness = kWall;

  [[nodiscard]] float centre(int i) const { return bay * static_cast<float>(2 * i + 1 - count) / 2; }
  [[nodiscard]] vec3 point(int i, float share, float outward = 0) const {
    const vec3 spoke(-std::cos(kHalfTurn * share), std::sin(kHalfTurn * share), 0);
    return vec3(centre(i), spring, 0) + (radius + outward) * spoke;
  }
};

/// Wedges of two colours in turn, standing a little proud of the wall.
void add_arch_stones(const Modeller& wing, const Arches& arches, int arch, const Paint& second) {
  const int stones = arches.radius > 1 ? 15 : 9;
  const float band = 0.1F + 0.15F * arches.radius;
  for (int stone = 0; stone < stones; ++stone) {
    Paint paint = stone % 2 == 0 ? kLimestone : second;
    paint.tint *= 0.88F + 0.22F * hash(stone, floor_int(7 * wing.in_scene(arches.point(arch, 0)).x) + arch);
    const auto face = [&](vec2 from, vec2 to) {
      wing.sheet(paint, 2, 1, [&](int x, int y) {
        const vec2 at = y == 0 ? from : to;
        const float share = static_cast<float>(2 * stone + x) / static_cast<float>(2 * stones);
        return arches.point(arch, share, at.x) + vec3(0, 0, at.y);
      });
    };
    face({-0.01F, -arches.thickness}, {-0.01F, 0.025F});
    face({-0.01F, 0.025F}, {band, 0.025F});
  }
}

void add_arches(const Modeller& wing, const Arches& arches, const Paint& wall, const Paint& second) {
  constexpr int kSteps = 14;
  const int columns = arches.count * (kSteps + 2);
  const auto point = [&](int column, int row) {
    const int arch = column / (kSteps + 2);
    const int step = column % (kSteps + 2) - 1;
    vec3 edge = step < 0 ? vec3(arches.centre(arch) - arches.bay / 2, arches.spring, 0)
                         : arches.point(arch, static_cast<float>(step) / kSteps);
    if (row == 1) edge.y = arches.top;
    return edge;
  };
  wing.sheet(wall, columns, 1, point);
  wing.sheet(wall, columns, 1, [&](int x, int y) { return point(x, 1 - y) - vec3(0, 0, arches.thickness); });
  for (int i = 0; i < arches.count; ++i) add_arch_stones(wing, arches, i, second);
}

void add_column(const Modeller& at, float height, float radius) {
  const float half = 1.55F * radius;
  const float r = radius;
  at.box(kLimestone, {-half, 0, -half}, {half, r, half});
  at.lathe(kMarble, {{1.3F * r, r},
                     {1.48F * r, 1.25F * r},
                     {1.3F * r, 1.5F * r},
                     {1.12F * r, 1.6F * r},
                     {1.22F * r, 1.85F * r},
                     {r, 2.1F * r}});
  const float neck = height - 2.5F * r;
  at.lathe(kMarble, {{r, 2 * r}, {r, 0.4F * height}, {0.84F * r, neck}});
  at.lathe(kLimestone, {{0.84F * r, neck - 0.3F * r},
                        {1.05F * r, neck - 0.12F * r},
                        {0.88F * r, neck + 0.1F * r},
                        {1.02F * r, neck + r},
                        {1.5F * r, neck + 1.8F * r}});
  at.box(kLimestone, {-half, height - 0.7F * r, -half}, {half, height, half});
}

void add_cornice(const Modeller& wing, float half, float height) {
  wing.box(kLimestone, {-half, height - 0.2F, -0.1F}, {half, height - 0.08F, 0.07F});
  wing.box(kLimestone, {-half, height - 0.08F, -0.1F}, {half, height + 0.02F, 0.16F});
}

void add_roof(const Modeller& wing, float half, float height) {
  constexpr float kOverhang = 0.5F;
  constexpr std::array kWave{0.F, 0.055F, 0.075F, 0.055F};
  const int columns = static_cast<int>(2 * half / 0.065F);
  wing.sheet({Material::roof, {0.52F, 0.2F, 0.09F}, 0.9F}, columns, 3, [&](int column, int row) {
    const float climb = static_cast<float>(row) / 3;
    return vec3(half * (2 * static_cast<float>(column) / static_cast<float>(columns) - 1),
                height + 0.06F + kWave.at(column % 4) + 1.75F * climb,
                mix(kOverhang + 0.06F, -kDepth, climb));
  });
  // Mortar closes the ends of the tiles.
  wing.box({Material::plain, {0.3F, 0.17F, 0.1F}, 0.6F}, {-half, height, kOverhang - 0.2F},
           {half, height + 0.14F, kOverhang - 0.02F});
  wing.box(kTimber, {-half, height + 0.02F, -kDepth}, {half, height + 0.07F, kOverhang});
  for (int i = 0; i < static_cast<int>(2 * half / 0.5F); ++i) {
    const float x = 0.2F - half + 0.5F * static_cast<float>(i);
    wing.box({Material::plain, kTimber.tint, 0.7F}, {x, height - 0.09F, 0},
             {x + 0.09F, height + 0.02F, 0.42F});
  }
}

void add_surround(const Modeller& at, float half, float height) {
  at.box(kLimestone, {-half - 0.14F, 0, 0}, {-half, height, 0.08F});
  at.box(kLimestone, {half, 0, 0}, {half + 0.14F, height, 0.08F});
  at.box(kLimestone, {-half - 0.2F, height, 0}, {half + 0.2F, height + 0.2F, 0.12F});
}

void add_door(const Modeller& at, vec3 colour) {
  add_surround(at, 0.65F, 2.5F);
  at.panel({Material::wood, colour * 0.7F}, {-0.65F, 0, 0.035F}, {1.3F, 0, 0}, {0, 2.5F, 0});
  for (const float x : {-0.56F, 0.08F}) {
    for (const vec2 span : {vec2(0.15F, 0.85F), vec2(0.97F, 1.75F), vec2(1.87F, 2.38F)}) {
      at.box({Material::wood, colour}, {x, span.x, 0}, {x + 0.48F, span.y, 0.06F});
    }
  }
}

void add_window(const Modeller& at, Random& random, vec3 shutters) {
  constexpr float kHalf = 0.45F;
  constexpr float kHeight = 1.5F;
  add_surround(at, kHalf, kHeight);
  at.box(kLimestone, {-0.68F, -0.1F, 0}, {0.68F, 0, 0.2F});
  at.panel(kGlass, {-kHalf, 0, 0.01F}, {2 * kHalf, 0, 0}, {0, kHeight, 0});
  constexpr Paint kFrame{Material::plain, vec3(0.7F), 0.6F};
  at.rod(kFrame, 0.028F, {0, 0, 0.02F}, {0, kHeight, 0.02F});
  for (const float y : {0.5F, 1.F}) at.rod(kFrame, 0.016F, {-kHalf, y, 0.02F}, {kHalf, y, 0.02F});
  for (const float hand : {-1.F, 1.F}) {
    const float swing = random.chance(0.2F) ? 0.1F : random.between(2.5F, 3.05F);
    const Modeller hinge = at.at({hand * kHalf, 0, 0.11F}, hand < 0 ? -swing : kHalfTurn + swing);
    hinge.box({Material::louvres, shutters * random.between(0.8F, 1.2F)}, {0, 0.02F, -0.02F},
              {kHalf, kHeight, 0.02F});
  }
}

void add_window_box(const Modeller& at, Random& random) {
  at.box(kTerracotta, {-0.5F, -0.2F, 0.1F}, {0.5F, 0, 0.36F});
  const vec3 blossom = random.chance(0.6F) ? kScarlet : kMagenta;
  for (const float x : {-0.33F, 0.F, 0.33F}) {
    add_bush(at, random, {x, random.between(-0.1F, 0.12F), 0.3F}, {0.27F, 0.26F, 0.22F},
             {0.11F, {0.08F, 0.2F, 0.03F}, blossom, 0.4F});
  }
}

void add_lantern(const Modeller& at) {
  at.rod(kIron, 0.009F, vec3(0), {0, -0.5F, 0});
  at.lathe(kIron, {{0.17F, -0.66F}, {0.05F, -0.55F}, {0, -0.46F}}, 6);
  at.lathe({Material::glossy, {0.9F, 0.6F, 0.22F}, 1.2F}, {{0.09F, -0.96F}, {0.14F, -0.66F}}, 6);
  at.lathe(kIron, {{0, -1.05F}, {0.11F, -0.96F}, {0, -0.95F}}, 6);
  for (int i = 0; i < 6; ++i) {
    const vec3 out = heading(kTurn * static_cast<float>(i) / 6);
    at.rod(kIron, 0.01F, out * 0.09F - kUp * 0.96F, out * 0.14F - kUp * 0.66F);
  }
}

/// The wall behind a gallery, tiled to shoulder height, with a gateway in its middle if asked.
void add_back_wall(const Modeller& wall, float half, bool gate) {
  const float opening = gate ? 1.25F : 0;
  for (const vec2 span : {vec2(-half, -opening), vec2(opening, half)}) {
    const vec3 across(span.y - span.x, 0, 0);
    wall.box(kCream, {span.x, 0, -kWall}, {span.y, kStorey, 0});
    wall.panel({Material::glazed_tiles}, {span.x, 0, 0.015F}, across, {0, 1.4F, 0});
    wall.box({Material::glossy, {0.03F, 0.1F, 0.32F}}, {span.x, 1.4F, 0}, {span.y, 1.46F, 0.03F});
  }
  if (gate) add_arches(wall, {1, 2 * opening, opening - 0.01F, 2.3F, kStorey}, kCream, kTerracotta);
}

/// The two short wings have gates, and own the corners of the gallery.
void add_gallery(const Modeller& wing, Random& random, int bays, bool short_wing, const Paint& wall) {
  const Arches arches{bays, kBay, 1.28F, kSpring, kStorey};
  const float half = kBay * static_cast<float>(bays) / 2;
  const float reach = short_wing ? half + kDepth : half;
  add_arches(wing, arches, wall, kTerracotta);
  add_cornice(wing, half, kStorey - (short_wing ? 0.1F : 0));
  wing.panel({Material::quarry_tiles}, {-reach, kStep, 0}, {2 * reach, 0, 0}, {0, 0, -kDepth});
  wing.box(kAshlar, {-half, 0, 0}, {half, kStep, 0.25F});
  wing.panel(kTimber, {-reach, kStorey - 0.12F, -kDepth}, {2 * reach, 0, 0}, {0, 0, kDepth - 0.01F});
  for (const float x : {-half - kWall, half - 0.23F}) {
    wing.box(kAshlar, {x, 0, -kWall - 0.01F}, {x + kWall + 0.23F, kStorey - 0.1F, 0.04F});
  }
  const Modeller back = wing.at({0, 0, -kDepth});
  add_back_wall(back, half + kDepth, short_wing);
  constexpr std::array kDoors{vec3(0.04F, 0.2F, 0.26F), kTimber.tint, vec3(0.3F, 0.05F, 0.03F)};
  for (int i = 0; i < bays; ++i) {
    const float x = arches.centre(i);
    if (i > 0) add_column(wing.at({x - kBay / 2, kStep, -kWall / 2}), kSpring - kStep, 0.16F);
    for (const float beam : {x - 1, x, x + 1}) {
      wing.box(kTimber, {beam - 0.07F, kStorey - 0.3F, -kDepth}, {beam + 0.07F, kStorey - 0.11F, -kWall});
    }
    add_lantern(wing.at({x, kStorey - 0.3F, -kDepth / 2}));
    if (short_wing && i == bays / 2) continue;
    if (i % 2 == 0) {
      add_door(back.at({x, kStep, 0}), kDoors.at(static_cast<int>(random.between(0, kDoors.size()))));
    } else {
      add_window(back.at({x, 1.6F, 0}), random, {0.07F, 0.22F, 0.14F});
    }
  }
}

void add_bedrooms(const Modeller& wing, Random& random, float half) {
  wing.box(kRose, {-half - kDepth, kStorey, -kDepth - kWall}, {half + kDepth, kEaves, 0});
  for (int i = 0; i < static_cast<int>(2 * half / kBay); ++i) {
    const Modeller at = wing.at({kBay * (static_cast<float>(i) + 0.5F) - half, kStorey + 1.05F, 0});
    add_window(at, random, {0.08F, 0.27F, 0.33F});
    if (i != 2) add_window_box(at, random);
  }
}

void add_loggia(const Modeller& wing, Random& random, float half) {
  const Arches arches{static_cast<int>(4 * half / kBay), kBay / 2, 0.6F, kStorey + 2.15F, kEaves, 0.3F};
  add_arches(wing, arches, kCream, kTerracotta);
  wing.box(kRose, {-half, kStorey, -kDepth - kWall}, {half, kEaves, -1.8F});
  wing.panel({Material::quarry_tiles}, {-half, kStorey, 0}, {2 * half, 0, 0}, {0, 0, -kDepth});
  for (const float x : {-half - kDepth, half}) {
    wing.box(kCream, {x, kStorey, -kDepth - kWall}, {x + kDepth, kEaves, 0});
  }
  wing.box(kLimestone, {-half, kStorey + 0.75F, -0.3F}, {half, kStorey + 0.86F, 0.03F});
  for (int i = 0; i < arches.count; ++i) {
    const Modeller bay = wing.at({arches.centre(i), kStorey, -0.15F});
    add_column(bay.at({-arches.bay / 2, 0.86F, 0}), 1.29F, 0.1F);
    for (int j = 0; j < 6; ++j) {
      bay.at({0.25F * static_cast<float>(j - 3), 0, 0})
          .lathe({Material::plain, kLimestone.tint, 0.9F},
                 {{0.07F, 0}, {0.04F, 0.1F}, {0.085F, 0.26F}, {0.035F, 0.58F}, {0.07F, 0.75F}}, 8);
    }
    if (random.chance(0.45F)) add_window_box(bay.at({0, 0.9F, 0.05F}), random);
  }
}

void add_tower(const Modeller& tower) {
  constexpr float kHalf = 2;
  constexpr float kFloor = kBellPivot.y - 2.4F;
  constexpr float kTop = kBellPivot.y + 1.5F;
  tower.box(kAshlar, {-kHalf, 0, -kHalf}, {kHalf, kFloor, kHalf});
  for (const float y : {kFloor, kTop}) {
    tower.box(kLimestone, {-kHalf - 0.12F, y - 0.2F, -kHalf - 0.12F}, {kHalf + 0.12F, y, kHalf + 0.12F});
    tower.box(kLimestone, {-kHalf - 0.3F, y, -kHalf - 0.3F}, {kHalf + 0.3F, y + 0.16F, kHalf + 0.3F});
  }
  for (int side = 0; side < 4; ++side) {
    const Modeller face = tower.at(vec3(0), kTurn * static_cast<float>(side) / 4).at({0, 0, kHalf});
    add_arches(face, {1, 2 * kHalf, 1.1F, kFloor + 2, kTop}, kCream, kTerracotta);
    face.box(kCream, {-kHalf, kFloor, -0.9F}, {-1.1F, kFloor + 2, 0});
    face.at({0, kFloor - 1.3F, 0}, kTurn / 4, {1, 0, 0})
        .lathe(kLimestone, {{0.62F, 0}, {0.56F, 0.1F}, {0.42F, 0.1F}, {0.4F, 0}});
    face.ellipsoid(kGlass, {0, kFloor - 1.3F, 0}, {0.44F, 0.44F, 0.04F}, 12);
    face.at({-kHalf + 0.1F, kTop, -0.1F})
        .lathe(kLimestone, {{0.2F, 0}, {0.1F, 0.4F}, {0.24F, 0.65F}, {0, 1.2F}}, 8);
  }
  const Modeller dome = tower.at(kUp * kTop);
  dome.lathe(kCream, {{1.6F, 0}, {1.6F, 0.6F}});
  dome.lathe(
      {Material::glossy, {0.04F, 0.24F, 0.3F}},
      {{1.7F, 0.6F}, {1.62F, 1.1F}, {1.38F, 1.65F}, {0.98F, 2.1F}, {0.5F, 2.4F}, {0.12F, 2.65F}, {0, 3.6F}},
      24);
  dome.ellipsoid({Material::glossy, {0.8F, 0.55F, 0.1F}, 1}, kUp * 3.1F, vec3(0.17F));
}

/// Fields that rise into hills, seen through the gates.
void add_land(const Modeller& scene) {
  constexpr int kSpokes = 160;
  scene.sheet({Material::land, vec3(1), 1}, kSpokes, 14, [&](int spoke, int ring) {
    const float radius = ring == 14 ? 0 : 900 * std::pow(0.76F, static_cast<float>(ring));
    const vec3 point = heading(kTurn * static_cast<float>(spoke % kSpokes) / kSpokes) * radius;
    const float hills = 0.5F + fractal(vec2(point.x, point.z) / 130.F, 0, 3);
    return point + kUp * (0.075F * radius * hills * ease(70, 700, radius) - 0.05F);
  });
}

}  // namespace

void add_buildings(const Modeller& scene) {
  Random random(1);
  const vec2 half = kCourtHalfSize;
  const Modeller court = scene.at(kCourtCentre);
  court.panel({Material::paving}, {-half.x, 0, half.y}, {2 * half.x, 0, 0}, {0, 0, -2 * half.y});
  const Modeller front = court.at({0, 0, half.y}, kHalfTurn);
  const Modeller back = court.at({0, 0, -half.y});
  const Modeller left = court.at({-half.x, 0, 0}, kTurn / 4);
  const Modeller right = court.at({half.x, 0, 0}, -kTurn / 4);
  for (const Modeller& wing : {front, back}) {
    add_gallery(wing, random, 5, true, kOchre);
    add_roof(wing, half.x, kStorey);
  }
  add_gallery(left, random, 6, false, kCream);
  add_gallery(right, random, 6, false, kOchre);
  add_bedrooms(left, random, half.y);
  add_loggia(right, random, half.y);
  for (const Modeller& wing : {left, right}) {
    add_cornice(wing, half.y + kDepth, kEaves - 0.1F);
    add_roof(wing, half.y + kDepth + 0.3F, kEaves);
  }
  add_climber(front.at({4.5F, 0, 0.1F}), random, kStorey + 0.1F, 2.6F, kMagenta);
  add_climber(right.at({3, 0, 0.1F}), random, kStorey + 0.2F, 2.2F, kMagenta);
  add_climber(back.at({4.5F, 0, 0.1F}), random, kStorey, 2.2F, {0.42F, 0.27F, 0.8F});
  add_climber(left.at({3, 0, 0.1F}), random, kStorey + 0.1F, 1.8F, {0.85F, 0.85F, 0.78F});
  add_tower(scene.at({kBellPivot.x, 0, kBellPivot.z}));
  add_land(scene);
}

}  // namespace seamline::demo
