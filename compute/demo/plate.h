// Draws the scene through a lens or a projection, and keeps the picture up to date as things move.
#pragma once

#include "compute/core/progress.h"

#include "compute/demo/film.h"
#include "compute/demo/scene.h"

namespace seamline::demo {

/// In the scene's frame.
struct Optics {
  Size size;
  vec3 origin;
  /// The unit ray through a point of the picture.
  std::function<std::optional<vec3>(Point)> ray;
  /// The inverse. Only Plate::advance() needs it.
  std::function<std::optional<Point>(vec3)> pixel;
  /// What multiplies the encoded signal at a pixel; smooth.
  std::function<vec3(Point)> gain = [](Point) { return vec3(1); };
  Crop circle;
};

[[nodiscard]] Optics camera_optics(const Project& project, int camera, Rational time);

class Plate {
 public:
  /// Draws the whole picture.
  Plate(Optics optics, const Moment& moment, const Progress& progress = {});

  /// Gives the picture that a new plate would, by drawing only where something moves or has moved.
  void advance(const Moment& moment);

  [[nodiscard]] const Picture& picture() const& { return picture_; }
  [[nodiscard]] Picture picture() && { return std::move(picture_); }

 private:
  [[nodiscard]] std::vector<bool> tiles_touched(const Moment& moment) const;
  void draw(int tile, const Moment& moment);

  const Scene& scene_ = Scene::get();
  Optics optics_;
  int columns_, rows_;  ///< Of tiles.
  Picture picture_;
  std::vector<bool> touched_;
  std::vector<std::vector<Hit>> backdrops_;  ///< For each tile, the still triangles that show in it.
};

}  // namespace seamline::demo
