// An overlay's file and mask, made ready to be sampled.
#pragma once

#include <filesystem>
#include <vector>

#include "compute/core/image.h"
#include "kernels/compose/reading.h"

namespace seamline {

inline constexpr std::int64_t kMaxOverlayPixels = std::int64_t{8192} * 8192;

struct OverlayPicture {
  Size size;                           ///< Once it is turned upright, as a viewer shows it.
  std::vector<kernels::Texel> texels;  ///< As kernels::Pyramid has them.
};

/// In the transfer and primaries of `signal`. A mask, if not empty, is stretched over the picture. Throws
/// Error, naming the file, unless both are stills within the limit.
[[nodiscard]] OverlayPicture read_overlay_picture(const std::filesystem::path& file,
                                                  const std::filesystem::path& mask,
                                                  const ColourSpec& signal);

}  // namespace seamline
