#include "compute/media/write/sound_encoder.h"

#include <algorithm>

namespace seamline::media {

SoundEncoder::SoundEncoder(SoundTrack track, AVCodecID codec, std::filesystem::path path)
    : track_(std::move(track)), path_(std::move(path)) {
  constexpr std::int64_t kBitsPerChannelSecond = 128'000;
  const AVCodec* encoder = avcodec_find_encoder(codec);
  codec_ = own(avcodec_alloc_context3(encoder));
  codec_->sample_rate = track_.sample_rate;
  codec_->time_base = {1, track_.sample_rate};
  codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  av_channel_layout_default(&codec_->ch_layout, track_.channels);
  if (codec == AV_CODEC_ID_AAC) {
    codec_->sample_fmt = AV_SAMPLE_FMT_FLTP;
    codec_->bit_rate = kBitsPerChannelSecond * track_.channels;
  } else {
    codec_->sample_fmt = AV_SAMPLE_FMT_S32;
    codec_->bits_per_raw_sample = 24;
  }

  SwrContext* converter = nullptr;
  int status = avcodec_open2(codec_.get(), encoder, nullptr);
  if (status >= 0) {
    status = swr_alloc_set_opts2(&converter, &codec_->ch_layout, codec_->sample_fmt, track_.sample_rate,
                                 &codec_->ch_layout, AV_SAMPLE_FMT_FLT, track_.sample_rate, 0, nullptr);
    converter_.reset(converter);
  }
  if (status < 0 || swr_init(converter) < 0) {
    throw write_error(path_,
                      fmt::format("{} cannot hold {} channels of sound at {} Hz; write ProRes in a .mov "
                                  "file, or leave the sound out",
                                  avcodec_get_name(codec), track_.channels, track_.sample_rate));
  }
  if (!track_.seek) return;
  start_ = (track_.start_seconds * track_.sample_rate).round();
  if (codec == AV_CODEC_ID_AAC) {
    // Enough for two encoders to come to the same windows, which must match where they overlap.
    constexpr int kMarginBlocks = 8;
    margin_ = std::int64_t{kMarginBlocks} * codec_->frame_size;
    done_ = -std::min(start_, margin_ + start_ % codec_->frame_size);
  }
  track_.seek(start_ + done_);
}

void SoundEncoder::encode_until(Rational time_seconds, bool last, const std::function<void(AVPacket&)>& use) {
  constexpr int kPcmBlock = 1024;
  const int block = codec_->frame_size > 0 ? codec_->frame_size : kPcmBlock;
  const std::int64_t length = ((track_.start_seconds + time_seconds) * track_.sample_rate).round() - start_;
  const std::int64_t end = length + (last ? margin_ : 0);
  const std::function<void(AVPacket&)> keep = [&](AVPacket& packet) {
    if (margin_ > 0) {
      // A decoder needs one block before the first that is heard.
      if (packet.pts + block <= -block || packet.pts >= length) return;
      packet.duration = std::min<std::int64_t>(block, length - packet.pts);
    }
    use(packet);
  };
  while (end - done_ >= (last ? 1 : block)) {
    const auto frame = own(av_frame_alloc());
    frame->nb_samples = static_cast<int>(std::min<std::int64_t>(block, end - done_));
    frame->format = codec_->sample_fmt;
    frame->pts = done_;
    if (av_channel_layout_copy(&frame->ch_layout, &codec_->ch_layout) < 0 ||
        av_frame_get_buffer(frame.get(), 0) < 0) {
      throw std::bad_alloc();
    }
    samples_.resize(static_cast<std::size_t>(frame->nb_samples) * track_.channels);
    track_.read(samples_);
    const auto* from = reinterpret_cast<const std::uint8_t*>(samples_.data());
    swr_convert(converter_.get(), frame->extended_data, frame->nb_samples, &from, frame->nb_samples);
    encode(*codec_, frame.get(), path_, keep);
    done_ += frame->nb_samples;
  }
  if (last) encode(*codec_, nullptr, path_, keep);
}

}  // namespace seamline::media
