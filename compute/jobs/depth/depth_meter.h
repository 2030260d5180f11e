#pragma once

#include <memory>
#include <span>

#include "compute/stereo/depth_map.h"

namespace seamline {

struct DepthRequest {
  bool pictures = false;         ///< Whether DepthMap::left and right are wanted.
  std::optional<Size> size;      ///< Of a rig's map. By default, what suits its footage.
  std::int64_t most_pixels = 0;  ///< For a quick preview: a larger map is scaled down. 0 is no limit.
};

struct DepthPlan {
  Size size;
  DepthUnit unit = DepthUnit::relative;
  kernels::DepthView view;
  std::vector<std::string> notes;  ///< On how the calibration was read.
};

/// The pair of enabled cameras that overlap most. Absent if none do.
[[nodiscard]] std::optional<CameraPair> best_pair(const Project& project);

/// Measures depth as a project's DepthSettings say: for a pair or for the whole rig. The command line, the
/// studio and live all use it. It keeps its plans and memory from frame to frame. One thread at a time.
///
/// What must hold still over a video is *learnt*: the range, the row error and the colour scales. A result
/// depends only on its own frame and on what was learnt. That is forgotten when the cameras or their sources
/// change, and measure() then learns from its own frame. A frame that needs a wider range gets one.
///
/// `frames` is as Stitcher takes it. Both calls wait for the device. They throw Error, with one line for the
/// user, if a picture is missing, the sizes differ, the cameras do not overlap, the calibration cannot be
/// read or the range needs more memory than there is. What only spoils the result is a hint in it.
class DepthMeter {
 public:
  explicit DepthMeter(std::shared_ptr<Device> device);
  DepthMeter(const DepthMeter&) = delete;
  DepthMeter& operator=(const DepthMeter&) = delete;
  ~DepthMeter();

  [[nodiscard]] DepthMap measure(const Project& project, Rational time, std::span<const Image> frames,
                                 const DepthRequest& request = {});

  /// What measure() will give, as far as it does not depend on the frames.
  [[nodiscard]] DepthPlan plan(const Project& project, Rational time, const DepthRequest& request = {});

  /// Adds a frame to what is learnt.
  void learn(const Project& project, Rational time, std::span<const Image> frames);
  void forget();

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace seamline
