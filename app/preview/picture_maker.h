#pragma once

#include "app/preview/detail.h"
#include "app/preview/stitch_line.h"
#include "app/preview/tint/tint_maker.h"

namespace seamline {

/// Stitches what a view needs, and no more than has changed since the last picture. One thread at a time.
class PictureMaker {
 public:
  explicit PictureMaker(const std::shared_ptr<Device>& device);

  /// Adds the pixels to a picture whose other fields are set. False if the last picture is as good.
  bool make(Picture& picture, std::span<const Image> frames, CubeCanvas* canvas, double budget_seconds,
            const std::stop_token& stop);
  /// Call it if the last picture may not have been shown.
  void forget();

  /// Shows the stitchers, in order, the frames before a settled picture, so that it equals the export.
  void pre_roll(const Project& project, Rational time, std::span<const Image> frames, bool first);

  /// The next picture is a new live frame, though its time is the same.
  void advance();

  void set_quality(PreviewQuality quality) { pace_.set_quality(quality); }

  [[nodiscard]] Image thumbnail(const Image& frame);

 private:
  struct Ingredients {
    std::shared_ptr<const Project> project;
    Rational time;
    int alone = -1;                                             ///< The camera, if only one is shown.
    bool reframed = false;                                      ///< Which moves the captions.
    std::vector<std::pair<std::uint64_t, ImageFormat>> frames;  ///< By their serials.
    std::vector<float> health;
    bool operator==(const Ingredients&) const = default;
  };

  struct Cube {
    Ingredients ingredients;
    int face_size = 0;
    Sampling sampling = Sampling::bilinear;
  };

  /// The last project again if the next has the same sphere, so that steering stitches no cube.
  const std::shared_ptr<const Project>& sphere_of(const std::shared_ptr<const Project>& next);
  [[nodiscard]] bool wants_cube(const Picture& picture, const Cube& next, const Detail& detail,
                                bool interop) const;
  /// False if the canvas has no faces to give.
  bool stitch_cube(Picture& picture, const Project& project, std::span<const Image> frames, const Cube& cube,
                   PixelFormat pixels, CubeCanvas* canvas, const std::stop_token& stop);

  std::shared_ptr<Device> device_;
  StitchLine cube_line_, window_line_, thumbnail_line_;
  std::unique_ptr<TintMaker> tint_maker_;  ///< Only while there is something to inspect.
  Pace pace_;
  std::shared_ptr<const Project> sphere_;
  bool canvas_refused_ = false;
  // What the viewport has.
  Cube cube_;
  Ingredients window_;
  std::shared_ptr<const Tint> tint_;
  ViewRequest last_request_;
};

}  // namespace seamline
