#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/preview/live_pace.h"
#include "app/preview/picture_maker.h"
#include "app/preview/transport.h"
#include "compute/jobs/footage/footage.h"

namespace seamline {

class LiveRig;

/// The thread that decodes and stitches for the preview.
class PreviewWorker {
 public:
  struct Orders {
    std::shared_ptr<const Project> project;
    ViewRequest request;
    Inspection inspection;
    std::shared_ptr<CubeCanvas> canvas;
    Transport transport;
    std::size_t cache_bytes = kDefaultCacheBytes;
    PreviewQuality quality = PreviewQuality::automatic;
    int opening = 0;    ///< Counts the projects that were opened, so that late reports can be told.
    int redraws = 0;    ///< Counts the times that the viewport lost its picture.
    int rigs = 0;       ///< Counts the calls of set_rig().
    bool held = false;  ///< The live picture stands still.
    bool operator==(const Orders&) const = default;
  };

  struct Thumbnail {
    Image frame, picture;
  };

  /// They come on other threads, and must not wait.
  struct Reports {
    std::function<void(const Orders&, const Timeline&)> timeline;
    /// No other picture follows until picture_taken().
    std::function<void(const Orders&, const Picture&)> picture;
    std::function<void(const Orders&, const std::vector<Thumbnail>&)> thumbnails;
    std::function<void(const Orders&, const std::string&)> failure;
    FootageOptions footage;
  };

  PreviewWorker(const std::shared_ptr<Device>& device, Reports reports);

  /// Replaces any orders that have not been started. False if they are the same as the last.
  bool submit(const Orders& orders);
  void picture_taken();
  /// For the orders that follow. It is not among them, so that no late report keeps the cameras open.
  void set_rig(std::shared_ptr<const LiveRig> rig);
  [[nodiscard]] std::vector<SourceState> states() const;
  /// New live pictures that were delivered, and those that there was no time for, since the start.
  [[nodiscard]] std::int64_t live_pictures() const { return live_pictures_; }
  [[nodiscard]] std::int64_t live_drops() const { return live_drops_; }

 private:
  using Clock = Transport::Clock;
  enum class Next { wait, catch_up, settle, play, tick };

  void run(const std::stop_token& stop);
  Next draw(const Orders& orders, bool settled, const std::stop_token& stop);
  void follow(const Orders& orders, const std::stop_token& stop);
  std::int64_t choose_travel(const Orders& orders) const;
  bool deliver(const Orders& orders, const Picture& picture, Clock::time_point due,
               const std::stop_token& stop);
  void pre_roll(const Project& project, std::int64_t frame, const std::stop_token& stop);
  void refresh_thumbnails(const Orders& orders);
  Next draw_live(const Orders& orders, const LiveRig* rig, bool settled, const std::stop_token& stop);
  /// True if the sources have changed.
  bool follow_live(const Orders& orders, const LiveRig* rig);
  void read_live(const LiveRig& rig, Rational instant);

  Reports reports_;
  Footage footage_;
  std::vector<Image> frames_;
  PictureMaker maker_;
  std::vector<Thumbnail> thumbnails_;
  bool thumbnails_stale_ = true;
  Orders done_;  ///< Those of the last pass.
  Timeline timeline_;
  Rational last_time_;             ///< Of the last picture.
  bool retreating_ = false;        ///< It lay shortly before the one before it.
  std::int64_t travel_ = 0;        ///< Of the last picture.
  Clock::duration stitch_time_{};  ///< Likewise.

  LivePace pace_;
  std::vector<float> health_;
  Clock::time_point next_due_, thumbnails_at_;
  std::atomic<std::int64_t> live_pictures_ = 0, live_drops_ = 0;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Orders orders_;
  std::shared_ptr<const LiveRig> rig_;
  bool fresh_ = false;
  bool picture_out_ = false;
  std::stop_source pass_;

  std::jthread thread_;
};

}  // namespace seamline
