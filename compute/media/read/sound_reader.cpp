#include "compute/media/read/sound_reader.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "compute/media/numbered_files.h"
#include "compute/media/read/track_timing.h"

namespace seamline {
namespace {

using namespace media;

/// One file's sound, resampled, with every sample at the place that its timestamp gives it.
class SoundFile {
 public:
  /// `speed` plays the sound faster, as an overridden frame rate does the pictures.
  SoundFile(const std::filesystem::path& path, Rational origin_seconds, Rational speed, int rate,
            int channels)
      : file_(path), origin_seconds_(origin_seconds), speed_(speed), rate_(rate), channels_(channels) {
    const AVStream* stream = file_.sound_track();
    ended_ = stream == nullptr;
    if (stream == nullptr) return;
    file_.select(*stream);
    tick_seconds_ = to_rational(stream->time_base);
    const AVCodec* codec = avcodec_find_decoder(stream->codecpar->codec_id);
    codec_ = own(avcodec_alloc_context3(codec));
    codec_->pkt_timebase = stream->time_base;
    int status = avcodec_parameters_to_context(codec_.get(), stream->codecpar);
    if (status >= 0) status = avcodec_open2(codec_.get(), codec, nullptr);
    if (status < 0) throw read_error(path, "its sound cannot be decoded: " + status_text(status));
  }

  /// Adds the samples from `position` on to `samples`, which hold silence.
  void read(std::int64_t position, std::span<float> samples) {
    if (codec_ && (position < asked_end_ || position > std::max(asked_end_, buffer_end()) + rate_))
      seek(position);
    asked_end_ = position + std::ssize(samples) / channels_;
    while (true) {
      const std::int64_t from = std::max(position, buffer_start_);
      const std::int64_t to = std::min(asked_end_, buffer_end());
      if (from < to) {
        std::copy_n(&buffer_[(from - buffer_start_) * channels_], (to - from) * channels_,
                    &samples[(from - position) * channels_]);
      }
      if (ended_ || (!buffer_.empty() && buffer_end() >= asked_end_)) return;
      decode_next();
    }
  }

 private:
  [[nodiscard]] std::int64_t buffer_end() const { return buffer_start_ + std::ssize(buffer_) / channels_; }

  void seek(std::int64_t position) {
    // A codec needs a few packets to settle.
    const Rational preroll_seconds(1, 2);
    const Rational time = Rational(position, rate_) * speed_ + origin_seconds_ - preroll_seconds;
    if (time > origin_seconds_ && !first_end_ && !ended_) decode_next();
    if (time <= origin_seconds_ || !file_.seek((time / tick_seconds_).floor())) file_.rewind();
    avcodec_flush_buffers(codec_.get());
    resampler_.reset();
    buffer_.clear();
    next_input_.reset();
    ended_ = false;
  }

  void decode_next() {
    const auto frame = own(av_frame_alloc());
    while (avcodec_receive_frame(codec_.get(), frame.get()) < 0) {
      const auto packet = file_.next();
      // A damaged packet leaves a gap of silence.
      if (avcodec_send_packet(codec_.get(), packet.get()) < 0 && !packet) {
        if (resampler_) resample(nullptr);
        ended_ = true;
        return;
      }
    }
    if (frame->sample_rate <= 0) return;
    const Rational stamped =
        frame->pts == AV_NOPTS_VALUE ? next_input_.value_or(0) : tick_seconds_ * frame->pts - origin_seconds_;
    // Timestamps are rounded, so only a clear jump moves the sound.
    constexpr double kJumpSeconds = 0.02;
    const std::array input{frame->sample_rate, frame->format, frame->ch_layout.nb_channels};
    if (!next_input_ || input != input_ || std::abs((stamped - *next_input_).to_double()) > kJumpSeconds) {
      input_ = input;
      start_resampler(*frame);
      next_input_ = unrounded(stamped, *frame);
      buffer_.clear();
      // The resampler starts where the two rates' samples meet, so that a seek changes none of its output.
      const std::int64_t from_rate = (speed_ * frame->sample_rate).round();
      const std::int64_t period = from_rate / std::gcd(from_rate, rate_);
      const std::int64_t sample = (*next_input_ * frame->sample_rate).round();
      const std::int64_t start = Rational(sample, period).floor() * period;
      swr_inject_silence(resampler_.get(), static_cast<int>(sample - start));
      buffer_start_ = (Rational(start, frame->sample_rate) / speed_ * rate_).round();
    }
    next_input_ = *next_input_ + Rational(frame->nb_samples, frame->sample_rate);
    if (!first_end_) first_end_ = next_input_;
    resample(frame.get());
  }

  /// Matroska rounds times to milliseconds, but blocks of one length lie whole blocks from the first.
  [[nodiscard]] Rational unrounded(Rational stamped, const AVFrame& frame) const {
    if (!first_end_ || frame.nb_samples <= 0) return stamped;
    const Rational block(frame.nb_samples, frame.sample_rate);
    const Rational exact = *first_end_ + block * ((stamped - *first_end_) / block).round();
    return std::max(exact - stamped, stamped - exact) <= tick_seconds_ ? exact : stamped;
  }

