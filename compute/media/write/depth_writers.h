// The files that only depth is written to. Each is a still, or a sequence if its name has a number field.
#pragma once

#include "compute/media/write/writer.h"
#include "kernels/depth/view.h"

namespace seamline {

enum class DepthFile {
  floats,   ///< .pfm, .exr
  whole,    ///< .png, .tif
  picture,  ///< .jpg
  video,    ///< Y4M too.
  bare,     ///< .raw, .yuv, "-"
  points,   ///< .ply
};

struct DepthOutput {
  DepthFile file{};
  OutputKind kind{};
};

/// From the name alone. Throws Error, listing the types, if it is none of them.
[[nodiscard]] DepthOutput depth_output(const std::filesystem::path& path);

/// As Writer::open(), and for .pfm too.
[[nodiscard]] std::unique_ptr<Writer> open_depth_writer(const std::shared_ptr<Device>& device,
                                                        const WriterOptions& options);

/// Writes a coloured point for each valid distance. It takes pictures of twice the options' height: float
/// distances above RGBA. `unit` goes into a comment.
[[nodiscard]] std::unique_ptr<Writer> open_ply_writer(const std::shared_ptr<Device>& device,
                                                      const WriterOptions& options,
                                                      const kernels::DepthView& view, std::string unit);

}  // namespace seamline
