// How many pixels a picture gets.
#pragma once

#include "app/preview/picture.h"

namespace seamline {

struct Detail {
  int face_size = 0;
  Size window;  ///< Empty if the cube is enough.
  /// The face at which the cube alone would match the screen, or the footage if that is coarser.
  int ideal_face_size = 0;
};

struct Conditions {
  double footage_pixels_per_radian = 0;
  bool interop = false;
  bool settled = false;
  double scale = 1;  ///< Of both sides of a picture that is not settled.
};

/// A cube's memory is bounded. Past that bound, and always at rest, a narrow view gets a window of its own,
/// which is a tenth of the pixels. Faces come in few sizes, so that zooming seldom makes new textures.
[[nodiscard]] Detail choose_detail(const ViewRequest& request, const Conditions& conditions);

/// Of pictures that are not settled.
enum class PreviewQuality {
  automatic,
  full,   ///< However long they take.
  draft,  ///< At most half the pixels each way.
};

/// Finds the scale at which this machine stitches within a budget.
class Pace {
 public:
  void set_quality(PreviewQuality quality) { quality_ = quality; }
  [[nodiscard]] double scale() const;
  void record(double seconds, double budget_seconds);

 private:
  PreviewQuality quality_ = PreviewQuality::automatic;
  int steps_down_ = 0;
  double load_ = 0.75;  ///< A running mean of the time over the budget.
};

}  // namespace seamline
