// What a viewport asks of the preview, and what it gets.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "app/preview/inspection.h"
#include "compute/stitch/stitcher.h"

namespace seamline {

inline constexpr int kThumbnailSide = 256;

/// Where a source's whole picture lies in a window. The sides are pixel edges, and may overhang it.
struct Placement {
  int source = 0;
  double left = 0, top = 0, width = 0, height = 0;
  bool operator==(const Placement&) const = default;
};

/// A rectilinear picture that covers all that the view shows.
struct Window {
  Size size;
  double focal_pixels = 0;
  double yaw_degrees = 0, pitch_degrees = 0, roll_degrees = 0;
  bool operator==(const Window&) const = default;
};

struct ViewRequest {
  double pixels_per_radian = 0;  ///< On the screen.
  std::optional<Window> window;  ///< Absent if the view is too wide for one.
  /// If there are any, the window shows these sources as they are decoded, and nothing is stitched.
  std::vector<Placement> sheet;
  /// The view is the virtual camera's. Each picture's window turns to where that looks at its time.
  bool reframed = false;
  bool operator==(const ViewRequest&) const = default;
};

/// What an Inspection lays over a picture: rgba on the host, its colours multiplied by its alpha. Either
/// image may be empty.
struct Tint {
  Image faces;
  Image window;
  ViewRequest request;  ///< That the window was made for, which may be an earlier one.
};

/// Colours are SDR with BT.709 primaries, as rgba or, for deep footage, rgba64.
struct Picture {
  std::shared_ptr<const Project> project;
  Rational time;
  ViewRequest request;
  bool settled = false;  ///< The best that this view will get.

  /// The cube is on the canvas under this ticket, or else in `faces`. With neither, the last one stays.
  std::uint64_t ticket = 0;
  Image faces;  ///< On the host, laid out as cube_output().
  /// On the host: the request's window, perhaps with fewer pixels. Empty if the cube is sharp enough.
  Image window;

  Inspection inspection;
  std::shared_ptr<const Tint> tint;  ///< Null for a plain picture.
  std::vector<Image> frames;         ///< That it was stitched from.
  std::vector<float> health;         ///< Of live sources, as Stitcher::set_health() takes it.
};

/// Cubemaps that CUDA writes in place. It is called on the preview's thread.
class CubeCanvas {
 public:
  virtual ~CubeCanvas() = default;

  /// Calls `write` with free faces, waits for `queue`, and returns a ticket for them: 0 if there are none
  /// to be had, so that the picture must be uploaded.
  virtual std::uint64_t fill(int face_size, PixelFormat pixels, Queue& queue, const std::stop_token& stop,
                             const std::function<void(const CubeSurfaces&)>& write) = 0;
};

}  // namespace seamline
