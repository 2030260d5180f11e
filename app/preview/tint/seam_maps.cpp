#include "app/preview/tint/seam_maps.h"

#include <algorithm>
#include <cmath>

#include "app/document/edits/mask_edits.h"

namespace seamline::tint {

Image SeamMaps::of(const Subject& subject) {
  const bool cost = subject.inspection.view == MaskView::cost;
  if (!cost && subject.inspection.view != MaskView::distortion) {
    optimiser_.reset();
    moment_ = {};
    return {};
  }
  const Project& project = *subject.moment.project;
  if (!optimiser_) optimiser_.emplace(device_);
  optimiser_->follow(project, subject.time);
  if (subject.moment != moment_) owners_ = optimiser_->owners_of(seam_masks_at(project.seams, subject.time));
  moment_ = subject.moment;
  if (cost) optimiser_->set_frames(subject.frames);

  const std::vector<float> values = optimiser_->map(cost ? SeamMap::cost : SeamMap::distortion, owners_);
  const Grid grid = optimiser_->coverage()->grid;
  const Image picture =
      Image::allocate(device_, {{grid.width, grid.height}, PixelFormat::rgba}, Memory::host);
  const float hottest = cost ? kHottestCost : 1;
  each_pixel(picture, [&](Word& pixel, std::size_t i) {
    const bool known = cost ? values[i] > 0 : owners_[i] != kernels::kNobody;
    // The root spreads the low values, which decide where a seam goes.
    const auto level = static_cast<std::uint8_t>(255 * std::sqrt(std::min(values[i] / hottest, 1.0F)));
    pixel = known ? ink({level, 255, 0}) : ink({0, 0, 0});
  });
  return to_device(device_, picture);
}

}  // namespace seamline::tint
