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
    std::vector<std::array<int, 4>>
        steps;                    ///< The samples at the ends of each, in one camera and then the other.
    Detail now, before, settled;  ///< At this look, the last, and the last at which nothing was amiss.
    std::optional<float> usual_mismatch;
    int looks_suspect = 0;
  };
  /// Of one camera's patches that have detail.
  struct Tally {
    int patches = 0;  ///< Those that usually match.
    int broken = 0, whole_moving = 0;
    CameraSet broken_with = 0;
    int still = 0;   ///< Those whose picture is as at the last look, whether or not they match.
    int jumped = 0;  ///< Of those, where only this camera's picture differs from the settled one.
    int jumped_far = 0;
  };
  struct Verdict {
    Camera placement;
    bool knocked = false;
    int looks_against = 0;
  };

  void follow(const Project& project);
  /// False if a camera shows no detail there.
  static bool read(Patch& patch, std::span<const kernels::Appearance> seen);
  void judge(Patch& patch, std::array<int, 2> cameras, std::span<Tally> tallies) const;
  void decide(std::span<const Tally> tallies);

  Optimiser optimiser_;
  std::shared_ptr<const Coverage> coverage_;
  std::map<std::array<int, 2>, std::vector<Patch>> seams_;
  std::vector<Verdict> verdicts_;
};

}  // namespace seamline