  void start_resampler(AVFrame& frame) {
    AVChannelLayout layout{}, usual{};
    av_channel_layout_default(&layout, channels_);
    av_channel_layout_default(&usual, frame.ch_layout.nb_channels);
    // With as many channels out as in, each passes through as it is. FFmpeg cannot mix ambisonics as such.
    const bool placed = usual.nb_channels != channels_ && frame.ch_layout.order == AV_CHANNEL_ORDER_NATIVE;
    AVChannelLayout* from = placed ? &frame.ch_layout : &usual;
    SwrContext* resampler = nullptr;
    int status = swr_alloc_set_opts2(&resampler, &layout, AV_SAMPLE_FMT_FLT, rate_, from,
                                     static_cast<AVSampleFormat>(frame.format),
                                     static_cast<int>((speed_ * frame.sample_rate).round()), 0, nullptr);
    resampler_.reset(resampler);
    if (status >= 0) status = swr_init(resampler);
    if (status < 0) {
      throw read_error(file_.path(), fmt::format("its {} channels of sound cannot be mixed to {}",
                                                 frame.ch_layout.nb_channels, channels_));
    }
  }

  /// Replaces the buffer by what follows it. A null frame empties the resampler.
  void resample(const AVFrame* frame) {
    buffer_start_ = buffer_end();
    const int count = frame == nullptr ? 0 : frame->nb_samples;
    const int room = std::max(swr_get_out_samples(resampler_.get(), count), 1);
    buffer_.resize(static_cast<std::size_t>(room) * channels_);
    auto* to = reinterpret_cast<std::uint8_t*>(buffer_.data());
    const int made = swr_convert(
        resampler_.get(), &to, room,
        frame == nullptr ? nullptr : const_cast<const std::uint8_t**>(frame->extended_data), count);
    buffer_.resize(static_cast<std::size_t>(std::max(made, 0)) * channels_);
  }

  InputFile file_;
  Rational origin_seconds_, speed_, tick_seconds_;
  int rate_, channels_;
  Owned<AVCodecContext> codec_;
  Owned<SwrContext> resampler_;
  std::array<int, 3> input_{};
  std::optional<Rational> next_input_;  ///< When the next frame is due, on the file's clock.
  std::optional<Rational> first_end_;   ///< Of the file's first frame, likewise.
  std::vector<float> buffer_;
  std::int64_t buffer_start_ = 0;
  std::int64_t asked_end_ = INT64_MIN;
  bool ended_ = false;
};

struct Chapter {
  std::filesystem::path path;
  Rational origin_seconds;  ///< The file's timestamp at which the chapter's clock starts.
  std::int64_t first_sample = 0;
};

}  // namespace

struct SoundReader::State {
  int rate = 0;
  int channels = 0;
  Rational speed = 1;
  std::vector<Chapter> chapters;
  std::size_t open_chapter = 0;
  std::unique_ptr<SoundFile> file;
  std::int64_t position = 0;
};

std::optional<SoundInfo> probe_sound(const Source& source) {
  refuse_address(source);
  if (source.files.empty() || is_raw(source) || NumberPattern::parse_input(source.files.front())) {
    return std::nullopt;
  }
  return InputFile(source.files.front()).sound_info();
}

SoundReader::SoundReader(const Source& source, int sample_rate, int channels)
    : state_(std::make_unique<State>()) {
  const std::optional<SoundInfo> info = probe_sound(source);
  if (!info) throw read_error(source.files.at(0), "it has no sound");
  State& state = *state_;
  // The rates that every codec takes.
  const bool usual = info->sample_rate == 32000 || info->sample_rate == 44100 || info->sample_rate == 96000;
  state.rate = sample_rate > 0 ? sample_rate : usual ? info->sample_rate : 48000;
  state.channels = channels > 0 ? channels : info->channels;

  Rational start_seconds;
  for (const std::filesystem::path& path : source.files) {
    InputFile file(path);
    Chapter chapter{path, 0, (start_seconds * state.rate).round()};
    if (const auto tracks = file.video_tracks(); !tracks.empty()) {
      file.select(*tracks.at(std::min<std::size_t>(source.track, tracks.size() - 1)));
      const TrackTiming timing = TrackTiming::measure(file);
      if (state.chapters.empty()) state.speed = source.format.rate.value_or(timing.rate) / timing.rate;
      chapter.origin_seconds = timing.start_seconds();
      start_seconds = start_seconds + timing.duration_seconds / state.speed;
    } else if (const AVStream* sound = file.sound_track();
               sound != nullptr && sound->start_time != AV_NOPTS_VALUE) {
      chapter.origin_seconds = to_rational(sound->time_base) * sound->start_time;
    }
    state.chapters.push_back(std::move(chapter));
  }
}

SoundReader::~SoundReader() = default;

int SoundReader::sample_rate() const {
  return state_->rate;
}

int SoundReader::channels() const {
  return state_->channels;
}

void SoundReader::seek(Rational time_seconds) {
  state_->position = (time_seconds * state_->rate).round();
}

void SoundReader::read(std::span<float> samples) {
  State& state = *state_;
  std::ranges::fill(samples, 0.0F);
  while (std::ssize(samples) >= state.channels) {
    const auto next = std::ranges::upper_bound(state.chapters.begin() + 1, state.chapters.end(),
                                               state.position, {}, &Chapter::first_sample);
    const auto index = static_cast<std::size_t>(next - state.chapters.begin() - 1);
    const Chapter& chapter = state.chapters[index];
    if (!state.file || index != state.open_chapter) {
      state.file = std::make_unique<SoundFile>(chapter.path, chapter.origin_seconds, state.speed, state.rate,
                                               state.channels);
      state.open_chapter = index;
    }
    std::int64_t count = std::ssize(samples) / state.channels;
    if (next != state.chapters.end()) count = std::min(count, next->first_sample - state.position);
    state.file->read(state.position - chapter.first_sample, samples.first(count * state.channels));
    state.position += count;
    samples = samples.subspan(count * state.channels);
  }
}

}  // namespace seamline
