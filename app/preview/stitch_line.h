// Stitching to the host, and the projects and outputs that put pictures in a view.
#pragma once

#include "app/preview/picture.h"
#include "compute/compose/composer.h"

namespace seamline {

/// A stitcher keeps its plan and a pool its images only while the size stays, so each use has its own.
class StitchLine {
 public:
  explicit StitchLine(const std::shared_ptr<Device>& device);

  /// The result is on the host.
  Image stitch(const Project& project, const Output& output, Rational time, std::span<const Image> frames,
               PixelFormat pixels = PixelFormat::rgba);
  Composer& composer() { return composer_; }
  Stitcher& stitcher() { return composer_.stitcher(); }

 private:
  Composer composer_;
  ImagePool targets_;
  ImagePool downloads_;
};

[[nodiscard]] Output window_output(const Window& window, Size size, Sampling sampling);
/// Stitched to window_output(), it shows each placed source as it is.
[[nodiscard]] Project sheet_project(const Window& window, std::span<const Placement> sheet,
                                    std::span<const Image> frames);
/// All that one camera sees, without its masks.
[[nodiscard]] Project camera_alone(const Project& project, int camera);

}  // namespace seamline
