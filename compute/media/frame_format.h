// Between FFmpeg's frames and our images. Private to compute/media.
#pragma once

#include <optional>

#include "compute/device/image.h"
#include "compute/media/ffmpeg.h"

struct SwsContext;

namespace seamline::media {

/// AV_PIX_FMT_NONE if FFmpeg lacks the format.
[[nodiscard]] AVPixelFormat to_ffmpeg(PixelFormat format);

/// The format of the image that a frame becomes: the frame's own if our table has it, else the nearest
/// that loses no depth. Missing tags are guessed.
[[nodiscard]] ImageFormat format_of(const AVFrame& frame);
/// What is assumed of a picture with no tags.
[[nodiscard]] ColourSpec untagged_colour(PixelFormat format);

/// Some decoders forget the container's tags when the stream has none.
void inherit_tags(AVFrame& frame, const AVCodecParameters& container);
[[nodiscard]] inline bool is_hd(Size size) {
  return size.width >= 1280 || size.height > 576;
}

[[nodiscard]] ImageView view_of(const AVFrame& frame, const ImageFormat& format);
/// A finished copy of NVDEC's frame, which is one of the decoder's few surfaces and must go back at once.
[[nodiscard]] Image copy_surface(const AVFrame& frame, ImagePool& pool, Queue& queue);

/// A tagged, read-only frame that shares a host image's pixels and keeps them alive.
[[nodiscard]] Owned<AVFrame> lend_frame(const Image& image);
void set_colour_tags(AVCodecContext& codec, const ImageFormat& format);

/// Moves samples between layouts and sizes through libswscale, leaving their matrix and range alone.
class Repacker {
 public:
  [[nodiscard]] Owned<AVFrame> repack(const AVFrame& frame, AVPixelFormat to, Size size);
  /// A software frame as an image of format_of(frame), without a copy if our table has its format and it is
  /// of that size.
  [[nodiscard]] Image borrow(Owned<AVFrame> frame, Size size);

 private:
  std::shared_ptr<SwsContext> scaler_;
  std::array<int, 6> scaler_key_{};
};

}  // namespace seamline::media
