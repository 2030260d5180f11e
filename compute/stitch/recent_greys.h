#pragma once

#include "compute/core/project.h"
#include "compute/stitch/sampled_source.h"
#include "kernels/stitch/seam_match.h"

namespace seamline {

/// The angle, in radians, at which parallax correction samples the cameras.
[[nodiscard]] double matching_pitch(const Project& project);

/// Small grey copies of the last few frames, which are all that parallax correction keeps of the past. They
/// do not depend on the rig, so they outlive an edit.
class RecentGreys {
 public:
  explicit RecentGreys(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  /// Makes this the newest frame. It replaces any frames that are not before it, and all if the sources have
  /// changed. `sources` have taken `frames`, for the enabled cameras.
  void add(Queue& queue, const Project& project, Rational time, std::span<const Image> frames,
           std::span<SampledSource> sources);
  void clear() { count_ = 0; }
  /// The next frame follows the newest, even if it has the same time.
  void advance() { advanced_ = true; }

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] Rational time() const { return frames_[0].time; }
  /// Tells frames apart; it is never 0. Age 0 is the newest.
  [[nodiscard]] std::uint64_t serial(int age) const { return frames_.at(age).serial; }
  [[nodiscard]] bool holds(std::uint64_t serial) const;
  [[nodiscard]] kernels::GreyPicture picture(int age, const Camera& camera) const;

 private:
  struct Copy {
    std::uint64_t image_serial = 0;  ///< 0 if there is none.
    int level = 0;
    Buffer<std::uint8_t> memory;
    kernels::GreyPicture picture;  ///< For a camera of one pixel.
  };
  struct Frame {
    Rational time;
    std::uint64_t serial = 0;
    std::vector<Copy> copies;  ///< For each source.
  };

  std::shared_ptr<Device> device_;
  std::vector<Source> sources_;
  std::array<Frame, kernels::kPastFrames + 1> frames_;
  int count_ = 0;
  bool advanced_ = false;
  std::uint64_t last_serial_ = 0;
};

}  // namespace seamline
