#include "compute/project/mask_budget.h"

#include "compute/core/error.h"

namespace seamline {
namespace {

constexpr std::string_view kCure = "use fewer seam keys or smaller masks";

}  // namespace

void MaskBudget::add_pixels(Size size) {
  pixels_ += std::int64_t{size.width} * size.height;
  if (pixels_ > kMostGigapixels * 1'000'000'000)
    throw Error("its masks have over {} gigapixels in all, the limit; {}", kMostGigapixels, kCure);
}

void MaskBudget::add_memory(const Raster& raster) {
  bytes_ += raster.stored_bytes();
  if (bytes_ > kMostGibibytes << 30)
    throw Error("its masks need over {} GiB of memory, the limit; {}", kMostGibibytes, kCure);
}

void MaskBudget::add(const Raster& raster) {
  add_pixels(raster.size());
  add_memory(raster);
}

void MaskBudget::add(const Camera& camera) {
  for (const BitmapMask& bitmap : camera.bitmaps) add(bitmap.raster);
}

void MaskBudget::add(const Project& project) {
  for (const Camera& camera : project.cameras) add(camera);
  for (const SeamKey& key : project.seams.keys) {
    for (const Raster& mask : key.masks) add(mask);
  }
}

}  // namespace seamline
