#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "compute/live/live_rig.h"

namespace seamline {

/// Looks at a rig's seams once a second, on a thread of low priority, and names cameras that have been turned
/// since their seams last fitted. It needs no Show. Every call is for any thread, and returns at once.
class KnockWatch {
 public:
  /// `on_change` comes on the watch's thread when knocked() has changed.
  explicit KnockWatch(std::shared_ptr<const LiveRig> rig, std::function<void()> on_change = {});
  KnockWatch(const KnockWatch&) = delete;
  KnockWatch& operator=(const KnockWatch&) = delete;
  /// Waits for the look that is under way, which takes some hundredths of a second.
  ~KnockWatch();

  /// Call it first, and for every edit of a valid project.
  void follow(std::shared_ptr<const Project> project);

  /// In order. A camera leaves the list when it is put back, or when its lens or pose is changed, as by
  /// recalibrate_camera().
  [[nodiscard]] std::vector<int> knocked() const;
  /// How often it has looked. A knock before the first look goes unnoticed.
  [[nodiscard]] int looks() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline
