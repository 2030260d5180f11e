#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/preview/picture_maker.h"
#include "app/preview/transport.h"
#include "compute/jobs/footage.h"

namespace seamline {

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
    int opening = 0;  ///< Counts the projects that were opened, so that late reports can be told.
    int redraws = 0;  ///< Counts the times that the viewport lost its picture.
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

  /// Replaces any orders that have not been started.
  void submit(const Orders& orders);
  void picture_taken();
  [[nodiscard]] std::vector<SourceState> states() const { return footage_.states(); }

 private:
  using Clock = Transport::Clock;
  enum class Next { wait, catch_up, settle, play };

  void run(const std::stop_token& stop);
  Next draw(const Orders& orders, bool settled, const std::stop_token& stop);
  void follow(const Orders& orders, const std::stop_token& stop);
  std::int64_t choose_travel(const Orders& orders) const;
  bool deliver(const Orders& orders, const Picture& picture, Clock::time_point due,
               const std::stop_token& stop);
  void pre_roll(const Project& project, std::int64_t frame, const std::stop_token& stop);
  void refresh_thumbnails(const Orders& orders);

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

  std::mutex mutex_;
  std::condition_variable_any changed_;
  Orders orders_;
  bool fresh_ = false;
  bool picture_out_ = false;
  std::stop_source pass_;

  std::jthread thread_;
};

}  // namespace seamline
