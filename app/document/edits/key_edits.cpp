#include "app/document/edits/key_edits.h"

#include <algorithm>
#include <tuple>

#include "app/document/edits/mask_edits.h"
#include "compute/core/error.h"

namespace seamline {
namespace {

bool has_stroke(const Project& project, const KeyTrack& track) {
  return track.camera < std::ssize(project.cameras) && track.stroke >= 0 &&
         track.stroke < std::ssize(project.cameras[track.camera].strokes);
}

/// For a project that is const or not.
auto& strength_of(auto& project, const KeyTrack& track) {
  if (!track.is_stroke() || !has_stroke(project, track)) throw Error("that stroke is no longer there");
  return project.cameras[track.camera].strokes[track.stroke].strength;
}

/// The first key at or after `time`, among seam keys or a curve's.
auto place_of(auto& keys, Rational time) {
  return std::ranges::lower_bound(keys, time, {}, [](const auto& key) { return key.time; });
}

bool has_time(const auto& keys, Rational time) {
  const auto place = place_of(keys, time);
  return place != keys.end() && place->time == time;
}

auto key_at(auto& keys, Rational time) {
  if (!has_time(keys, time)) throw Error("that key is no longer there");
  return place_of(keys, time);
}

void edit_strength(Project& project, const KeyTrack& track, const auto& change) {
  Curve& strength = strength_of(project, track);
  std::vector<Key> keys = strength.keys();
  change(keys);
  strength = keys.empty() ? Curve(1.0) : Curve(std::move(keys));
}

/// `change` takes either kind of list.
void edit_keys(Project& project, const KeyTrack& track, const auto& change) {
  if (track.is_seams()) {
    change(project.seams.keys);
  } else {
    edit_strength(project, track, change);
  }
}

void set_strength_fade(std::vector<Key>& keys, Rational time, Rational seconds) {
  auto key = key_at(keys, time);
  if (key == keys.begin() || std::prev(key)->value == key->value) return;
  auto before = std::prev(key);
  const Rational start = time - seconds;
  // A key that only holds the value before it is the start of the present fade, and gives way to the new one.
  if (before == keys.begin()) {
    if (seconds > 0) before->time = start;
  } else if (std::prev(before)->value == before->value) {
    before = std::prev(keys.erase(before));
  }
  before->easing = seconds > 0 ? Easing::smooth : Easing::hold;
  if (seconds > 0 && start > before->time)
    keys.insert(std::next(before), {start, before->value, Easing::smooth});
}

}  // namespace

bool is_baked(const Project& project, const Parameter& parameter) {
  constexpr std::size_t kMostKeys = 500;
  return std::ranges::any_of(curves_of(project, parameter),
                             [](const Curve* curve) { return curve->keys().size() > kMostKeys; });
}

std::vector<Keyframe> keyframes_of(const Project& project) {
  std::vector<Keyframe> all;
  all.reserve(project.seams.keys.size());
  for (const SeamKey& key : project.seams.keys) all.push_back({{}, key.time});
  for (int camera = 0; camera < std::ssize(project.cameras); ++camera) {
    const std::vector<Stroke>& strokes = project.cameras[camera].strokes;
    for (int stroke = 0; stroke < std::ssize(strokes); ++stroke) {
      for (const Key& key : strokes[stroke].strength.keys()) all.push_back({{camera, stroke}, key.time});
    }
  }
  for (const Parameter& parameter : parameters_of(project)) {
    if (is_baked(project, parameter)) continue;
    for (const Curve* curve : curves_of(project, parameter)) {
      for (const Key& key : curve->keys()) all.push_back({{.parameter = parameter}, key.time});
    }
  }
  std::ranges::sort(all, {}, [](const Keyframe& key) { return std::tie(key.time, key.track); });
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

bool has_key(const Project& project, const Keyframe& key) {
  if (key.track.parameter) return has_key(project, *key.track.parameter, key.time);
  if (key.track.is_seams()) return has_time(project.seams.keys, key.time);
  return has_stroke(project, key.track) && has_time(strength_of(project, key.track).keys(), key.time);
}

void add_key(Project& project, const Keyframe& key) {
  if (key.track.parameter) return add_key(project, *key.track.parameter, key.time);
  if (has_key(project, key)) return;
  if (key.track.is_stroke()) {
    const double value = strength_of(project, key.track).at(key.time);
    edit_strength(project, key.track, [&](std::vector<Key>& keys) {
      const auto place = place_of(keys, key.time);
      keys.insert(place,
                  {key.time, value, place == keys.begin() ? Easing::smooth : std::prev(place)->easing});
    });
    return;
  }
  std::vector<SeamKey>& keys = project.seams.keys;
  SeamKey added{key.time, kDefaultFadeSeconds, std::vector<Raster>(project.cameras.size())};
  if (!keys.empty()) added.masks = seam_masks_at(project.seams, key.time);
  keys.insert(place_of(keys, key.time), std::move(added));
}

void move_key(Project& project, const Keyframe& key, Rational time) {
  if (key.track.parameter) return move_key(project, *key.track.parameter, key.time, time);
  edit_keys(project, key.track, [&](auto& keys) {
    const auto from = key_at(keys, key.time);
    if (time != key.time && has_time(keys, time)) throw Error("another key is there already");
    auto moved = *from;
    moved.time = time;
    keys.erase(from);
    keys.insert(place_of(keys, time), std::move(moved));
  });
}

void remove_key(Project& project, const Keyframe& key) {
  if (key.track.parameter) return remove_key(project, *key.track.parameter, key.time);
  edit_keys(project, key.track, [&](auto& keys) { keys.erase(key_at(keys, key.time)); });
}

Rational fade_of(const Project& project, const Keyframe& key) {
  if (key.track.parameter) return 0;
  if (key.track.is_seams()) {
    const auto found = key_at(project.seams.keys, key.time);
    if (found == project.seams.keys.begin()) return 0;
    return std::min(found->fade_seconds, found->time - std::prev(found)->time);
  }
  const std::vector<Key>& keys = strength_of(project, key.track).keys();
  const auto found = key_at(keys, key.time);
  if (found == keys.begin()) return 0;
  const Key& before = *std::prev(found);
  return before.easing == Easing::hold || before.value == found->value ? 0 : found->time - before.time;
}

void set_fade(Project& project, const Keyframe& key, Rational seconds) {
  if (key.track.is_seams()) {
    key_at(project.seams.keys, key.time)->fade_seconds = seconds;
  } else if (key.track.is_stroke()) {
    edit_strength(project, key.track, [&](auto& keys) { set_strength_fade(keys, key.time, seconds); });
  }
}

void switch_stroke(Project& project, const Keyframe& key, bool on, Rational fade_seconds) {
  Curve& strength = strength_of(project, key.track);
  // A second back stands for "until then"; set_fade() moves it to where the fade starts.
  if (strength.keys().empty()) strength = Curve({{key.time - 1, on ? 0.0 : 1.0, Easing::hold}});
  strength.set(key.time, on ? 1 : 0);
  set_fade(project, key, fade_seconds);
}

}  // namespace seamline
