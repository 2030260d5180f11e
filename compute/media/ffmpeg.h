// FFmpeg's objects as C++ values. Private to compute/media.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
}

#include <memory>
#include <string>

#include "compute/core/rational.h"

namespace seamline::media {

struct Release {
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(AVCodecContext* codec) const;
  void operator()(AVIOContext* file) const { avio_closep(&file); }
  /// For contexts that do not own their AVIOContext.
  void operator()(AVFormatContext* format) const;
  void operator()(SwrContext* resampler) const { swr_free(&resampler); }
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

/// Takes what an FFmpeg allocator returned.
template <class T>
Owned<T> own(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return Owned<T>(object);
}

/// FFmpeg's words for a negative status.
[[nodiscard]] std::string status_text(int status);

/// The turn in a display matrix, from 0 to 360.
[[nodiscard]] double clockwise_degrees_of(const std::uint8_t* display_matrix);

[[nodiscard]] inline Rational to_rational(AVRational value) {
  return {value.num, value.den};
}

/// Null if the stream has none of that type.
[[nodiscard]] const std::uint8_t* side_data(const AVStream& stream, AVPacketSideDataType type);

}  // namespace seamline::media
