// FFmpeg's converter, as a second opinion and as the benchmark's peer.
#pragma once

#include <functional>

#include "compute/core/image.h"

namespace seamline::test {

/// True if libswscale reads and writes a format of this name.
bool swscale_knows(PixelFormat format);

enum class SwscaleMode {
  standard,  ///< As the ffmpeg command sets it up.
  accurate,  ///< With careful rounding, and chroma interpolated at its true place.
};

/// Returns a function that converts one picture in the host's memory to another.
std::function<void(const ImageView&, const ImageView&)> swscale(const ImageFormat& from,
                                                                const ImageFormat& to, SwscaleMode mode,
                                                                int threads = 1);

}  // namespace seamline::test
