#pragma once

#include <QObject>
#include <QString>
#include <memory>
#include <optional>
#include <vector>

#include "app/preview/detail.h"
#include "app/preview/picture.h"
#include "app/preview/transport.h"
#include "compute/jobs/footage/footage.h"

namespace seamline {

class LiveRig;

/// The pictures are those of the frame at which the preview last rested, and empty until then. A live
/// source's are renewed twice a second.
struct SourcePreview {
  SourceState state;
  Image frame;      ///< As decoded, where the device's kernels can read it.
  Image thumbnail;  ///< rgba on the host, at most kThumbnailSide each way.
};

/// The live picture and its transport. A worker finishes its frame and then takes the newest snapshot, time
/// and view. No call waits for it. GUI thread only.
class Preview : public QObject {
  Q_OBJECT

 public:
  explicit Preview(std::shared_ptr<Device> device, QObject* parent = nullptr);
  ~Preview() override;

  /// Call it for every edit. The project is valid, and may be empty.
  void set_project(std::shared_ptr<const Project> project);
  /// For another project: pauses, clears the range and goes to the first frame. set_project() follows.
  void rewind();
  /// Null until set_project(), and after rewind().
  [[nodiscard]] const std::shared_ptr<const Project>& project() const;
  [[nodiscard]] const std::shared_ptr<Device>& device() const;

  /// True while the project has a live source. Its time then stays at 0 and nothing plays or seeks, but once
  /// it is connected, pictures keep coming at the cameras' rate.
  [[nodiscard]] bool is_live() const;
  /// The running cameras of a live project, or null. The caller keeps them following the project.
  void set_rig(std::shared_ptr<const LiveRig> rig);
  /// Keeps the live picture as it is, and refines it.
  void set_held(bool held);
  /// Plays the live sound. Off at first.
  void set_listening(bool listening);
  /// Live pictures that there was no time to show: in all, and whether the last second had any.
  [[nodiscard]] std::int64_t dropped_frames() const;
  [[nodiscard]] bool is_dropping() const;

  /// One frame long until the sources are open.
  [[nodiscard]] const Timeline& timeline() const;
  /// The playhead. It follows seek() at once, and the pictures while playing.
  [[nodiscard]] std::int64_t frame() const;
  [[nodiscard]] Rational time() const { return timeline().time_of(frame()); }
  /// 0 when paused, and negative backwards.
  [[nodiscard]] double speed() const;
  [[nodiscard]] bool playing() const { return speed() != 0; }
  /// What playing loops over; the whole timeline if absent.
  [[nodiscard]] std::optional<PlayRange> range() const;

  /// Keeps time by dropping frames. It may be called before the sources are open. Stills do not play.
  void play(double speed = 1);
  void pause() { play(0); }
  void toggle_playing() { play(playing() ? 0 : 1); }
  /// L is 1 and J is -1: plays that way, and doubles the speed on each further call, up to 8.
  void shuttle(int direction);
  /// Clamps to the timeline, and goes on playing if it was. Far from a keyframe, an earlier picture stands in
  /// until the right one is decoded.
  void seek(std::int64_t frame);
  /// Pauses first.
  void step(std::int64_t frames);
  void set_range(std::optional<PlayRange> range);
  /// Without looping, play stops at the end of the range.
  void set_looping(bool looping);
  /// How much memory decoded pictures may take, for scrubbing and stepping back.
  void set_cache_bytes(std::size_t bytes);
  void set_quality(PreviewQuality quality);
  /// Sound plays at speed 1 only.
  void set_muted(bool muted);

  /// One for each source, though briefly those of the snapshot before.
  [[nodiscard]] const std::vector<SourcePreview>& sources() const;
  /// Why the picture is missing or incomplete, as one line; empty if all is well.
  [[nodiscard]] const QString& problem() const;
  /// Pictures delivered over the last second of playing or of being live; 0 when paused.
  [[nodiscard]] double frames_per_second() const;
  /// True if the last picture is the best that the project, time and view now asked for will get.
  [[nodiscard]] bool is_settled() const;
  /// True if CUDA writes the cubemap in place, and false if pictures are uploaded.
  [[nodiscard]] bool uses_interop() const;

  /// What is laid over the picture, or shown in its place.
  void set_inspection(const Inspection& inspection);
  /// The sources' frames in the last picture, as Stitcher takes them. Empty until there is one.
  [[nodiscard]] const std::vector<Image>& shown_frames() const;

  /// For the viewport. No picture is made until there is a request.
  void set_request(const ViewRequest& request);
  /// Null to upload. The picture is made afresh.
  void set_canvas(std::shared_ptr<CubeCanvas> canvas);

 signals:
  void picture_ready(const seamline::Picture& picture);
  void project_changed();
  /// The last picture was of another project.
  void rewound();
  void live_changed();
  void timeline_changed();
  void frame_changed();
  /// speed() or range().
  void transport_changed();
  void sources_changed();
  void problem_changed();
  /// frames_per_second(), is_dropping() or uses_interop(); once a second while playing.
  void performance_changed();
  /// Something that passes, such as a damaged frame or sound that cannot be read.
  void noted(const QString& text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline
