#include "compute/demo/plants.h"

#include "compute/demo/courtyard.h"

namespace seamline::demo {
namespace {

constexpr Paint kBark{Material::stone, {0.17F, 0.12F, 0.08F}, 0.6F};

vec3 varied(vec3 colour, Random& random) {
  const float youth = random.between(-1, 1);
  return colour * vec3(1 + 0.4F * youth, 1 + 0.2F * youth, 1) * random.between(0.75F, 1.25F);
}

void add_frond(const Modeller& model, Random& random, vec3 crown) {
  const vec3 out = heading(random.between(0, kTurn));
  const vec3 side = cross(kUp, out);
  const float rise = random.between(-0.35F, 1.35F);
  const auto spine = [&](float t) {
    return crown + 2.9F * t * (out * std::cos(rise) + kUp * (std::sin(rise) - 0.42F * t * t));
  };
  const Paint paint{Material::leaf, varied({0.1F, 0.19F, 0.03F}, random), 0.7F};
  constexpr int kPairs = 30;
  for (int i = 3; i < kPairs; ++i) {
    const float t = static_cast<float>(i) / kPairs;
    const vec3 along = normalize(spine(t + 0.01F) - spine(t));
    for (const float hand : {-1.F, 1.F}) {
      const vec3 blade = side * hand + along * (0.3F + t) - kUp * random.between(0.1F, 0.5F);
      model.leaf(paint, spine(t), blade * (0.2F + 0.32F * std::sin(kHalfTurn * t)), along * 0.045F, kUp);
    }
  }
}

}  // namespace

void add_bush(const Modeller& model, Random& random, vec3 centre, vec3 radii, const Foliage& foliage) {
  model.ellipsoid({Material::plain, foliage.green * 0.4F, 0.25F}, centre, radii * 0.6F, 6);
  const float area = radii.x * radii.y + radii.y * radii.z + radii.z * radii.x;
  const int count = static_cast<int>(17 * area / (foliage.leaf_length * foliage.leaf_length));
  const vec3 green = varied(foliage.green, random);
  constexpr int kSprig = 6;
  for (int i = 0; i < count; i += kSprig) {
    const vec3 out = random.direction();
    const float reach = random.between(0.6F, 1);
    const bool flower = random.chance(foliage.blossom_share * (1 + 0.5F * out.y));
    const vec3 sprig = centre + radii * out * (flower ? reach + 0.12F : reach);
    const float openness = reach * reach * (0.75F + 0.3F * out.y);
    for (int j = 0; j < kSprig; ++j) {
      const vec3 facing = normalize(random.direction() + 0.8F * out + 0.5F * kUp);
      const vec3 along = normalize(cross(facing, random.direction()));
      const float size = foliage.leaf_length * random.between(0.75F, 1.25F) * (flower ? 0.7F : 1);
      const vec3 stalk = sprig + random.direction() * size * (flower ? 0.35F : 0.7F);
      model.leaf({Material::leaf, varied(flower ? foliage.blossom : green, random), openness}, stalk,
                 along * size, cross(along, facing) * size * (flower ? 0.45F : 0.3F), 0.7F * out);
    }
  }
}

void add_flower_pot(const Modeller& model, Random& random, float height) {
  std::vector<vec2> profile{{0.3F, 0},     {0.42F, 0.25F}, {0.52F, 0.6F}, {0.52F, 0.82F}, {0.5F, 0.87F},
                            {0.57F, 0.9F}, {0.57F, 1},     {0.48F, 1},    {0.46F, 0.88F}, {0, 0.88F}};
  for (vec2& point : profile) point *= height;
  constexpr Paint kCobalt{Material::glossy, {0.03F, 0.1F, 0.42F}};
  model.lathe(random.chance(0.3F) ? kCobalt : kTerracotta, profile, 20);
  constexpr std::array kBlossoms{kScarlet,
                                 kMagenta,
                                 vec3(0.85F, 0.82F, 0.75F),
                                 kScarlet,
                                 vec3(0.9F, 0.55F, 0.03F),
                                 vec3(0.3F, 0.16F, 0.7F)};
  const vec3 blossom = kBlossoms.at(static_cast<int>(random.between(0, kBlossoms.size())));
  const float tall = random.between(0.55F, 0.8F);
  add_bush(model, random, kUp * height * (0.85F + 0.7F * tall), height * vec3(0.78F, tall, 0.78F),
           {0.075F, {0.08F, 0.2F, 0.03F}, blossom, 0.27F});
}

void add_orange_tree(const Modeller& model, Random& random) {
  const vec3 bend = 0.08F * heading(random.between(0, kTurn));
  const vec3 fork = kUp * 1.75F;
  model.tube(kBark, {0.1F, 0.07F}, 6, [&](float t) { return fork * t + bend * std::sin(kTurn * t) * t; });
  constexpr int kBoughs = 13;
  for (int i = 0; i < kBoughs; ++i) {
    const float level = static_cast<float>(i) / (kBoughs - 1);
    const vec3 out = heading(2.4F * static_cast<float>(i)) * std::sqrt(1 - level * level);
    const vec3 centre = fork + out * random.between(0.65F, 0.9F) + kUp * (0.55F + 1.25F * level);
    const float radius = random.between(0.42F, 0.58F);
    model.tube(kBark, {0.05F, 0.02F}, 3,
               [&](float t) { return mix(fork, centre, t) + out * t * (1 - t) * 0.5F; });
    add_bush(model, random, centre, vec3(1, 0.85F, 1) * radius, {0.115F, {0.07F, 0.17F, 0.02F}});
    for (int j = 0; j < 7; ++j) {
      const vec3 fruit = centre + normalize(random.direction() + out - 0.3F * kUp) * radius * 0.95F;
      model.ellipsoid({Material::glossy, {0.95F, 0.3F, 0.01F}, 0.9F}, fruit, vec3(0.042F));
    }
  }
}

void add_cypress(const Modeller& model, Random& random, float height) {
  const auto girth = [&](float t) { return 0.16F * height * std::sqrt(t + 0.05F) * std::pow(1 - t, 0.7F); };
  std::vector<vec2> core;
  for (const float t : {0.F, 0.1F, 0.3F, 0.6F, 0.85F, 1.F}) core.emplace_back(0.75F * girth(t), t * height);
  constexpr vec3 kGreen{0.045F, 0.1F, 0.025F};
  model.lathe({Material::plain, kGreen * 0.5F, 0.4F}, core, 8);
  // Far trees get fewer, larger sprays.
  const float size = 0.014F * distance(model.in_scene(vec3(0)), kRigCentre);
  for (int i = 0; i < static_cast<int>(2.2F * height * height / (size * size)); ++i) {
    const float t = random.between(0, 0.98F);
    const float angle = random.between(0, kTurn);
    const vec3 out = heading(angle);
    const float reach = random.between(0.75F, 1) + 0.16F * noise({angle * 1.5F + height, t * 16});
    const vec3 along = normalize(kUp + 0.3F * out + 0.3F * random.direction());
    model.leaf({Material::leaf, varied(kGreen, random), 0.8F * reach * reach},
               out * girth(t) * reach + kUp * t * height, along * size * 1.3F,
               cross(along, out) * size * 0.3F, 1.5F * out);
  }
}

void add_palm(const Modeller& model, Random& random, float height) {
  const vec3 lean = 0.8F * heading(random.between(0, kTurn));
  const auto trunk = [&](float t) { return kUp * height * t + lean * t * t; };
  model.tube({Material::louvres, {0.3F, 0.22F, 0.14F}, 0.9F}, {0.26F, 0.17F}, 8, trunk);
  model.ellipsoid(kBark, trunk(0.98F), {0.32F, 0.5F, 0.32F});
  for (int i = 0; i < 44; ++i) add_frond(model, random, trunk(1));
}

void add_climber(const Modeller& model, Random& random, float height, float reach, vec3 blossom) {
  for (const float phase : {0.F, 2.5F}) {
    model.tube(kBark, {0.035F, 0.02F}, 16, [&](float t) {
      return vec3(0.11F * std::sin(9 * t + phase), height * t, 0.1F + 0.04F * std::cos(9 * t + phase));
    });
  }
  const int clumps = static_cast<int>(11 * reach);
  for (int i = 0; i < clumps; ++i) {
    const float along = random.between(-1, 1);
    // It hangs lowest by the stem.
    const float hang = random.between(0, 1) * (0.55F + 2 * ease(0.35F, 0, std::abs(along)));
    const float radius = random.between(0.24F, 0.44F);
    add_bush(model, random, {along * reach, height - hang, 0.3F}, vec3(1.15F, 1, 0.85F) * radius,
             {0.125F, {0.08F, 0.19F, 0.03F}, blossom, random.between(0.25F, 0.8F)});
  }
}

}  // namespace seamline::demo
