#include "compute/stereo/rectifier.h"

#include <glm/trigonometric.hpp>

#include "compute/core/geometry.h"
#include "compute/device/convert.h"
#include "compute/device/launch.h"
#include "compute/stereo/grids.h"
#include "compute/stitch/stitcher.h"
#include "kernels/depth/turn.h"

namespace seamline {
namespace {

/// The view, a quarter turn anticlockwise. An equirectangular output's poles are then on the baseline, and
/// its rise is the shift along the rows.
Output turned_output(const Rectification& rectification) {
  const kernels::DepthView& view = rectification.view;
  const Size size = rectification.size;
  const auto& [x, y, z] = rectification.view_from_rig;
  const glm::dvec3 angles = angles_of({{y.x, y.y, y.z}, {-x.x, -x.y, -x.z}, {z.x, z.y, z.z}});
  const double span = size.height / static_cast<double>(view.focal.x);
  const bool flat = view.shape == kernels::DepthShape::pinhole;
  return {.size = {size.height, size.width},
          .projection = flat ? Projection::rectilinear : Projection::equirect,
          .view = {angles.x, angles.y, angles.z},
          .fov_degrees = glm::degrees(flat ? 2 * std::atan(span / 2) : span),
          .rise = ((size.width - 1) / 2.0 - view.centre.x) / size.width};
}

/// Makes one of the two views.
class Side {
 public:
  Side(const std::shared_ptr<Device>& device, int side)
      : side_(side),
        greys_(device),
        pictures_(device),
        turned_(device),
        whole_greys_(device),
        whole_pictures_(device),
        stitcher_(device) {}

  void start(const Rectification& rectification, Rational time, const Image& frame, bool deep, bool pictures,
             RectifiedPair& result) {
    ColourSpec colour{.range = ColourRange::full};
    // Matching needs no tone mapping, but it does need a curve.
    if (frame.format().colour.transfer != Transfer::linear) {
      colour.transfer = frame.format().colour.transfer;
      colour.primaries = frame.format().colour.primaries;
    }
    if (describe(frame.format().pixels).model == ColourModel::yuv)
      colour.matrix = frame.format().colour.matrix;
    Image& grey = result.greys.at(side_);
    Image& picture = result.pictures.at(side_);
    grey = greys_.acquire({rectification.size, deep ? PixelFormat::gray16 : PixelFormat::gray8, colour});
    if (pictures) picture = pictures_.acquire({rectification.size, PixelFormat::rgba});

    if (rectification.corners && frame.size() == rectification.cameras.at(side_).size) {
      cut(frame, rectification.corners->at(side_), whole_greys_, grey);
      if (pictures) cut(frame, rectification.corners->at(side_), whole_pictures_, picture);
    } else if (deep) {
      warp<std::uint16_t>(rectification, time, frame, grey, picture);
    } else {
      warp<std::uint8_t>(rectification, time, frame, grey, picture);
    }
  }

  void finish() {
    stitcher_.queue().wait();
    in_use_.clear();
  }

 private:
  void cut(const Image& frame, Point corner, ImagePool& wholes, const Image& target) {
    Queue& queue = stitcher_.queue();
    if (frame.size() == target.size()) return convert(queue, frame, target);
    const ImageFormat& format = target.format();
    const Image& whole = in_use_.emplace_back(wholes.acquire({frame.size(), format.pixels, format.colour}));
    convert(queue, frame, whole);
    const auto left = static_cast<std::ptrdiff_t>(corner.x) * describe(format.pixels).components[0].step;
    queue.copy_rows(whole.view().row(0, static_cast<int>(corner.y)) + left, whole.view().planes[0].stride,
                    target.view().row(0, 0), target.view().planes[0].stride, format.row_bytes(0),
                    format.size.height);
  }

  template <class Sample>
  void warp(const Rectification& rectification, Rational time, const Image& frame, const Image& grey,
            const Image& picture) {
    alone_.cameras = {rectification.cameras.at(side_)};
    alone_.cameras[0].source = 0;
    alone_.output = turned_output(rectification);
    const Image& turned = in_use_.emplace_back(
        turned_.acquire({alone_.output.size, sizeof(Sample) == 1 ? PixelFormat::rgba : PixelFormat::rgba64}));
    stitcher_.stitch(alone_, alone_.output, time, std::span(&frame, 1), turned);
    using Turn = kernels::TurnPicture<Sample>;
    launch(stitcher_.queue(),
           Turn{.from = grid_over<const typename Turn::Pixel>(turned),
                .width = grey.size().width,
                .grey = grid_over<Sample>(grey),
                .colour = grid_over<std::uint32_t>(picture)},
           extent_of(grey.size()));
  }

  int side_;
  Project alone_{.sources = {Source{}}, .blend = Blend::hard};
  ImagePool greys_, pictures_, turned_, whole_greys_, whole_pictures_;
  std::vector<Image> in_use_;
  Stitcher stitcher_;  ///< Last, so that its work ends before the memory above goes.
};

}  // namespace

class Rectifier::Work {
 public:
  explicit Work(const std::shared_ptr<Device>& device) : sides{Side(device, 0), Side(device, 1)} {}

  std::array<Side, 2> sides;
};

Rectifier::Rectifier(std::shared_ptr<Device> device) : work_(std::make_unique<Work>(std::move(device))) {}

Rectifier::~Rectifier() = default;

RectifiedPair Rectifier::rectify(const Rectification& rectification, Rational time,
                                 std::span<const Image> frames, bool pictures) {
  const Image& left = frames[rectification.cameras[0].source];
  const Image& right = frames[rectification.cameras[1].source];
  const bool deep = describe(left.format().pixels).bits > 8 || describe(right.format().pixels).bits > 8;
  RectifiedPair result;
  work_->sides[0].start(rectification, time, left, deep, pictures, result);
  work_->sides[1].start(rectification, time, right, deep, pictures, result);
  for (Side& side : work_->sides) side.finish();
  return result;
}

}  // namespace seamline
