#include <algorithm>
#include <cassert>

#include "compute/core/limits.h"
#include "compute/jobs/seams/shot_job.h"

namespace seamline {

std::vector<SeamKey> keys_with(const std::vector<SeamKey>& keys, std::vector<SeamKey> planned,
                               const Timeline& timeline, std::int64_t first, std::int64_t end) {
  assert(!planned.empty());
  if (keys.empty()) return planned;
  const Rational fade(1, 4);
  const Rational from = timeline.time_of(first);
  const Rational to = timeline.time_of(end);
  const auto inside = std::ranges::lower_bound(keys, from, {}, &SeamKey::time);
  const auto after = std::ranges::lower_bound(keys, to, {}, &SeamKey::time);

  std::vector<SeamKey> result(keys.begin(), inside);
  // The first key holds before its time, so it has frames to look after even if it lies in the range.
  if (result.empty() && first > 0) result.push_back({timeline.time_of(0), 0, keys.front().masks});
  if (!result.empty()) planned.front().fade_seconds = fade;
  result.insert(result.end(), planned.begin(), planned.end());

  const SeamKey& held = after == keys.begin() ? *after : *std::prev(after);
  if (end < timeline.frame_count && (after == keys.end() || after->time > to) &&
      held.masks != result.back().masks) {
    result.push_back({to, fade, held.masks});
  }
  result.insert(result.end(), after, keys.end());
  if (std::ssize(result) > kMaxSeamKeys)
    throw Error("a project can have at most {} seam keys; delete some", kMaxSeamKeys);
  return result;
}

}  // namespace seamline
