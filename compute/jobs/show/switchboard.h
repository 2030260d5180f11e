#pragma once

#include <mutex>
#include <set>

#include "compute/jobs/show/show.h"
#include "compute/media/outlet/live_encoder.h"

namespace seamline {

/// An output that a show ought to have. Any difference makes it another, which starts afresh.
struct WantedOutput {
  Destination destination;
  bool from_record_button = false;
  Size size;
  bool sphere = false;
  bool operator==(const WantedOutput&) const = default;
};

/// Keeps a show's encoders and outlets as they are wanted, without ever waiting for one. statuses() is for
/// any thread, and the rest for one.
class Switchboard {
 public:
  /// One encoder, which has at least one outlet unless it is closing.
  struct Channel {
    bool reframed = false;
    Size size;
    int kilobits_per_second = 0;
    std::unique_ptr<LiveEncoder> encoder;
    std::optional<std::int64_t> dropped_before;  ///< By the show, when it started; absent after a reset.
    std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  };

  /// `options` outlives it.
  explicit Switchboard(const ShowOptions& options) : options_(options) {}

  /// Call it for every frame. New encoders get `encoding`, with their own size and bit rate.
  void arrange(std::span<const WantedOutput> wanted, const Project& project,
               const LiveEncoderOptions& encoding);

  /// Those that take pictures.
  [[nodiscard]] const std::vector<Channel>& channels() const { return channels_; }
  /// Whether everything has closed.
  [[nodiscard]] bool idle() const { return channels_.empty() && closing_.empty() && lines_.empty(); }

  /// The most frames that any encoder has gone without, since this was last reset.
  [[nodiscard]] std::int64_t dropped() const { return dropped_; }
  void reset_dropped();

  [[nodiscard]] std::vector<OutputStatus> statuses() const;

 private:
  struct Line {
    WantedOutput output;
    std::shared_ptr<Outlet> outlet;
    LiveEncoder* encoder = nullptr;  ///< Null once the line is closing.
    std::string encoder_name;

    [[nodiscard]] OutputStatus status() const;
  };

  void close_unwanted(std::span<const WantedOutput> wanted);
  void clear_away();
  void start(const WantedOutput& output, const Project& project, LiveEncoderOptions encoding);

  const ShowOptions& options_;
  std::set<std::string> written_;  ///< A file may be replaced only once.
  std::int64_t dropped_ = 0;
  mutable std::mutex mutex_;  ///< Held to change what statuses() reads.
  std::vector<Line> lines_;
  std::vector<OutputStatus> ended_;
  std::vector<Channel> channels_, closing_;
};

}  // namespace seamline
