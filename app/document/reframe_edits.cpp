#include "app/document/reframe_edits.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace seamline {
namespace {

auto curves_of(auto& camera) {
  return std::array{&camera.view.yaw_degrees, &camera.view.pitch_degrees, &camera.view.roll_degrees,
                    &camera.fov_degrees};
}

/// Whole turns that bring `degrees` nearest to `to`.
double turns_between(double degrees, double to) {
  return 360 * std::round((to - degrees) / 360);
}

/// The curve has a key at `time`. Those after it keep the turns that they make among themselves.
void set_angle(Curve& curve, Rational time, double degrees) {
  std::vector<Key> keys = curve.keys();
  const auto key = std::ranges::find(keys, time, &Key::time);
  key->value =
      degrees + (key == keys.begin() ? turns_between(degrees, 0) : turns_between(degrees, key[-1].value));
  const double turns = key + 1 == keys.end() ? 0 : turns_between(key[1].value, key->value);
  std::for_each(key + 1, keys.end(), [&](Key& later) { later.value += turns; });
  curve = Curve(std::move(keys));
}

}  // namespace

Aim aim_of(const Output& camera, Rational time) {
  const auto [yaw, pitch, roll, fov] = curves_of(camera);
  return {yaw->at(time), pitch->at(time), roll->at(time), fov->at(time)};
}

void set_aim(Output& camera, Rational time, Aim aim) {
  const auto [yaw, pitch, roll, fov] = curves_of(camera);
  if (std::ranges::all_of(curves_of(camera), [](const Curve* curve) { return curve->keys().empty(); })) {
    *yaw = std::remainder(aim.yaw, 360);
    *roll = std::remainder(aim.roll, 360);
  } else {
    add_view_key(camera, time);
    // A spin that was typed outlives a change of the other values.
    if (aim.yaw != yaw->at(time)) set_angle(*yaw, time, aim.yaw);
    if (aim.roll != roll->at(time)) set_angle(*roll, time, aim.roll);
  }
  pitch->set(time, std::clamp(aim.pitch, -90.0, 90.0));
  fov->set(time, std::clamp(aim.fov, kNarrowestViewDegrees,
                            std::min(kWidestViewDegrees, max_fov_degrees(camera.projection))));
}

std::vector<Rational> view_key_times(const Output& camera) {
  std::set<Rational> times;
  for (const Curve* curve : curves_of(camera)) {
    for (const Key& key : curve->keys()) times.insert(key.time);
  }
  return {times.begin(), times.end()};
}

void add_view_key(Output& camera, Rational time) {
  for (Curve* curve : curves_of(camera)) {
    std::vector<Key> keys = curve->keys();
    const auto place = std::ranges::lower_bound(keys, time, {}, &Key::time);
    if (place != keys.end() && place->time == time) continue;
    keys.insert(place, {time, curve->at(time), Easing::smooth});
    *curve = Curve(std::move(keys));
  }
}

void remove_view_key(Output& camera, Rational time) {
  for (Curve* curve : curves_of(camera)) {
    std::vector<Key> keys = curve->keys();
    std::erase_if(keys, [&](const Key& key) { return key.time == time; });
    *curve = keys.empty() ? Curve(curve->at(time)) : Curve(std::move(keys));
  }
}

}  // namespace seamline
