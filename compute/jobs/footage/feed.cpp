#include "compute/jobs/footage/feed.h"

#include <algorithm>

#include "compute/core/error.h"

namespace seamline {
namespace {

/// Pictures held, the caller's included. A GPU's decoders finish unevenly, and slack keeps them all busy.
/// On the CPU a longer queue would only cost memory, since the cores are busy either way.
std::size_t capacity_for(const Device& device) {
  return device.is_cuda() ? 4 : 2;
}

}  // namespace

Feed::Feed(std::shared_ptr<Device> device, Source source, const FootageOptions& options)
    : device_(std::move(device)),
      options_(options),
      capacity_(capacity_for(*device_)),
      source_(std::move(source)),
      thread_([this](const std::stop_token& quit) { run(quit); }) {}

Feed::~Feed() {
  const std::scoped_lock lock(mutex_);
  thread_.request_stop();
  abandon_read_.request_stop();
}

void Feed::set_source(const Source& source) {
  if (source == source_) return;
  const std::scoped_lock lock(mutex_);
  source_ = source;
  source_is_new_ = state_.opening = true;
  wanted_.reset();
  ready_.clear();
  abandon_read_.request_stop();
  changed_.notify_all();
}

SourceState Feed::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

SourceState Feed::wait_until_open(const std::stop_token& stop) {
  Lock lock(mutex_);
  if (!changed_.wait(lock, stop, [&] { return !state_.opening; })) throw Cancelled();
  return state_;
}

void Feed::request(Rational time, const ReadAhead& ahead, Deadline deadline, std::size_t cache_bytes) {
  const std::scoped_lock lock(mutex_);
  ready_.erase(ready_.begin(), std::ranges::find(ready_, time, &Picture::time));
  std::erase_if(ready_, [](const Picture& picture) { return !picture.exact; });
  if (ahead.step_seconds != ahead_.step_seconds && !ready_.empty()) ready_.resize(1);
  if (ready_.empty() && reading_ && *reading_ != time) abandon_read_.request_stop();
  wanted_ = time;
  ahead_ = ahead;
  deadline_ = deadline;
  const bool previews = options_.use == FootageUse::preview;
  // Even one byte lets a seek skip pictures.
  cache_bytes_ = previews ? std::max<std::size_t>(cache_bytes, 1) : 0;
  may_prepare_ = previews && (ahead.step_seconds != 0 || ahead.retreating);
  changed_.notify_all();
}

Feed::Picture Feed::wait(const std::stop_token& stop) {
  Lock lock(mutex_);
  if (!changed_.wait(lock, stop, [&] { return !ready_.empty(); })) throw Cancelled();
  return ready_.front();
}

std::optional<Rational> Feed::next_time() const {
  if (ready_.empty()) return wanted_;
  const Rational step = ahead_.step_seconds;
  if (step == 0 || ready_.size() >= capacity_ || !ready_.back().exact) return std::nullopt;
  const Rational time = ready_.back().time + step;
  if (ahead_.last_seconds && (step > 0 ? time > *ahead_.last_seconds : time < *ahead_.last_seconds)) {
    return std::nullopt;
  }
  return time;
}

void Feed::run(const std::stop_token& quit) {
  Lock lock(mutex_);
  std::optional<Rational> time;
  const auto has_work = [&] {
    time = source_is_new_ ? std::nullopt : next_time();
    return source_is_new_ || time || may_prepare_;
  };
  while (changed_.wait(lock, quit, has_work) && !quit.stop_requested()) {
    if (!source_is_new_ && !time) {
      prepare(lock);
      continue;
    }
    const bool news = time ? read(lock, *time) : open(lock);
    changed_.notify_all();
    if (news && options_.on_change) {
      lock.unlock();
      options_.on_change();
      lock.lock();
    }
  }
}

bool Feed::open(Lock& lock) {
  const Source source = source_;
  source_is_new_ = false;
  lock.unlock();
  SourceState state;
  try {
    if (reader_) {
      reader_->set_source(source);
    } else {
      reader_ = std::make_unique<SourceReader>(device_, source, ReaderOptions{.on_note = options_.on_note});
    }
    state.info = reader_->info();
  } catch (const std::exception& error) {
    reader_.reset();
    state.error = error.what();
  }
  last_format_.reset();
  lock.lock();
  if (source_is_new_) return false;
  if (state.info) state.decoder = state_.decoder;
  state_ = std::move(state);
  return true;
}

void Feed::prepare(Lock& lock) {
  may_prepare_ = false;
  if (!reader_ || ready_.empty() || !ready_.back().exact || !ready_.back().image) return;
  const bool backwards = ahead_.step_seconds <= 0;
  lock.unlock();
  bool more = false;
  try {
    more = reader_->prepare(backwards);
  } catch (const std::exception&) {
    more = false;  // The read that comes there will say why.
  }
  lock.lock();
  may_prepare_ = may_prepare_ || (more && (ahead_.step_seconds != 0 || ahead_.retreating));
}

bool Feed::read(Lock& lock, Rational time) {
  if (!reader_) {
    ready_.push_back({time, {}, state_.error});
    return false;
  }
  if (abandon_read_.stop_requested()) abandon_read_ = {};
  const std::stop_token stop = abandon_read_.get_token();
  const Deadline deadline = ready_.empty() ? deadline_ : std::nullopt;
  reading_ = time;
  reader_->set_history_bytes(cache_bytes_);
  lock.unlock();

  Picture picture{time};
  std::optional<DecoderInfo> decoder;
  bool abandoned = false;
  try {
    const SourceFrame frame = reader_->read(time + reader_->source().offset_seconds, stop, deadline);
    picture.image = frame.image;
    picture.exact = frame.exact;
    // Another decoder takes over only with pictures of another kind.
    if (last_format_ != picture.image.format()) decoder = reader_->decoder();
    last_format_ = picture.image.format();
  } catch (const Cancelled&) {
    abandoned = true;
  } catch (const std::exception& error) {
    picture.error = error.what();
  }

  lock.lock();
  reading_.reset();
  if (abandoned || source_is_new_) return false;
  const bool news = decoder || state_.error != picture.error;
  if (decoder) state_.decoder = *decoder;
  state_.error = picture.error;
  if (next_time() == time && (picture.exact || deadline == deadline_)) ready_.push_back(std::move(picture));
  return news;
}

}  // namespace seamline
