#include "compute/stereo/depth_painter.h"

#include "compute/device/convert.h"
#include "compute/device/launch.h"
#include "compute/stereo/depth_colours.h"
#include "compute/stereo/grids.h"
#include "kernels/depth/finish.h"

namespace seamline {

DepthPainter::DepthPainter(const std::shared_ptr<Device>& device)
    : pictures_(device), queue_(device->make_queue()) {
  colours_.reserve(*device, kDepthColourCount);
  queue_->copy(depth_colours().data(), colours_.data(), sizeof depth_colours());
}

void DepthPainter::paint(const DepthMap& map, const DepthScale& scale, double picture_share,
                         const Image& target) {
  const bool inverse = scale.quantity == DepthQuantity::distance;
  const float far_end = inverse ? 1 / scale.farthest : scale.farthest;
  const float gain = 1 / ((inverse ? 1 / scale.nearest : scale.nearest) - far_end);
  const Image picture = pictures_.acquire({map.size(), PixelFormat::rgba});
  launch(*queue_,
         kernels::PaintDepth{.values = grid_over<float>(inverse ? map.distance : map.disparity),
                             .inverse = inverse,
                             .gain = gain,
                             .offset = -far_end * gain,
                             .colours = colours_.data(),
                             .last_colour = kDepthColourCount - 1,
                             .picture = grid_over<std::uint32_t>(map.left),
                             .picture_share = static_cast<std::uint32_t>(std::lround(256 * picture_share)),
                             .to = grid_over<std::uint32_t>(picture)},
         extent_of(map.size()));
  convert(*queue_, picture, target);
  queue_->wait();
}

}  // namespace seamline
