// Private to compute/media.
#pragma once

#include <string>

#include "compute/device/device.h"
#include "compute/media/ffmpeg.h"

namespace seamline::media {

/// FFmpeg's decoder that hands `codec` to NVDEC, or null.
[[nodiscard]] const AVCodec* find_nvdec(AVCodecID codec);

/// Makes NVDEC or NVENC, which is yet to be opened, work in the kernels' CUDA context; one of its own would
/// be slow to start, and large. A decoder delivers its frames on `stream`. False if that is not possible.
[[nodiscard]] bool attach_gpu(AVCodecContext& codec, void* stream = nullptr);

}  // namespace seamline::media
