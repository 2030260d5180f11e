#pragma once

#include <condition_variable>
#include <thread>

#include "compute/jobs/footage/footage.h"

namespace seamline {

/// One source of a Footage: a reader on a thread of its own, a few pictures ahead of the caller. Times are
/// the project's. The waits throw Cancelled on a stop.
class Feed {
 public:
  /// What a read gave: a picture, or why there is none.
  struct Picture {
    Rational time;
    Image image;
    std::string error;
    bool exact = true;
  };

  /// `options` outlives the feed.
  Feed(std::shared_ptr<Device> device, Source source, const FootageOptions& options);
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;
  ~Feed();

  /// For the thread that calls set_source().
  [[nodiscard]] const Source& source() const { return source_; }
  void set_source(const Source& source);
  [[nodiscard]] SourceState state() const;
  SourceState wait_until_open(const std::stop_token& stop);

  /// Keeps what was read ahead if `time` is among it, and otherwise abandons it.
  void request(Rational time, const ReadAhead& ahead, Deadline deadline, std::size_t cache_bytes);
  /// The picture for the last request.
  Picture wait(const std::stop_token& stop);

 private:
  using Lock = std::unique_lock<std::mutex>;

  void run(const std::stop_token& quit);
  /// These two release the lock while they work, and return whether state_ changed.
  bool open(Lock& lock);
  bool read(Lock& lock, Rational time);
  /// A moment of the work that is left for when nothing is wanted.
  void prepare(Lock& lock);
  [[nodiscard]] std::optional<Rational> next_time() const;

  const std::shared_ptr<Device> device_;
  const FootageOptions& options_;
  const std::size_t capacity_;

  // The feed's thread alone touches these.
  std::unique_ptr<SourceReader> reader_;
  std::optional<ImageFormat> last_format_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Source source_;
  bool source_is_new_ = true;
  SourceState state_{.opening = true};
  std::optional<Rational> wanted_;
  ReadAhead ahead_;
  Deadline deadline_;           ///< For wanted_ alone.
  std::vector<Picture> ready_;  ///< From wanted_ on, a step apart.
  std::size_t cache_bytes_ = 0;
  bool may_prepare_ = false;
  std::optional<Rational> reading_;
  std::stop_source abandon_read_;

  std::jthread thread_;
};

}  // namespace seamline
