// Which frames an edit reaches.
#include <algorithm>

#include "compute/jobs/seams/trouble_job.h"

namespace seamline {
namespace {

/// Without what the score ignores, and without what is compared by time.
Project timeless(const Project& project) {
  Project kept{.sources = project.sources,
               .cameras = project.cameras,
               .stitch_distance_metres = project.stitch_distance_metres,
               .blend = project.blend,
               .feather_degrees = project.feather_degrees};
  for (Camera& camera : kept.cameras) {
    camera.strokes.clear();
    camera.provenance = {};
  }
  return kept;
}

bool same_seams(const Seams& before, const Seams& after, Rational time) {
  if (before.keys.empty() || after.keys.empty()) return before.keys.size() == after.keys.size();
  const auto mix = [time](const Seams& seams) {
    const SeamFade fade = seam_fade_at(seams, time);
    const auto& from = seams.keys[fade.from].masks;
    const auto& to = seams.keys[fade.to].masks;
    return std::tuple<decltype(from), decltype(to), double>(from, to, from == to ? 0 : fade.progress);
  };
  return mix(before) == mix(after);
}

bool same_paint(const std::vector<Stroke>& before, const std::vector<Stroke>& after, Rational time) {
  const auto is_on = [time](const Stroke& stroke) { return stroke.strength.at(time) > 0; };
  auto a = before.begin();
  for (auto b = after.begin();; ++a, ++b) {
    a = std::find_if(a, before.end(), is_on);
    b = std::find_if(b, after.end(), is_on);
    if (a == before.end() || b == after.end()) return a == before.end() && b == after.end();
    if (a->strength.at(time) != b->strength.at(time) || a->brush != b->brush || a->filled != b->filled ||
        a->points != b->points) {
      return false;
    }
  }
}

/// The times between which seams and paint hold still or follow one fade.
void add_turning_points(const Project& project, std::vector<Rational>& times) {
  for (const SeamKey& key : project.seams.keys)
    times.insert(times.end(), {key.time - key.fade_seconds, key.time});
  for (const Camera& camera : project.cameras) {
    for (const Stroke& stroke : camera.strokes) {
      for (const Key& key : stroke.strength.keys()) times.push_back(key.time);
    }
  }
}

}  // namespace

std::vector<bool> frames_to_rescore(const Project& before, const Project& after, const Timeline& timeline) {
  std::vector<bool> changed(timeline.frame_count, true);
  if (timeless(before) != timeless(after)) return changed;
  std::vector<int> repainted;
  for (int i = 0; i < std::ssize(after.cameras); ++i) {
    if (before.cameras[i].strokes != after.cameras[i].strokes) repainted.push_back(i);
  }
  const auto is_same = [&](std::int64_t frame) {
    const Rational time = timeline.time_of(frame);
    return same_seams(before.seams, after.seams, time) && std::ranges::all_of(repainted, [&](int i) {
             return same_paint(before.cameras[i].strokes, after.cameras[i].strokes, time);
           });
  };

  std::vector<Rational> times;
  add_turning_points(before, times);
  add_turning_points(after, times);
  std::vector<std::int64_t> bounds{0, timeline.frame_count};
  for (const Rational time : times) {
    const std::int64_t first_from = -((timeline.start_seconds - time) * timeline.rate).floor();
    bounds.push_back(std::clamp<std::int64_t>(first_from, 0, timeline.frame_count));
  }
  std::ranges::sort(bounds);
  for (std::size_t i = 1; i < bounds.size(); ++i) {
    const std::int64_t first = bounds[i - 1];
    const std::int64_t end = bounds[i];
    if (first < end && is_same(first) && is_same((first + end) / 2) && is_same(end - 1)) {
      std::fill(changed.begin() + first, changed.begin() + end, false);
    }
  }
  return changed;
}

}  // namespace seamline
