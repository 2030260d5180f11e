// Private to compute/media.
#pragma once

#include <string>

#include "compute/device/device.h"
#include "compute/media/ffmpeg.h"

namespace seamline::media {

/// FFmpeg's decoder that hands `codec` to NVDEC, or null.
[[nodiscard]] const AVCodec* find_nvdec(AVCodecID codec);

/// Makes a decoder that is yet to be opened work in the CUDA context of `queue`, and deliver its frames on
/// that queue. False if that is not possible.
[[nodiscard]] bool attach_nvdec(AVCodecContext& decoder, const Queue& queue);

}  // namespace seamline::media
