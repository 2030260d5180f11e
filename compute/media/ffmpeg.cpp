#include "compute/media/ffmpeg.h"

extern "C" {
#include <libavutil/display.h>
}

#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "compute/media/ffmpeg_log.h"
#include "compute/media/read/complaints.h"

namespace seamline::media {
namespace {

// Before main(), since setenv() is safe only while there is one thread. SVT-AV1 has a log of its own.
[[gnu::constructor]] void silence_logs() {
  take_ffmpeg_log();
  setenv("SVT_LOG", "0", 0);
}

void send_blank_frame(AVCodecContext& encoder) {
  const Owned<AVFrame> frame(av_frame_alloc());
  if (!frame) return;
  frame->format = encoder.pix_fmt;
  frame->width = encoder.width;
  frame->height = encoder.height;
  frame->pts = INT32_MAX;
  if (av_frame_get_buffer(frame.get(), 0) < 0) return;
  std::memset(frame->buf[0]->data, 0, frame->buf[0]->size);
  avcodec_send_frame(&encoder, frame.get());
}

}  // namespace

void take_ffmpeg_log() {
  av_log_set_callback(&hear_complaints);
}

void Release::operator()(AVCodecContext* codec) const {
  // SVT-AV1 1.4 never finishes closing if it has had no picture.
  if (avcodec_is_open(codec) != 0 && codec->codec->name == std::string_view("libsvtav1"))
    send_blank_frame(*codec);
  avcodec_free_context(&codec);
}

void Release::operator()(AVFormatContext* format) const {
  if (format->iformat != nullptr) {
    avformat_close_input(&format);
  } else {
    avformat_free_context(format);
  }
}

double clockwise_degrees_of(const std::uint8_t* display_matrix) {
  const double anticlockwise = av_display_rotation_get(reinterpret_cast<const std::int32_t*>(display_matrix));
  return std::isfinite(anticlockwise) ? std::fmod(360 - std::round(anticlockwise), 360) : 0;
}

std::string status_text(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

const std::uint8_t* side_data(const AVStream& stream, AVPacketSideDataType type) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVPacketSideData* side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, type);
  return side == nullptr ? nullptr : side->data;
#else
  return av_stream_get_side_data(&stream, type, nullptr);
#endif
}

}  // namespace seamline::media
