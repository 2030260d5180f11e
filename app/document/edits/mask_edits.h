// Painting, in terms of the rig's sphere, for Document::edit().
#pragma once

#include <optional>
#include <span>

#include "compute/core/project.h"

namespace seamline {

/// One touch of a brush.
struct Dab {
  Vector direction;  ///< A unit vector in the rig's frame.
  double radius_radians = 0;
};

/// When a stroke holds. It fades in before `start`, and out after `end`.
struct Hold {
  std::optional<Rational> start, end;
  Rational fade_seconds;

  [[nodiscard]] bool is_always() const { return !start && !end; }
  [[nodiscard]] Curve strength() const;
};

struct Mark {
  int camera = 0;
  Brush brush = Brush::include;
  std::vector<Dab> dabs;
  bool filled = false;
  Hold hold;
};

/// Whether a pixel lies in the camera's picture and crop.
[[nodiscard]] bool in_picture(Size size, const Crop& crop, Point pixel);
/// The pixel at which an enabled camera's picture has a direction.
[[nodiscard]] std::optional<Point> pixel_seeing(const Project& project, int camera, Rational time,
                                                const Vector& direction);

/// A mark as strokes of its camera, with the same area. It is cut where it leaves the picture.
[[nodiscard]] std::vector<Stroke> strokes_of(const Project& project, Rational time, const Mark& mark);

/// Adds a mark's strokes. Taking a place from one camera paints over an earlier wish to take it from another.
void paint_mark(Project& project, Rational time, const Mark& mark);
/// Rubs out what lies under a mark, on the cameras that have paint there: any, or only `just` that kind.
/// The mark's own camera and brush do not count.
void erase_mark(Project& project, Rational time, Mark mark, std::optional<Brush> just = {});

/// Gives the seams keys where a hold starts and ends, so that they can differ within it.
void key_seams_for(Project& project, const Hold& hold);
/// The masks of the key that shows most at `time`; none if there are no keys.
[[nodiscard]] std::vector<Raster> seam_masks_at(const Seams& seams, Rational time);
/// Replaces those, or makes the first key.
void set_seam_masks(Seams& seams, Rational time, std::vector<Raster> masks);

}  // namespace seamline
