#include "compute/media/read/picture_cache.h"

#include <algorithm>

namespace seamline::media {

void PictureCache::set_capacity(std::size_t pictures) {
  capacity_ = pictures;
  trim();
}

void PictureCache::set_playhead(std::int64_t tick, bool backwards) {
  playhead_tick_ = tick;
  backwards_ = backwards;
}

void PictureCache::note_use(std::int64_t tick) {
  // With its neighbours, between which a time is looked up.
  const auto entry = entries_.find(tick);
  if (entry == entries_.end()) return;
  if (follows_previous(entry)) std::prev(entry)->second.last_use = ++uses_;
  if (follows_previous(std::next(entry))) std::next(entry)->second.last_use = ++uses_;
  entry->second.last_use = ++uses_;
}

PictureCache::Picture PictureCache::put(Picture picture, std::optional<std::int64_t> previous_tick) {
  if (capacity_ == 0) return picture;
  Entry& entry = entries_.try_emplace(picture->tick, Entry{picture}).first->second;
  if (previous_tick) entry.previous_tick = previous_tick;
  entry.last_use = ++uses_;
  picture = entry.picture;
  trim();
  return picture;
}

PictureCache::Picture PictureCache::at(std::int64_t tick) const {
  const auto entry = entries_.find(tick);
  return entry == entries_.end() ? nullptr : entry->second.picture;
}

bool PictureCache::follows_previous(Entries::const_iterator entry) const {
  return entry != entries_.begin() && entry != entries_.end() &&
         entry->second.previous_tick == std::prev(entry)->first;
}

std::pair<PictureCache::Picture, PictureCache::Picture> PictureCache::around(std::int64_t tick) const {
  const auto after = entries_.upper_bound(tick);
  if (!follows_previous(after)) return {};
  return {std::prev(after)->second.picture, after->second.picture};
}

PictureCache::Stretch PictureCache::stretch_from(std::int64_t tick, bool backwards) const {
  auto entry = entries_.find(tick);
  if (entry == entries_.end()) return {tick};
  std::size_t pictures = 0;
  for (; follows_previous(backwards ? entry : std::next(entry)); ++pictures)
    std::advance(entry, backwards ? -1 : 1);
  return {entry->first, pictures};
}

void PictureCache::trim() {
  constexpr double kPassedCost = 8;
  while (entries_.size() > capacity_) {
    if (!backwards_) {
      entries_.erase(
          std::ranges::min_element(entries_, {}, [](const auto& entry) { return entry.second.last_use; }));
      continue;
    }
    const auto last = std::prev(entries_.end());
    const double before = static_cast<double>(playhead_tick_) - static_cast<double>(entries_.begin()->first);
    const double after = static_cast<double>(last->first) - static_cast<double>(playhead_tick_);
    entries_.erase(before > kPassedCost * after ? entries_.begin() : last);
  }
}

}  // namespace seamline::media
