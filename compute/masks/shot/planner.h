// Plans seams over a shot as its frames go by. docs/methods.md describes the method.
#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "compute/core/progress.h"
#include "compute/masks/shot/field.h"

namespace seamline::shot {

/// The seams from a frame on, after a cross-fade that ends there.
struct SeamMove {
  std::int64_t frame = 0;
  int fade_frames = 0;
  const Field& field;
  const Owners& owners;
};

struct ShotFacts {
  std::int64_t frames = 0;
  double frames_per_second = 0;
  float band_radians = 0;  ///< How far the blend reaches to either side of a seam.
};

/// It holds a few seconds of frames, however long the shot is.
class ShotPlanner {
 public:
  /// `on_move` hears of frame 0 and then of each change, in order, some seconds after add() had the frame.
  ShotPlanner(const ShotFacts& facts, std::function<void(const SeamMove&)> on_move, Progress progress);

  /// Where seams rest from the next frame on, and who may own each point. Call it before the first frame.
  void set_home(const Grid& grid, Owners home, std::span<const CameraSet> allowed);
  /// The shot's next frame, on that grid. The last one completes the plan.
  void add(Colours colours, const StitchCost& cost);
  /// Plans the frames so far without looking further, as set_home() does first.
  void settle_all();

 private:
  struct Frame {
    Colours colours;  ///< Dropped once no frame is compared with it.
    FrameCosts costs;
  };

  [[nodiscard]] Frame& frame(std::int64_t index) { return frames_[index - first_kept_]; }
  [[nodiscard]] std::int64_t added() const { return first_kept_ + std::ssize(frames_); }
  void find_motion();
  /// Looks as far ahead as motion is known, and settles the frames up to `end`.
  void settle(std::int64_t end);
  void announce(std::int64_t at);

  ShotFacts facts_;
  std::function<void(const SeamMove&)> on_move_;
  Progress progress_;
  int short_lag_, long_lag_, window_, fade_;  ///< In frames.

  std::optional<Field> field_;
  Owners owners_, announced_;
  std::deque<Frame> frames_;
  std::int64_t first_kept_ = 0, settled_ = 0, with_motion_ = 0;
  std::int64_t last_move_ = 0, moves_ = 0;
  bool home_is_new_ = false;
};

/// Carries a move over to a finer grid, on which `home` are the seams that the planner was given.
[[nodiscard]] Owners refine(const SeamMove& move, const Grid& grid, Owners home,
                            std::span<const CameraSet> allowed);
/// The owner of the nearest point, for each point of another grid.
[[nodiscard]] Owners resample(const Grid& from, const Owners& owners, const Grid& to);

}  // namespace seamline::shot
