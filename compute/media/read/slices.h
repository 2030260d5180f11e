// A look inside packets of H.264 and HEVC. For other packets the answers are
// false. Private to compute/media.
#pragma once

#include "compute/media/ffmpeg.h"

namespace seamline::media {

/// Whether a slice has a stretch of zeros in it, as a failed card or copy leaves. The standards forbid that,
/// but neither NVDEC nor FFmpeg's HEVC decoder objects.
[[nodiscard]] bool has_blank_stretch(const AVPacket& packet, const AVCodecContext& codec);

/// Whether it is an IDR picture of H.264, at which a decoder forgets all that came before.
[[nodiscard]] bool is_h264_idr(const AVPacket& packet, const AVCodecContext& codec);

}  // namespace seamline::media
