#pragma once

#include "compute/compose/composer.h"
#include "compute/live/live_rig.h"

namespace seamline {

/// Stitches one of a show's two views for its encoders. One thread at a time.
class ShowView {
 public:
  ShowView(const std::shared_ptr<Device>& device, bool reframed);

  /// Throws Error, and then keeps its last picture.
  void draw(const Project& project, const LiveFrame& frame);
  /// On the host; empty until one has been drawn.
  [[nodiscard]] const Image& picture() const { return picture_; }

 private:
  bool reframed_;
  ImagePool targets_, pinned_;
  Image picture_;
  Composer composer_;
};

}  // namespace seamline
