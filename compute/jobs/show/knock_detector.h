#pragma once

#include <map>

#include "compute/live/live_rig.h"
#include "compute/masks/optimiser.h"

namespace seamline {

/// Learns how well each patch of each overlap matches, and names a camera whose patches have stopped matching
/// because its own picture jumped. Someone near the rig spoils few patches, changes both cameras' pictures,
/// and moves. One thread at a time.
class KnockDetector {
 public:
  explicit KnockDetector(std::shared_ptr<Device> device) : optimiser_(std::move(device)) {}

  /// For about every second. Three looks in a row must agree to change knocked().
  void look(const Project& project, const LiveFrame& frame);
  /// In order.
  [[nodiscard]] std::vector<int> knocked() const;

 private:
  /// The change of lightness across each point of a patch and then down it, for both cameras.
  using Detail = std::array<std::vector<float>, 2>;

  struct Patch {
    std::vector<int> points;
    Detail now, before, matched;  ///< At this look, the last, and the last at which they matched.
    std::optional<float> usual_mismatch;
    int looks_broken = 0;
  };
  /// Of one camera's patches that have detail and once matched.
  struct Tally {
    int patches = 0, broken = 0;
    int jumped = 0;  ///< Broken, with only this camera's picture changed, and still since.
    int whole = 0, whole_moving = 0;
    CameraSet broken_with = 0;
  };
  struct Verdict {
    Camera placement;
    bool knocked = false;
    int looks_against = 0;
  };

  void follow(const Project& project);
  /// False if a camera has no picture there.
  bool read(Patch& patch, std::array<int, 2> cameras, std::span<const kernels::Appearance> seen) const;
  void judge(Patch& patch, std::array<int, 2> cameras, std::span<Tally> tallies) const;
  void decide(std::span<const Tally> tallies);

  Optimiser optimiser_;
  std::shared_ptr<const Coverage> coverage_;
  std::map<std::array<int, 2>, std::vector<Patch>> seams_;
  std::vector<Verdict> verdicts_;
};

}  // namespace seamline
