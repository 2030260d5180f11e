// Private to compute/media.
#pragma once

#include "compute/media/ffmpeg.h"

namespace seamline::media {

/// The parameters that a keyframe brings, if they give the pictures another size or a header that `known`
/// lacks; otherwise null. A stream that is joined midway, or whose sender is replaced, says them nowhere
/// else.
[[nodiscard]] std::shared_ptr<AVCodecParameters> changed_parameters(const AVCodecParameters& known,
                                                                    const AVPacket& keyframe);

[[nodiscard]] bool is_keyframe(const AVCodecParameters& parameters, const AVPacket& packet);

}  // namespace seamline::media
