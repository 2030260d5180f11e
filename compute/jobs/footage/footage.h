#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "compute/jobs/footage/timeline.h"
#include "compute/media/read/source_reader.h"

namespace seamline {

class Feed;

inline constexpr std::size_t kDefaultCacheBytes = std::size_t{1} << 30U;

struct SourceState {
  bool opening = false;            ///< The rest is then from before the edit, or empty.
  std::optional<SourceInfo> info;  ///< Empty if the source cannot be opened.
  DecoderInfo decoder;             ///< Empty until the first picture.
  std::string error;               ///< Why it cannot be opened, or why its last read failed.
};

enum class FootageUse {
  preview,  ///< Keeps recent pictures for stepping back. A source that fails gives an empty image.
  render,   ///< One pass in little memory. Unused sources stay closed, and one that fails throws.
};

/// The callbacks come on the sources' threads, and must not wait for the thread that calls read().
struct FootageOptions {
  FootageUse use = FootageUse::preview;
  std::function<void(const std::string&)> on_note;  ///< A damaged frame, with its time.
  std::function<void()> on_change;                  ///< states() has news.
};

/// Where the reads after this one will fall, so that their decoding overlaps the caller's work.
struct ReadAhead {
  Rational step_seconds;  ///< Negative to play backwards; 0 to decode nothing more.
  std::optional<Rational> last_seconds;
  /// Without a step: the user is stepping back, so idle time goes into earlier pictures.
  bool retreating = false;
};

/// A project's sources, each decoded once on a thread of its own, and paired by time. It serves the preview
/// and the export alike. states() is for any thread, and the rest for one thread at a time.
class Footage {
 public:
  explicit Footage(std::shared_ptr<Device> device, FootageOptions options = {});
  Footage(const Footage&) = delete;
  Footage& operator=(const Footage&) = delete;
  ~Footage();

  /// Takes a snapshot of the project, and starts opening what is new in it without waiting. Call it for
  /// every edit: a source that is the same, has moved in the list, or differs only in colour or offset
  /// keeps its decoder and its place.
  void follow(const Project& project);

  /// For a preview: how much memory the decoded pictures that are kept may take, over all sources.
  void set_cache_bytes(std::size_t bytes) { cache_bytes_ = bytes; }

  /// Waits until every source is open or has failed. Throws Cancelled on a stop.
  [[nodiscard]] Timeline timeline(const std::stop_token& stop = {});

  /// Fills `frames` with each source's picture nearest to a project time, as Stitcher takes them. The same
  /// time again costs nothing. A stop throws Cancelled at once and leaves `frames` as it was; the next read
  /// supersedes the decoding that was under way.
  ///
  /// A deadline is for scrubbing: once it has passed, earlier pictures may stand in, and the result is then
  /// false. Reading the same time again carries on from them.
  bool read(Rational time, std::vector<Image>& frames, const ReadAhead& ahead = {},
            const std::stop_token& stop = {}, Deadline deadline = {});

  /// One for each source of the last snapshot. Never waits for a decoder.
  [[nodiscard]] std::vector<SourceState> states() const;

 private:
  std::shared_ptr<Device> device_;
  FootageOptions options_;
  Project project_;
  std::size_t cache_bytes_ = kDefaultCacheBytes;
  mutable std::mutex feeds_mutex_;            ///< Held to change feeds_, and by states().
  std::vector<std::unique_ptr<Feed>> feeds_;  ///< Null for a source that stays closed.
};

}  // namespace seamline
