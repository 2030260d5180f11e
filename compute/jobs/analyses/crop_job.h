// Crops a partial panorama to what its cameras cover. docs/reframing.md describes it.
#pragma once

#include <memory>

#include "compute/core/progress.h"
#include "compute/core/project.h"
#include "compute/device/device.h"

namespace seamline {

struct CropOptions {
  std::optional<double> degrees;  ///< Across. When absent, whatever gives the largest picture.
  std::optional<Size> size;  ///< Which fixes the shape too. When absent, the pixels stay as fine as they are.
};

/// The project's output, turned, narrowed and raised to the largest rectangle that has no hole, however the
/// horizon and the stabilisation move. It reads no footage. Throws Cancelled, or Error if the projection is
/// neither equirectangular nor cylindrical, the view has keys, or the cameras cover too little. Any thread.
[[nodiscard]] Output cropped_to_coverage(const std::shared_ptr<Device>& device, const Project& project,
                                         const CropOptions& options = {}, const Progress& progress = {});

}  // namespace seamline
