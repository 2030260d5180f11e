#include "compute/steady/path.h"

#include <algorithm>
#include <cmath>

#include "compute/core/geometry.h"
#include "compute/core/to_glm.h"

namespace seamline::steady {
namespace {

constexpr glm::dvec3 kUp{0, -1, 0};
constexpr glm::dquat kUnturned{1, 0, 0, 0};

/// A bell-shaped mean without delay: a decay run forwards and backwards, twice. The ends are mirrored.
template <class Value, class Mix>
void smooth(std::vector<Value>& values, double frames, Mix mix) {
  const double share = 1 - std::exp(-2 / frames);
  const auto lead = std::min(std::ssize(values) - 1, static_cast<std::ptrdiff_t>(3 * frames));
  for (int pass = 0; pass < 4; ++pass) {
    // A running mean until the decay takes over, so that the start of a short shot has no undue weight.
    Value mean = values[lead];
    double count = 1;
    for (std::ptrdiff_t i = lead - 1; i > 0; --i) mean = mix(mean, values[i], std::max(share, 1 / ++count));
    for (Value& value : values) value = mean = mix(mean, value, std::max(share, 1 / ++count));
    std::ranges::reverse(values);
  }
}

Path smoothed(Path path, double frames) {
  smooth(path, frames, [](const glm::dquat& from, const glm::dquat& to, double share) {
    return normalize(from * (1 - share) + to * std::copysign(share, dot(from, to)));
  });
  return path;
}

struct Measured {
  Path path;
  std::vector<Rational> times;
  double rate = 1;
};

Measured measured_in(const Orientation& motion) {
  const std::vector<Key>& keys = motion.yaw_degrees.keys();
  Measured measured;
  measured.path.reserve(keys.size());
  measured.times.reserve(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto about = [&](const Curve& curve, const glm::dvec3& axis) {
      // A search for each key would take most of the time.
      const std::vector<Key>& own = curve.keys();
      const bool in_step = i < own.size() && own[i].time == keys[i].time;
      return glm::angleAxis(glm::radians(in_step ? own[i].value : curve.at(keys[i].time)), axis);
    };
    measured.times.push_back(keys[i].time);
    measured.path.push_back(about(motion.yaw_degrees, {0, 1, 0}) * about(motion.pitch_degrees, {1, 0, 0}) *
                            about(motion.roll_degrees, {0, 0, 1}));
  }
  measured.rate = static_cast<double>(keys.size() - 1) / (keys.back().time - keys.front().time).to_double();
  return measured;
}

/// The nearest attitude in which the rig's `up` points along `world_up`.
glm::dquat stood_up(const glm::dquat& attitude, const glm::dvec3& up, const glm::dvec3& world_up) {
  return glm::dquat(attitude * up, world_up) * attitude;
}

}  // namespace

void level(Path& path, std::vector<glm::dvec3> ups, double frames) {
  smooth(ups, frames, [](const glm::dvec3& from, const glm::dvec3& to, double share) {
    return glm::mix(from, to, share);
  });
  glm::dquat turn = kUnturned;
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (length(ups[i]) > 1e-100) turn = normalize(stood_up(turn, normalize(ups[i]), kUp));
    path[i] = turn * path[i];
  }
}

Orientation curves_of(const Path& path, std::span<const Rational> times) {
  std::array<std::vector<Key>, 3> keys;
  for (std::vector<Key>& each : keys) each.reserve(path.size());
  for (std::size_t i = 0; i < path.size(); ++i) {
    // To a five-hundredth of a pixel at 8K, which keeps the project's file short.
    const glm::dvec3 angles = glm::round(angles_of(glm::mat3_cast(path[i])) * 1e4) / 1e4 + 0.0;
    for (int axis = 0; axis < 3; ++axis) keys.at(axis).push_back({times[i], angles[axis], Easing::hold});
  }
  return {Curve(std::move(keys[0])), Curve(std::move(keys[1])), Curve(std::move(keys[2]))};
}

bool is_measured(const Stabilisation& stabilisation) {
  return stabilisation.motion.yaw_degrees.keys().size() > 1;
}

void bake(Stabilisation& stabilisation) {
  if (stabilisation.mode == Steadying::off || !is_measured(stabilisation)) {
    stabilisation.correction = {};
    return;
  }
  auto [path, times, rate] = measured_in(stabilisation.motion);
  const glm::dvec3 up = normalize(to_glm(stabilisation.up));
  Path steady;
  if (stabilisation.mode == Steadying::smooth) {
    steady = smoothed(path, stabilisation.smoothing_seconds * rate);
  } else {
    // It faces as the shot starts, and leans as the rig usually does, which is what the horizon suits.
    glm::dvec3 usual = 1e-9 * kUp;
    for (const glm::dquat& attitude : path) usual += attitude * up;
    steady.assign(path.size(), stood_up(path.front(), up, normalize(usual)));
  }
  for (std::size_t i = 0; i < path.size(); ++i)
    path[i] = conjugate(stabilisation.lock_horizon ? stood_up(steady[i], up, kUp) : steady[i]) * path[i];
  stabilisation.correction = curves_of(path, times);
}

double shake_degrees(const Stabilisation& stabilisation) {
  if (!is_measured(stabilisation)) return 0;
  const Measured measured = measured_in(stabilisation.motion);
  const Path steady = smoothed(measured.path, stabilisation.smoothing_seconds * measured.rate);
  double sum = 0;
  for (std::size_t i = 0; i < steady.size(); ++i)
    sum += std::pow(2 * std::acos(std::min(1.0, std::abs(dot(steady[i], measured.path[i])))), 2);
  return glm::degrees(std::sqrt(sum / static_cast<double>(steady.size())));
}

}  // namespace seamline::steady
