#include "tests/bench/ffmpeg_peer.h"

#include <future>

#include "compute/media/ffmpeg.h"
#include "tests/bench/bench.h"

namespace seamline::bench {
namespace {

namespace fs = std::filesystem;
using media::own;
using media::Owned;

void check(int status) {
  if (status < 0) require(false, "FFmpeg failed: " + media::status_text(status));
}

/// The file has one track.
Owned<AVFormatContext> open_video(const fs::path& file) {
  AVFormatContext* format = nullptr;
  check(avformat_open_input(&format, file.c_str(), nullptr, nullptr));
  return own(format);
}

int count_nvdec_frames(const fs::path& file, AVBufferRef* gpu) {
  const auto input = open_video(file);
  const AVCodecParameters* track = input->streams[0]->codecpar;
  const auto codec = own(avcodec_alloc_context3(avcodec_find_decoder(track->codec_id)));
  check(avcodec_parameters_to_context(codec.get(), track));
  codec->hw_device_ctx = av_buffer_ref(gpu);
  codec->thread_count = 1;
  check(avcodec_open2(codec.get(), nullptr, nullptr));

  const auto packet = own(av_packet_alloc());
  const auto frame = own(av_frame_alloc());
  int frames = 0;
  for (bool more = true; more;) {
    more = av_read_frame(input.get(), packet.get()) >= 0;
    check(avcodec_send_packet(codec.get(), more ? packet.get() : nullptr));
    av_packet_unref(packet.get());
    while (avcodec_receive_frame(codec.get(), frame.get()) >= 0) {
      if (frame->format == AV_PIX_FMT_CUDA) ++frames;
      av_frame_unref(frame.get());
    }
  }
  return frames;
}

}  // namespace

void repeat_video(const fs::path& from, const fs::path& to, int times) {
  const auto input = open_video(from);
  const AVStream& source = *input->streams[0];
  std::vector<Owned<AVPacket>> packets;
  while (av_read_frame(input.get(), packets.emplace_back(own(av_packet_alloc())).get()) >= 0) {
  }
  packets.pop_back();

  AVFormatContext* format = nullptr;
  check(avformat_alloc_output_context2(&format, nullptr, nullptr, to.c_str()));
  const auto output = own(format);
  AVStream* copy = avformat_new_stream(format, nullptr);
  check(avcodec_parameters_copy(copy->codecpar, source.codecpar));
  copy->time_base = source.time_base;
  check(avio_open(&format->pb, to.c_str(), AVIO_FLAG_WRITE));
  const auto file = own(format->pb);
  check(avformat_write_header(format, nullptr));
  for (int i = 0; i < times; ++i) {
    for (const Owned<AVPacket>& original : packets) {
      const auto packet = own(av_packet_clone(original.get()));
      packet->pts += i * source.duration;
      packet->dts += i * source.duration;
      av_packet_rescale_ts(packet.get(), source.time_base, copy->time_base);
      check(av_write_frame(format, packet.get()));
    }
  }
  check(av_write_trailer(format));
}

double decode_on_nvdec_ms(std::span<const fs::path> files, int frames) {
  AVBufferRef* created = nullptr;
  check(av_hwdevice_ctx_create(&created, AV_HWDEVICE_TYPE_CUDA, nullptr, nullptr, 0));
  const std::shared_ptr<AVBufferRef> gpu(created, [](AVBufferRef* context) { av_buffer_unref(&context); });
  return time_ms([&] {
    std::vector<std::future<int>> counts;
    for (const fs::path& file : files) {
      counts.push_back(std::async(std::launch::async, count_nvdec_frames, file, gpu.get()));
    }
    for (std::future<int>& count : counts) require(count.get() == frames, "the peer lost frames");
  });
}

}  // namespace seamline::bench
