#pragma once

#include <array>
#include <memory>
#include <span>

#include "compute/core/project.h"
#include "compute/device/image.h"

namespace seamline {

namespace kernels {
struct Plan;
}

/// Six writable cudaSurfaceObject_t over square RGBA faces, in OpenGL's order.
struct CubeSurfaces {
  std::array<std::uint64_t, 6> faces{};
  int face_size = 0;                       ///< A multiple of kFaceSizeStep.
  PixelFormat pixels = PixelFormat::rgba;  ///< rgba or rgba64.
};

inline constexpr int kFaceSizeStep = 32;

/// The output whose 3x2 picture holds the faces of an OpenGL cubemap, upright in the panorama's frame.
/// Sample that cubemap at (x, -y, z).
[[nodiscard]] Output cube_output(int face_size, Sampling sampling);

/// How many frames before a stitch have a say in it.
[[nodiscard]] int frames_to_remember(const Project& project);

/// Blends the cameras' pictures into a panorama, in one pass from their planes to the target's. It keeps
/// its tile plan for as long as the geometry stays the same. One thread at a time.
///
/// `frames` has an image for each of the project's sources, where the device's kernels can read it. A
/// camera whose image is empty is left out. What no camera covers is black, and transparent where the
/// target has alpha. The work goes on queue(): wait on that before releasing the frames or reading the
/// target. The project and the output must be valid.
class Stitcher {
 public:
  explicit Stitcher(std::shared_ptr<Device> device);
  Stitcher(const Stitcher&) = delete;
  Stitcher& operator=(const Stitcher&) = delete;
  ~Stitcher();

  /// `target` is an allocated image of the output's size, in device memory and in any output format.
  void stitch(const Project& project, const Output& output, Rational time, std::span<const Image> frames,
              const Image& target);
  /// As for cube_output(), but straight into a GPU's surfaces, which are SDR.
  void stitch(const Project& project, Sampling sampling, Rational time, std::span<const Image> frames,
              const CubeSurfaces& target);

  /// From 0 to 1 for each source, until the next call; empty if all is well. The cameras of a source at 0
  /// show only where no healthy camera can, and values between cross-fade.
  void set_health(std::span<const float> health);

  /// Parallax correction is steadied by the frames that were last stitched or remembered before its time. So
  /// after a seek, forget() and then remember frames_to_remember() frames, in order, to get exactly what
  /// playing up to there gives. `target` is the format that will be stitched.
  void remember(const Project& project, Rational time, std::span<const Image> frames,
                const ImageFormat& target);
  void forget();
  /// For live pictures, which all have one time: the next stitch is of a new frame.
  void advance();

  [[nodiscard]] Queue& queue();
  /// The last stitch's, for a later pass that needs to know which pixels a camera covers.
  [[nodiscard]] const kernels::Plan& plan() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline
