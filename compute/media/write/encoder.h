// Private to compute/media.
#pragma once

#include <functional>

#include "compute/media/ffmpeg.h"
#include "compute/media/write/output_format.h"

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
/// H.264 or HEVC that gives each picture's packet at once, at a bit rate that a network can count on. Null if
/// no encoder accepts the format.
[[nodiscard]] Owned<AVCodecContext> open_live_encoder(Codec codec, const ImageFormat& format, Rational rate,
                                                      int kilobits_per_second, bool try_gpu);
[[nodiscard]] Encoder open_still_encoder(StillType type, const ImageFormat& format,
                                         const WriterOptions& options);

/// Sends a frame, or null to finish, and passes on the packets that are ready. Throws Error naming `path`.
void encode(AVCodecContext& codec, const AVFrame* frame, const std::filesystem::path& path,
            const std::function<void(AVPacket&)>& use);

[[nodiscard]] AVCodecID codec_id(Codec codec);
/// For MP4 and QuickTime: Apple's players take HEVC only under one of its two names.
void name_hevc_for_apple(AVStream& stream);
/// Throws the Error for FFmpeg's negative status from writing a file.
[[noreturn]] void throw_write_status(const std::filesystem::path& path, int status);

}  // namespace seamline::media
