#include "compute/stitch/spreader.h"

#include <algorithm>
#include <bit>
#include <glm/trigonometric.hpp>
#include <thread>

#include "compute/device/launch.h"
#include "compute/stitch/sampled_source.h"

namespace seamline {
namespace {

using kernels::Band;
using Place = kernels::Vec2<float>;

constexpr float kMostCells = 512;
/// Around a camera's region, so that filtering never reaches its neighbour's.
constexpr float kMarginCells = 3;

/// The box that holds all that a camera gives.
kernels::Box bounds_of(const kernels::Region& region, Size picture) {
  kernels::Box box{{std::max(region.low.x, -0.5F), std::max(region.low.y, -0.5F)},
                   {std::min(region.high.x, static_cast<float>(picture.width)),
                    std::min(region.high.y, static_cast<float>(picture.height))}};
  if (region.radii.x > 0) {
    box.low = {std::max(box.low.x, region.centre.x - region.radii.x),
               std::max(box.low.y, region.centre.y - region.radii.y)};
    box.high = {std::min(box.high.x, region.centre.x + region.radii.x),
                std::min(box.high.y, region.centre.y + region.radii.y)};
  }
  return box;
}

}  // namespace

void Spreader::spread(Queue& queue, const SeamProbes& probes, kernels::Aim aim, float limit,
                      float narrowing) {
  static const unsigned cores = std::max(std::thread::hardware_concurrency(), 1U);
  const auto groups = static_cast<int>(
      queue.backend() == Backend::cuda ? 1 : std::min(std::bit_floor(cores), std::bit_ceil(0U + cameras_)));
  for (int level = static_cast<int>(bands_.size()) - 2; level >= 0; --level, limit *= narrowing) {
    const Band& band = bands_[level];
    const Band& coarser = bands_[level + 1];
    launch(queue, kernels::GatherBand{probes.list(), grids_.data(), band, coarser, aim, limit, groups},
           {groups * kernels::kProbesAcross, probes.extent().height});
    // A fifth of what a cell gets from a seam that runs past it.
    const float half_weight =
        0.05F * probes.band_radians() * finest_cell_radians_ / band.shrink * kernels::kBandUnit;
    launch(queue,
           kernels::SpreadBand{.band = band,
                               .coarser = coarser,
                               .half_weight = half_weight,
                               .maps = level == 0 ? maps_ : kernels::OffsetMaps{}},
           {band.width, band.height * cameras_});
  }
}

void Spreader::lay_out(Queue& queue, const Planner& planner, double width_degrees, double detail_degrees) {
  // The coarsest band reaches about two cells each way.
  const double coarsest_degrees = width_degrees / 4;
  const int levels = 1 + std::max(0, static_cast<int>(std::log2(coarsest_degrees / detail_degrees)));
  finest_cell_radians_ = static_cast<float>(glm::radians(std::ldexp(coarsest_degrees, 1 - levels)));

  std::vector<kernels::MapGrid> grids;
  Size size;
  for (const kernels::PlannedCamera& camera : planner.cameras()) {
    const kernels::Box box = bounds_of(camera.region, {camera.width, camera.height});
    const Place span{std::max(box.high.x - box.low.x, 1.0F), std::max(box.high.y - box.low.y, 1.0F)};
    const float cells_per_pixel = std::min(camera.region.radians_per_pixel / finest_cell_radians_,
                                           (kMostCells - 2 * kMarginCells) / std::max(span.x, span.y));
    grids.push_back({box.low - Place{kMarginCells, kMarginCells} * (1 / cells_per_pixel), cells_per_pixel});
    // In steps, so that dragging a lens's field of view seldom reallocates.
    const auto cells = [&](float pixels) {
      return static_cast<int>(pixels * cells_per_pixel + 2 * kMarginCells) / 8 * 8 + 8;
    };
    size = {std::max(size.width, cells(span.x)), std::max(size.height, cells(span.y))};
  }
  cameras_ = static_cast<int>(grids.size());
  make_bands(queue, size, levels);
  make_maps(queue, size, grids);
}

void Spreader::make_bands(Queue& queue, Size size, int levels) {
  bands_.clear();
  std::size_t count = 0;
  for (int level = 0; level <= levels; ++level) {
    const Band& band = bands_.emplace_back(
        Band{((size.width - 1) >> level) + 1, ((size.height - 1) >> level) + 1, std::ldexp(1.0F, -level)});
    count += static_cast<std::size_t>(band.width) * band.height * cameras_;
  }
  cells_.reserve(*device_, count - static_cast<std::size_t>(size.width) * size.height * cameras_);
  sums_.reserve(*device_, count);
  queue.zero(sums_.data(), count * sizeof(kernels::BandSums));
  // Coarsest first, since the finest band goes straight into the planes.
  std::size_t first = 0;
  for (int level = levels - 1; level >= 0; --level) {
    Band& band = bands_[level];
    band.cells = cells_.data() + first;
    band.sums = sums_.data() + first;
    first += static_cast<std::size_t>(band.width) * band.height * cameras_;
  }
}

void Spreader::make_maps(Queue& queue, Size size, std::span<const kernels::MapGrid> grids) {
  const ImageFormat format{{size.width, size.height * cameras_}, PixelFormat::yuv444p16};
  if (!codes_ || codes_.format() != format) {
    queue.wait();
    codes_ = Image::allocate(device_, format);
  }
  grids_.assign(*device_, queue, grids);
  const ImageView& view = codes_.view();
  maps_ = {.grids = grids_.data(),
           .width = size.width,
           .height = size.height,
           .stride = static_cast<int>(view.planes[0].stride / 2)};
  for (int c = 0; c < 3; ++c) maps_.planes[c] = reinterpret_cast<std::uint16_t*>(view.planes.at(c).data);

  std::vector<kernels::Planes> planes;
  for (int camera = 0; camera < cameras_; ++camera) {
    for (int set = 0; set < 2; ++set) {
      kernels::Planes& own = planes.emplace_back(planes_of(codes_, set));
      own.scale = {grids[camera].cells_per_pixel, grids[camera].cells_per_pixel};
      own.offset = grids[camera].place({}) + Place{0, static_cast<float>(camera * size.height)};
    }
  }
  planes_.assign(*device_, queue, planes);
}

}  // namespace seamline
