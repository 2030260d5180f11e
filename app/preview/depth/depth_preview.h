#pragma once

#include <QObject>
#include <QThreadPool>
#include <QTimer>
#include <functional>
#include <stop_token>

#include "app/preview/depth/depth_pace.h"
#include "compute/stereo/depth_map.h"

namespace seamline {

class DepthMeter;
class Preview;

struct DepthPicture {
  std::shared_ptr<const Project> project;  ///< Null if there is no picture.
  Rational time;
  DepthMap map;              ///< With its pictures. It has no images after a failure.
  std::string failure;       ///< One line.
  std::uint64_t ticket = 0;  ///< What the sender returned.
  bool settled = false;      ///< The best that this frame will get.
  double seconds = 0;        ///< That the measuring took.
};

/// What a map holds at one pixel.
struct DepthSample {
  float distance = kernels::kNoDistance;
  std::optional<float> disparity;  ///< In pixels of the full size. Absent if invalid, and for a rig.
  double confidence = 0;
};

/// The depth of the frames that a preview shows. A thread of its own finishes its map, and then takes the
/// newest frames and settings. It measures as large a map as keeps up, and refines that at rest. No call
/// waits for it. GUI thread only.
class DepthPreview : public QObject {
  Q_OBJECT

 public:
  /// Hands a map to the screen, on the worker. It may replace the images with copies on the host.
  using Sender = std::function<std::uint64_t(DepthMap&, const std::stop_token&)>;

  /// The preview must outlive it.
  explicit DepthPreview(Preview& preview, QObject* parent = nullptr);
  ~DepthPreview() override;

  /// For the view, in place of the viewport: it lowers the preview's request to the least. Every map that is
  /// sent comes to changed(), until stop().
  void start(Sender sender);
  /// Ends the work, and frees its memory and the picture.
  void stop();
  /// Finds the range and the colour scales afresh, from the frame on show.
  void refit();

  [[nodiscard]] Preview& preview() const { return preview_; }
  [[nodiscard]] const DepthPicture& picture() const { return picture_; }
  /// The pixel lies in the picture's map. Throws Error if the device fails.
  [[nodiscard]] DepthSample sample(int x, int y) const;

 signals:
  /// picture().
  void changed();

 private:
  struct Subject {
    std::shared_ptr<const Project> project;
    Rational time;
    std::vector<std::pair<std::uint64_t, ImageFormat>> frames;  ///< By their serials.
    bool operator==(const Subject&) const = default;
  };

  [[nodiscard]] bool moving() const;
  /// Begins on what is newest, unless that is done or the worker is busy.
  void follow(bool refine = false);
  void take(DepthPicture picture, bool draft);

  Preview& preview_;
  std::shared_ptr<const Project> frames_project_;  ///< For which the preview read its frames.
  Rational frames_time_;
  std::vector<float> frames_health_;
  bool frames_settled_ = false;  ///< Live pictures are only while the operator holds one.
  Sender sender_;
  std::stop_source stop_;
  Subject begun_;
  bool busy_ = false;
  bool forget_ = false;
  DepthPace pace_;
  QTimer rest_;
  DepthPicture picture_;
  std::unique_ptr<Queue> queue_;
  std::unique_ptr<DepthMeter> meter_;  ///< The worker's.
  QThreadPool worker_;
};

}  // namespace seamline
