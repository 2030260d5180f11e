#include "compute/jobs/footage/footage.h"

#include <algorithm>

#include "compute/core/error.h"
#include "compute/jobs/footage/feed.h"

namespace seamline {

Footage::Footage(std::shared_ptr<Device> device, FootageOptions options)
    : device_(std::move(device)), options_(std::move(options)) {}

Footage::~Footage() = default;

void Footage::follow(const Project& project) {
  project_ = project;
  // Declared before the lock: closing a feed waits for its thread, which may be asking for states().
  std::vector<std::unique_ptr<Feed>> old(project.sources.size());
  const std::scoped_lock lock(feeds_mutex_);
  old.swap(feeds_);

  const auto for_each_missing = [&](const auto& provide) {
    for (std::size_t i = 0; i < feeds_.size(); ++i) {
      const bool wanted = options_.use == FootageUse::preview || is_used(project, static_cast<int>(i));
      if (wanted && !feeds_[i]) feeds_[i] = provide(project.sources[i]);
    }
  };
  const auto take_old = [&](const auto& suits) -> std::unique_ptr<Feed> {
    const auto found = std::ranges::find_if(old, [&](auto& feed) { return feed && suits(feed->source()); });
    return found == old.end() ? nullptr : std::move(*found);
  };
  for_each_missing(
      [&](const Source& source) { return take_old([&](const Source& had) { return had == source; }); });
  for_each_missing([&](const Source& source) {
    auto feed = take_old([&](const Source& had) { return had.files == source.files; });
    if (!feed) return std::make_unique<Feed>(device_, source, options_);
    feed->set_source(source);
    return feed;
  });
}

Timeline Footage::timeline(const std::stop_token& stop) {
  std::vector<std::optional<SourceInfo>> sources(feeds_.size());
  for (std::size_t i = 0; i < feeds_.size(); ++i) {
    if (!feeds_[i]) continue;
    SourceState state = feeds_[i]->wait_until_open(stop);
    if (!state.info && options_.use == FootageUse::render) throw Error(state.error);
    sources[i] = std::move(state.info);
  }
  return timeline_of(project_, sources);
}

bool Footage::read(Rational time, std::vector<Image>& frames, const ReadAhead& ahead,
                   const std::stop_token& stop, Deadline deadline) {
  for (const auto& feed : feeds_) {
    if (feed) feed->request(time, ahead, deadline, cache_bytes_ / feeds_.size());
  }
  bool exact = true;
  for (const auto& feed : feeds_) {
    if (!feed) continue;
    const Feed::Picture picture = feed->wait(stop);
    if (!picture.image && options_.use == FootageUse::render) throw Error(picture.error);
    exact = exact && picture.exact;
  }
  frames.resize(feeds_.size());
  for (std::size_t i = 0; i < feeds_.size(); ++i) frames[i] = feeds_[i] ? feeds_[i]->wait({}).image : Image();
  return exact;
}

std::vector<SourceState> Footage::states() const {
  const std::scoped_lock lock(feeds_mutex_);
  std::vector<SourceState> states;
  states.reserve(feeds_.size());
  for (const auto& feed : feeds_) states.push_back(feed ? feed->state() : SourceState{});
  return states;
}

}  // namespace seamline
