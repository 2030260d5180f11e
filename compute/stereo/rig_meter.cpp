#include "compute/stereo/rig_meter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compute/core/geometry.h"
#include "compute/core/quantile.h"
#include "compute/stereo/finisher.h"
#include "compute/stereo/sphere_sweep.h"
#include "compute/stitch/stitcher.h"

namespace seamline {
namespace {

constexpr Size kLargestUsualMap{2048, 1024};
constexpr Size kLearningMap{512, 256};
constexpr int kSampledRows = 64;

std::string cameras_of(std::span<const CameraPair> pairs) {
  constexpr std::size_t kMostNamed = 4;
  std::vector<std::string> names;
  for (const CameraPair& pair : pairs.first(std::min(pairs.size(), kMostNamed)))
    names.push_back(
        fmt::format("{} and {}", std::min(pair.first, pair.second), std::max(pair.first, pair.second)));
  return fmt::format("cameras {}{}", fmt::join(names, ", "), pairs.size() > kMostNamed ? ", and others" : "");
}

std::vector<DepthHint> hints_for(const SphereDistances& found, double valid_fraction) {
  if (!found.unlike.empty()) {
    return {{DepthTrouble::no_match,
             fmt::format("{} do not match where they overlap, and give no depth; check that the rig is "
                         "calibrated and in sync, and that its files are in order",
                         cameras_of(found.unlike))}};
  }
  if (!found.blank.empty()) {
    return {{DepthTrouble::blank,
             fmt::format("{} share no detail to match, and give no depth", cameras_of(found.blank))}};
  }
  if (valid_fraction > 0) return {};
  return {
      {DepthTrouble::no_match,
       "nothing matches where the cameras overlap; check that the rig is calibrated and in sync, and that "
       "the scene has detail"}};
}

}  // namespace

class RigMeter::Work {
 public:
  explicit Work(const std::shared_ptr<Device>& device)
      : sweep_(device), finisher_(device), pictures_(device), stitcher_(device) {}

  void forget() { scale_.reset(); }

  void learn(const Project& project, Rational time, std::span<const Image> frames) {
    widen_scale(sweep_.measure(project, {.size = kLearningMap}, time, frames));
  }

  DepthMap measure(const Project& project, Size size, Rational time, std::span<const Image> frames,
                   bool pictures) {
    const Output output{.size = size, .sampling = project.output.sampling};
    const SphereDistances found = sweep_.measure(project, output, time, frames);
    if (!scale_) widen_scale(found);
    DepthMap map{.distance = found.distances,
                 .confidence = found.confidence,
                 .view = rig_map_view(size),
                 .unit = found.in_metres ? DepthUnit::metres : DepthUnit::relative};
    map.nearest = found.nearest;
    if (scale_) map.distance_scale = *scale_;
    if (pictures) {
      map.left = pictures_.acquire({size, PixelFormat::rgba});
      stitcher_.forget();
      stitcher_.stitch(project, output, time, frames, map.left);
    }
    map.valid_fraction = finisher_.valid_fraction(stitcher_.queue(), map.distance);
    map.hints = hints_for(found, map.valid_fraction);
    return map;
  }

 private:
  void widen_scale(const SphereDistances& found) {
    const Size size = found.distances.size();
    const int step = pieces_in(size.height, kSampledRows);
    const int rows = size.height / step;
    std::vector<float> values(std::size_t{1} * rows * size.width);
    const ImageView& view = found.distances.view();
    const int row_bytes = view.format.row_bytes(0);
    stitcher_.queue().copy_rows(view.row(0, step / 2), view.planes[0].stride * step, values.data(), row_bytes,
                                row_bytes, rows);
    stitcher_.queue().wait();
    std::erase(values, kernels::kNoDistance);
    if (values.empty()) return;
    DepthScale scale{DepthQuantity::distance, 1.05F * quantile(values, 0.98), 0.95F * quantile(values, 0.02)};
    if (scale_)
      scale = {scale.quantity, std::max(scale.farthest, scale_->farthest),
               std::min(scale.nearest, scale_->nearest)};
    scale_ = scale;
  }

  SphereSweep sweep_;
  Finisher finisher_;
  ImagePool pictures_;
  std::optional<DepthScale> scale_;
  Stitcher stitcher_;  ///< Last, so that its work ends before the memory above goes.
};

RigMeter::RigMeter(std::shared_ptr<Device> device) : work_(std::make_unique<Work>(std::move(device))) {}

RigMeter::~RigMeter() = default;

DepthMap RigMeter::measure(const Project& project, Size size, Rational time, std::span<const Image> frames,
                           bool pictures) {
  return work_->measure(project, size, time, frames, pictures);
}

void RigMeter::learn(const Project& project, Rational time, std::span<const Image> frames) {
  work_->learn(project, time, frames);
}

void RigMeter::forget() {
  work_->forget();
}

kernels::DepthView rig_map_view(Size size) {
  const auto view = view_geometry<float>({}, {.size = size}, 0);
  return {.shape = kernels::DepthShape::sphere,
          .centre = {static_cast<float>(size.width - 1) / 2, static_cast<float>(size.height - 1) / 2},
          .focal = {1 / view.scale.x, 1 / view.scale.y}};
}

Size rig_map_size(const Project& project) {
  const Size size = detail_size(project, {});
  return size.width < kLargestUsualMap.width ? size : kLargestUsualMap;
}

}  // namespace seamline
