#include "app/document/edits/reframe_edits.h"

#include <algorithm>
#include <cmath>

#include "app/document/edits/parameters.h"

namespace seamline {
namespace {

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

Aim aim_of(const Project& project, Rational time) {
  const Orientation& view = project.reframe.view;
  return {view.yaw_degrees.at(time), view.pitch_degrees.at(time), view.roll_degrees.at(time),
          project.reframe.fov_degrees.at(time)};
}

void set_aim(Project& project, Rational time, Aim aim) {
  Output& camera = project.reframe;
  auto& [yaw, pitch, roll] = camera.view;
  if (is_animated(project, {Animated::virtual_camera})) {
    add_key(project, {Animated::virtual_camera}, time);
    // A spin that was typed outlives a change of the other values.
    if (aim.yaw != yaw.at(time)) set_angle(yaw, time, aim.yaw);
    if (aim.roll != roll.at(time)) set_angle(roll, time, aim.roll);
  } else {
    yaw = std::remainder(aim.yaw, 360);
    roll = std::remainder(aim.roll, 360);
  }
  pitch.set(time, std::clamp(aim.pitch, -90.0, 90.0));
  const double widest = std::min(kWidestViewDegrees, max_fov_degrees(camera.projection));
  camera.fov_degrees.set(time, std::clamp(aim.fov, kNarrowestViewDegrees, widest));
}

}  // namespace seamline
