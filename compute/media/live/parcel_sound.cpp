#include "compute/media/live/parcel_sound.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "compute/media/live/connections.h"

namespace seamline {

using namespace media;

struct ParcelSound::State {
  void open(const std::shared_ptr<const AVCodecParameters>& wanted) {
    parameters = wanted;
    const AVCodec* decoder = avcodec_find_decoder(wanted->codec_id);
    codec = own(avcodec_alloc_context3(decoder));
    codec->pkt_timebase = kMicroseconds;
    if (avcodec_parameters_to_context(codec.get(), wanted.get()) < 0 ||
        avcodec_open2(codec.get(), decoder, nullptr) < 0)
      codec.reset();
  }

  void start_resampler(AVFrame& frame) {
    AVChannelLayout from{}, to{};
    av_channel_layout_default(&from, frame.ch_layout.nb_channels);
    av_channel_layout_default(&to, channels);
    SwrContext* made = nullptr;
    const int status =
        swr_alloc_set_opts2(&made, &to, AV_SAMPLE_FMT_FLT, rate,
                            frame.ch_layout.order == AV_CHANNEL_ORDER_NATIVE ? &frame.ch_layout : &from,
                            static_cast<AVSampleFormat>(frame.format), frame.sample_rate, 0, nullptr);
    resampler.reset(made);
    // Even between equal rates, since the camera's clock is not ours.
    if (status < 0 || av_opt_set_int(made, "flags", SWR_FLAG_RESAMPLE, 0) < 0 || swr_init(made) < 0)
      resampler.reset();
  }

  void resample(AVFrame& frame, double stretch) {
    const std::array kind{frame.sample_rate, frame.format, frame.ch_layout.nb_channels};
    if (std::exchange(input, kind) != kind) start_resampler(frame);
    if (!resampler) return;
    const int span = 10 * rate;
    swr_set_compensation(resampler.get(), static_cast<int>(std::lround((stretch - 1) * span)), span);
    const int room = std::max(swr_get_out_samples(resampler.get(), frame.nb_samples), 1);
    const std::size_t start = samples.size();
    samples.resize(start + static_cast<std::size_t>(room) * channels);
    auto* to = reinterpret_cast<std::uint8_t*>(&samples[start]);
    const int made = swr_convert(resampler.get(), &to, room,
                                 const_cast<const std::uint8_t**>(frame.extended_data), frame.nb_samples);
    samples.resize(start + static_cast<std::size_t>(std::max(made, 0)) * channels);
  }

  int rate, channels;
  std::shared_ptr<const AVCodecParameters> parameters;
  Owned<AVCodecContext> codec;
  Owned<SwrContext> resampler;
  std::array<int, 3> input{};
  std::vector<float> samples;
};

ParcelSound::ParcelSound(int sample_rate, int channels) : state_(new State{sample_rate, channels}) {}

ParcelSound::~ParcelSound() = default;

std::span<const float> ParcelSound::decode(const Parcel& parcel, double stretch) {
  State& state = *state_;
  state.samples.clear();
  if (parcel.tracks->sound != state.parameters) state.open(parcel.tracks->sound);
  if (!state.codec || avcodec_send_packet(state.codec.get(), timed_packet(parcel).get()) < 0) return {};
  const auto frame = own(av_frame_alloc());
  while (avcodec_receive_frame(state.codec.get(), frame.get()) >= 0) state.resample(*frame, stretch);
  // Garbage can decode to anything, and an encoder refuses what is not a number.
  for (float& sample : state.samples) sample = std::isfinite(sample) ? std::clamp(sample, -1.0F, 1.0F) : 0;
  return state.samples;
}

}  // namespace seamline
