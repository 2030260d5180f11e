// Private to compute/media.
#pragma once

#include <functional>

#include "compute/media/ffmpeg.h"
#include "compute/media/output_format.h"

namespace seamline::media {

/// An open encoder, and the format of the images that it takes.
struct Encoder {
  Owned<AVCodecContext> codec;
  ImageFormat format;
};

/// The best encoder that accepts the format: NVENC if `try_gpu`, else software. `codec` is null if none does.
[[nodiscard]] Encoder open_video_encoder(Codec codec, const ImageFormat& format, const WriterOptions& options,
                                         bool try_gpu);
/// Which that is for an ordinary picture; empty if there is none. Only NVENC has to be opened to find out.
[[nodiscard]] std::string video_encoder_name(Codec codec, bool try_gpu);
[[nodiscard]] Encoder open_still_encoder(StillType type, const ImageFormat& format,
                                         const WriterOptions& options);

/// Sends a frame, or null to finish, and passes on the packets that are ready. Throws Error naming `path`.
void encode(AVCodecContext& codec, const AVFrame* frame, const std::filesystem::path& path,
            const std::function<void(AVPacket&)>& use);

[[nodiscard]] AVCodecID codec_id(Codec codec);

}  // namespace seamline::media
