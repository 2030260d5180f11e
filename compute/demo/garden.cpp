#include "compute/demo/courtyard.h"
#include "compute/demo/plants.h"

namespace seamline::demo {
namespace {

/// A low eight-sided wall under a stone coping.
void add_octagon(const Modeller& at, const Paint& wall, float radius, float height) {
  for (int side = 0; side < 8; ++side) {
    const Modeller face = at.at(vec3(0), kTurn * static_cast<float>(side) / 8);
    const auto band = [&](const Paint& paint, vec2 from, vec2 to) {
      face.sheet(paint, 1, 1, [&](int x, int y) {
        const vec2 edge = y == 0 ? from : to;
        return vec3((x == 0 ? -1.F : 1.F) * std::tan(kTurn / 16) * edge.x, edge.y, edge.x);
      });
    };
    const float under = height - 0.07F;
    band(kLimestone, {radius + 0.05F, 0}, {radius + 0.05F, 0.07F});
    band(kLimestone, {radius + 0.05F, 0.07F}, {radius, 0.08F});
    band(wall, {radius, 0}, {radius, under});
    band(kLimestone, {radius + 0.05F, under}, {radius + 0.05F, height - 0.015F});
    band(kLimestone, {radius + 0.05F, height - 0.015F}, {radius + 0.035F, height});
    band(kLimestone, {radius + 0.035F, height}, {radius - 0.17F, height});
    band(kLimestone, {radius - 0.17F, height}, {radius - 0.17F, 0});
  }
}

void add_fountain(const Modeller& at) {
  constexpr Paint kMarble{Material::stone, {0.76F, 0.71F, 0.62F}};
  add_octagon(at, {Material::glazed_tiles}, kBasinRadius, kWaterLevel + 0.1F);
  at.lathe(kMarble,
           {{0.36F, 0.2F},
            {0.36F, 0.5F},
            {0.3F, 0.54F},
            {0.17F, 0.6F},
            {0.2F, 0.68F},
            {0.25F, 0.78F},
            {0.21F, 0.88F},
            {0.12F, 1},
            {0.17F, 1.05F},
            {0.13F, 1.1F}},
           24);
  // The bowls are fluted like shells.
  for (const vec2 rim : {vec2(kBowlRadius, kBowlHeight), vec2(0.38F, 1.88F)}) {
    constexpr std::array<vec2, 8> kProfile{{{0.1F, -0.38F},
                                            {0.45F, -0.33F},
                                            {0.75F, -0.23F},
                                            {0.92F, -0.1F},
                                            {0.94F, -0.06F},
                                            {1, -0.045F},
                                            {1, 0},
                                            {0, 0}}};
    constexpr int kSides = 96;
    at.sheet(kMarble, kSides, kProfile.size() - 1, [&](int side, int i) {
      const float angle = kTurn * static_cast<float>(side % kSides) / kSides;
      const float flute = i < 4 ? 0.95F + 0.07F * std::abs(std::sin(8 * angle)) : 1;
      return heading(angle) * rim.x * kProfile.at(i).x * flute + kUp * (rim.y + rim.x * kProfile.at(i).y);
    });
  }
  at.lathe(kMarble, {{0.16F, kBowlHeight}, {0.08F, 1.46F}, {0.13F, 1.56F}, {0.06F, 1.7F}, {0.08F, 1.76F}});
  at.lathe(kMarble, {{0.08F, 1.88F}, {0.04F, 1.93F}, {0.085F, 2.01F}, {0.05F, 2.08F}, {0, kSpoutHeight}});
}

void add_tree_bed(const Modeller& at, Random& random) {
  add_octagon(at, {Material::ashlar, {0.56F, 0.26F, 0.14F}}, 0.8F, 0.36F);
  at.lathe({Material::stone, {0.08F, 0.05F, 0.03F}}, {{0.72F, 0.27F}, {0, 0.3F}}, 8);
  for (int i = 0; i < 7; ++i) {
    const vec3 blossom = i % 2 == 0 ? vec3(0.33F, 0.2F, 0.72F) : vec3(0.85F, 0.82F, 0.75F);
    add_bush(at, random, heading(0.9F * static_cast<float>(i)) * 0.42F + kUp * 0.42F, {0.24F, 0.2F, 0.24F},
             {0.075F, {0.12F, 0.21F, 0.07F}, blossom, 0.3F});
  }
  add_orange_tree(at, random);
}

void add_bench(const Modeller& at) {
  constexpr Paint kTeak{Material::wood, {0.4F, 0.2F, 0.08F}};
  for (const float z : {-0.18F, -0.06F, 0.06F, 0.18F}) {
    at.box(kTeak, {-0.85F, 0.42F, z - 0.05F}, {0.85F, 0.45F, z + 0.05F});
  }
  for (const float y : {0.56F, 0.69F, 0.82F}) at.box(kTeak, {-0.85F, y, -0.28F}, {0.85F, y + 0.095F, -0.25F});
  for (const float x : {-0.78F, 0.78F}) {
    at.rod(kIron, 0.022F, {x, 0, -0.3F}, {x, 0.92F, -0.3F});
    at.rod(kIron, 0.022F, {x, 0.4F, -0.3F}, {x, 0.4F, 0.24F});
    at.tube(kIron, vec2(0.022F), 10,
            [&](float t) { return vec3(x, 0.66F * std::sin(1.7F * t), 0.25F - 0.55F * t * t * t * t); });
  }
}

void add_bunting(const Modeller& scene, Random& random, vec3 from, vec3 to) {
  const auto cord = [&](float t) { return mix(from, to, t) - kUp * 4.4F * t * (1 - t); };
  scene.tube({Material::plain, vec3(0.25F), 1}, vec2(0.007F), 24, cord);
  constexpr std::array kColours{vec3(0.8F, 0.07F, 0.04F), vec3(0.9F, 0.6F, 0.05F), vec3(0.85F),
                                vec3(0.03F, 0.4F, 0.45F), vec3(0.9F, 0.28F, 0.04F)};
  const int flags = static_cast<int>(distance(from, to) / 0.42F);
  for (int i = 1; i < flags; ++i) {
    const auto edge = [&](float side) {
      return cord((static_cast<float>(i) + side) / static_cast<float>(flags));
    };
    const vec3 tip = edge(0) - 0.33F * normalize(kUp + 0.45F * random.direction());
    const vec3 colour = kColours.at(static_cast<int>(random.between(0, 2) + 2 * static_cast<float>(i)) % 5);
    scene.sheet({Material::leaf, colour, 1.1F}, 1, 1,
                [&](int x, int y) { return y == 1 ? tip : edge(x == 0 ? -0.32F : 0.32F); });
  }
}

}  // namespace

void add_garden(const Modeller& scene) {
  Random random(2);
  add_fountain(scene.at(kFountain));
  for (const vec2 place : {vec2(-4.9F, 8.3F), vec2(4.8F, 8.6F), vec2(4.6F, -2.4F), vec2(-5.3F, -3.3F)}) {
    add_tree_bed(scene.at({place.x, 0, place.y}), random);
  }
  // Each is x, z and the pot's height.
  constexpr std::array<vec3, 22> kPots{
      {{-2.3F, 4.6F, 0.44F},  {-2.15F, 3.95F, 0.3F},  {2.15F, 4.4F, 0.42F},  {1.65F, 3.85F, 0.28F},
       {-1.6F, 11.3F, 0.6F},  {1.6F, 11.3F, 0.6F},    {6.8F, 6, 0.55F},      {6.7F, 3, 0.48F},
       {6.2F, 3.3F, 0.3F},    {6.8F, 0, 0.58F},       {-6.8F, 3, 0.55F},     {-6.3F, 3.4F, 0.32F},
       {-6.8F, 6, 0.5F},      {-6.75F, -0.3F, 0.45F}, {-1.6F, -5.3F, 0.55F}, {1.6F, -5.3F, 0.55F},
       {-2.2F, -5.2F, 0.32F}, {2.2F, -5.1F, 0.3F},    {-4.7F, 3.4F, 0.5F},   {-4.95F, 2.75F, 0.33F},
       {4.3F, 4.1F, 0.4F},    {4.5F, 11.3F, 0.45F}}};
  for (const vec3 pot : kPots) add_flower_pot(scene.at({pot.x, 0, pot.y}), random, pot.z);
  add_bench(scene.at({4.4F, 0, 2.7F}, -kTurn / 4));
  add_bench(scene.at({-5.5F, 0, 0.9F}, kTurn / 4));
  add_bunting(scene, random, {-7.4F, 7.4F, 7.5F}, {7.4F, 7.4F, 2.5F});
  add_bunting(scene, random, {-7.4F, 7.4F, -3.5F}, {7.4F, 7.4F, 2.5F});

  for (const vec3 tree :
       {vec3(-6.4F, 21, 13.5F), vec3(-4.2F, 23, 11.5F), vec3(12, 24, 14), vec3(6, -14, 12.5F),
        vec3(8.3F, -16, 11), vec3(-0.6F, 44, 7), vec3(5.8F, 52, 8), vec3(0.6F, 70, 8)}) {
    add_cypress(scene.at({tree.x, 0, tree.y}), random, tree.z);
  }
  for (const vec3 tree : {vec3(-1.4F, 21, 10.2F), vec3(-4.6F, -12, 11), vec3(-2.2F, -15, 10)}) {
    add_palm(scene.at({tree.x, 0, tree.y}), random, tree.z);
  }
}

}  // namespace seamline::demo
