#include "compute/demo/motion.h"

#include "compute/demo/courtyard.h"

namespace seamline::demo {
namespace {

constexpr float kGravity = 9.8F;

float ball_bearing(float seconds) {
  return kTurn * seconds / kLoopSeconds - 0.4F;
}

void add_ball(const Modeller& scene, float seconds) {
  const Modeller ball = scene.at(ball_centre(seconds), ball_bearing(seconds))
                            .at(vec3(0), -4 * kTurn * seconds / kLoopSeconds, {0, 0, 1})
                            .at(vec3(0), 0.7F, {1, 0, 0});
  constexpr vec3 kWhite(0.85F);
  constexpr std::array kGores{vec3(0.8F, 0.04F, 0.03F), kWhite, vec3(0.02F, 0.2F, 0.65F), kWhite,
                              vec3(0.9F, 0.55F, 0.02F), kWhite};
  for (int gore = 0; gore < 6; ++gore) {
    ball.sheet({Material::glossy, kGores.at(gore), 1}, 5, 14, [&](int x, int y) {
      const float angle = kHalfTurn * static_cast<float>(y) / 14;
      const vec3 out = heading(kTurn * static_cast<float>((5 * gore + x) % 30) / 30);
      return kBallRadius * (out * std::sin(angle) - kUp * std::cos(angle));
    });
  }
}

void add_dove(const Modeller& scene, float phase, int index) {
  const float bearing = -kTurn * (phase - 0.06F * static_cast<float>(index) - 0.04F * hash(index, 1) - 0.05F);
  const float radius = 4.4F + 1.3F * hash(index, 2);
  const float height = 4.4F + 1.1F * hash(index, 3) + 0.35F * std::sin(2 * bearing);
  const Modeller dove = scene.at(vec3(-0.5F, height, 1.6F) + heading(bearing) * radius, bearing - kTurn / 4)
                            .at(vec3(0), 0.4F, {0, 0, 1});
  constexpr Paint kFeathers{Material::leaf, vec3(0.88F), 1.5F};
  dove.ellipsoid(kFeathers, vec3(0), {0.05F, 0.048F, 0.14F});
  dove.ellipsoid(kFeathers, {0, 0.025F, 0.14F}, {0.028F, 0.028F, 0.04F}, 6);
  dove.leaf(kFeathers, {0, 0, -0.27F}, {0, 0, 0.24F}, {0.065F, 0, 0});
  const float beat = kTurn * (phase * static_cast<float>(14 + index % 3) + hash(index, 4));
  for (const float hand : {-1.F, 1.F}) {
    // Each is the distance out along the wing, then its front and back edges.
    constexpr std::array<vec3, 4> kWing{
        {{0.02F, 0.08F, -0.06F}, {0.15F, 0.11F, -0.05F}, {0.27F, 0.06F, -0.06F}, {0.36F, -0.07F, -0.08F}}};
    dove.sheet(kFeathers, 1, 3, [&](int edge, int i) {
      const vec3 rib = kWing.at(i);
      const float lift = 0.2F + 0.8F * std::sin(beat - 2.5F * rib.x);
      return vec3(hand * rib.x * std::cos(lift), rib.x * std::sin(lift), edge == 0 ? rib.y : rib.z);
    });
  }
}

void add_bell(const Modeller& scene, float seconds) {
  const float swing = std::cos(kTurn * (seconds - kBellSeconds[0]) / (kBellSeconds[1] - kBellSeconds[0]));
  const Modeller bell = scene.at(kBellPivot - vec3(0, 0, 1.3F), 0.5F * swing, {0, 0, 1});
  bell.lathe({Material::glossy, {0.3F, 0.19F, 0.06F}, 0.7F},
             {{0, -1.1F},
              {0.58F, -1.25F},
              {0.42F, -1},
              {0.33F, -0.5F},
              {0.24F, -0.3F},
              {0.06F, -0.24F},
              {0.06F, 0.4F}},
             12);
}

void add_water(const Modeller& fountain, float phase) {
  // In rings, because what is redrawn follows each triangle's bounds.
  const float rim = (kBasinRadius - 0.1F) / std::cos(kTurn / 16);
  fountain.at(vec3(0), kTurn / 16)
      .lathe({Material::water, vec3(1), 1},
             {{rim, kWaterLevel}, {1.2F, kWaterLevel}, {0.7F, kWaterLevel}, {0.2F, kWaterLevel}}, 8);
  constexpr Paint kSpray{Material::spray, vec3(1), 1};
  // Drops follow one another along an arc, and each comes round a whole number of times in the loop.
  const auto stream = [&](int seed, int drops, vec3 from, vec3 velocity, float floor, float scatter) {
    const float flight =
        (velocity.y + std::sqrt(velocity.y * velocity.y + 2 * kGravity * (from.y - floor))) / kGravity;
    Random random(seed);
    for (int i = 0; i < drops; ++i) {
      const float t = flight * fraction(random.between(0, 1) + phase * std::round(kLoopSeconds / flight));
      const vec3 start = velocity + scatter * random.direction();
      const vec3 at = from + start * t - kUp * (kGravity * t * t / 2);
      const vec3 streak = (start - kUp * (kGravity * t - 0.01F)) * 0.028F;
      const vec3 side = normalize(cross(streak, fountain.in_scene(at) - kRigCentre));
      fountain.leaf(kSpray, at, streak, side * random.between(0.003F, 0.008F));
    }
  };
  stream(0, 110, kUp * kSpoutHeight, kUp * 3.F, 1.88F, 0.36F);
  for (int i = 0; i < 8; ++i) {
    const vec3 out = heading(kTurn * (static_cast<float>(i) + 0.2F) / 8);
    const vec3 lip = out * kBowlRadius + kUp * (kBowlHeight - 0.02F);
    stream(1 + i, 44, lip, out * 0.75F + kUp * 0.3F, kWaterLevel, 0.05F);
    stream(9 + i, 14, out * (kBowlRadius + 0.36F) + kUp * kWaterLevel, kUp * 1.1F, kWaterLevel, 0.55F);
  }
}

}  // namespace

vec3 ball_centre(float seconds) {
  const auto next = std::ranges::upper_bound(kBounceSeconds, seconds);
  const float from = next == kBounceSeconds.begin() ? kBounceSeconds.back() - kLoopSeconds : *(next - 1);
  const float to = next == kBounceSeconds.end() ? kBounceSeconds.front() + kLoopSeconds : *next;
  const float height = kBallRadius + kGravity / 2 * (seconds - from) * (to - seconds);
  return vec3(kRigCentre.x, height, kRigCentre.z) + heading(ball_bearing(seconds)) * 3.F;
}

Mesh moving_parts(float seconds) {
  Mesh mesh;
  const Modeller scene(mesh);
  const float phase = seconds / kLoopSeconds;
  add_ball(scene, seconds);
  for (int i = 0; i < 5; ++i) add_dove(scene, phase, i);
  add_bell(scene, seconds);
  add_water(scene.at(kFountain), phase);
  return mesh;
}

}  // namespace seamline::demo
