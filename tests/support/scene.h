// An analytic scene, rigs that film it, and the measures that compare pictures with it.
#pragma once

#include <functional>

#include "compute/core/project.h"
#include "compute/device/image.h"

namespace seamline::test {

/// Encoded RGB, from 0 to 1, in a unit direction of the rig's sphere.
using Scene = std::function<glm::vec3(const glm::vec3& direction)>;

/// Plane waves, about `cycles` to a turn, that differ by colour and have no symmetry. `phase` moves them.
[[nodiscard]] Scene waves(float cycles, float phase = 0);

/// A camera whose field of view spans the picture's width, on source 0.
[[nodiscard]] Camera camera_of(LensModel model, Size size, double fov_degrees,
                               glm::dvec3 yaw_pitch_roll = {});
/// Gives each camera a source of its own, without files.
[[nodiscard]] Project project_of(std::vector<Camera> cameras, Size panorama);
/// Rig 1, 2 or 3 of docs/performance.md, with every side divided by `shrink`.
[[nodiscard]] Project benchmark_rig(int number, int shrink = 1);

/// A host picture whose pixel (x, y) is `colour(x, y)`. Threads call it at once.
[[nodiscard]] Image paint(const ImageFormat& format, const std::function<glm::vec3(int, int)>& colour);
/// What a camera records, on the host: black where it has no ray, and dimmed by the inverse of its
/// correction.
[[nodiscard]] Image film(const Project& project, int camera, const Scene& scene, PixelFormat pixels,
                         const ColourSpec& colour = {});
/// film() for each camera of project_of(), where the device's kernels can read it.
[[nodiscard]] std::vector<Image> film_all(const std::shared_ptr<Device>& device, const Project& project,
                                          const Scene& scene, PixelFormat pixels,
                                          const ColourSpec& colour = {});

/// Any picture as RGB and alpha from 0 to 1, on the host.
class Picture {
 public:
  Picture(const std::shared_ptr<Device>& device, const Image& image);

  [[nodiscard]] Size size() const { return image_.size(); }
  [[nodiscard]] glm::vec4 at(int x, int y) const;

 private:
  Image image_;
};

struct Difference {
  double psnr_db = 0;
  double worst = 0;  ///< In 255ths.
};

/// Over the pixels for which `truth` gives a colour.
[[nodiscard]] Difference difference(const Picture& picture,
                                    const std::function<std::optional<glm::vec3>(int, int)>& truth);
/// The direction of a whole equirectangular picture's pixel, worked out apart from the engine.
[[nodiscard]] glm::vec3 equirect_direction(Size size, int x, int y);
/// Of a whole equirectangular picture.
[[nodiscard]] Difference difference(const Picture& panorama, const Scene& scene);

}  // namespace seamline::test
