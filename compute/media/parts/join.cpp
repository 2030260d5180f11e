#include "compute/media/parts/join.h"

#include <algorithm>
#include <set>

#include "compute/media/parts/part_file.h"
#include "compute/media/read/sound_reader.h"
#include "compute/media/read/track_timing.h"
#include "compute/media/write/movie_file.h"
#include "compute/media/write/sound_encoder.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;
using namespace media;

constexpr int kAacBlock = 1024;

Error damage(const Part& part, std::string_view what) {
  return {"{}: it is damaged or was edited, for {}; render frames {}:{} again", part.path.string(), what,
          part.tag.first, part.tag.end};
}

/// The parts' sound, decoded, end to end and with silence around it.
class DecodedSound {
 public:
  DecodedSound(std::span<const Part> parts, SoundInfo info) : parts_(parts), info_(std::move(info)) {}

  /// It must outlive the track.
  [[nodiscard]] SoundTrack track() {
    return {info_.sample_rate, info_.channels, [this](std::span<float> samples) { read(samples); },
            parts_.front().tag.start_seconds(), [this](std::int64_t sample) { position_ = sample; }};
  }

 private:
  void read(std::span<float> samples) {
    const int rate = info_.sample_rate;
    std::ranges::fill(samples, 0.0F);
    while (!samples.empty() && !parts_.empty()) {
      const Part& part = parts_.front();
      const bool within = position_ >= part.first_sample(rate);
      const std::int64_t end = within ? part.end_sample(rate) : part.first_sample(rate);
      const std::int64_t count = std::min(std::ssize(samples) / info_.channels, end - position_);
      if (within && !reader_) reader_.emplace(Source{.files = {part.path}}, rate);
      if (within) reader_->read(samples.first(count * info_.channels));
      samples = samples.subspan(count * info_.channels);
      position_ += count;
      if (position_ < part.end_sample(rate)) continue;
      reader_.reset();
      parts_ = parts_.subspan(1);
    }
  }

  std::span<const Part> parts_;
  SoundInfo info_;
  std::optional<SoundReader> reader_;
  std::int64_t position_ = 0;
};

class Joiner {
 public:
  Joiner(std::span<const Part> parts, const PartFile& model, AtomicFile target, const Progress& progress)
      : parts_(parts),
        progress_(progress),
        whole_(parts.front().tag),
        file_(std::move(target), model.sphere()) {
    whole_.end = parts.back().tag.end;
    whole_.film_frames = parts.back().tag.film_frames;
    const AVCodecParameters& picture = *model.picture->codecpar;
    // Matroska keeps no decoding times, and a part of one frame has no delay, so they are made afresh.
    constexpr int kPyramidDelay = 2;
    if (picture.codec_id == AV_CODEC_ID_H264 || picture.codec_id == AV_CODEC_ID_HEVC)
      delay_frames_ = std::max(kPyramidDelay, picture.video_delay);
    file_.add_track(picture,
                    {static_cast<int>(whole_.rate.denominator()), static_cast<int>(whole_.rate.numerator())});
    if (const std::optional<SoundInfo> sound = sound_info_of(model.sound)) {
      sample_rate_ = sound->sample_rate;
      const AVCodecID codec = file_.sound_codec(picture.codec_id);
      if (codec == AV_CODEC_ID_AAC && model.sound->codecpar->codec_id == codec) {
        model.sound->codecpar->frame_size = kAacBlock;
        file_.add_track(*model.sound->codecpar, {1, sample_rate_});
      } else {
        encoder_.emplace(decoded_.emplace(parts, *sound).track(), codec, file_.path());
        file_.add_track(encoder_->codec());
      }
    }
    file_.start(whole_.first == 0 && whole_.end == whole_.film_frames ? std::nullopt : std::optional(whole_));
  }

  Joined run() {
    progress_.step(0, whole_.end - whole_.first);
    for (const Part& part : parts_) append(part);
    encode_sound(true);
    file_.finish();
    return {whole_, sample_rate_ > 0};
  }

 private:
  void append(const Part& part) {
    const PartFile in(part.path);
    if (in.tag.text() != part.tag.text()) throw read_error(part.path, "it changed during the join");
    shown_.clear();
    std::int64_t samples = 0;
    const auto packet = own(av_packet_alloc());
    int status = 0;
    for (; (status = av_read_frame(&in.file.format(), packet.get())) >= 0; av_packet_unref(packet.get())) {
      const AVStream* stream = in.file.format().streams[packet->stream_index];
      if (stream != in.picture && stream != in.sound) continue;
      if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0 || stamp_of(*packet) == AV_NOPTS_VALUE)
        throw damage(part, "some of it cannot be read");
      const Rational time = to_rational(stream->time_base) * stamp_of(*packet);
      packet->flags &= AV_PKT_FLAG_KEY;
      av_packet_free_side_data(packet.get());
      if (stream == in.picture) {
        copy_picture(part, (time * whole_.rate).round(), *packet);
      } else if (!encoder_) {
        copy_sound(part, (time * sample_rate_).round(), *packet);
      } else {
        samples = ((time + to_rational(stream->time_base) * packet->duration) * sample_rate_).round();
      }
    }
    if (status != AVERROR_EOF) throw read_error(part.path, status_text(status));
    if (std::ssize(shown_) != part.tag.end - part.tag.first)
      throw damage(part, fmt::format("it holds {} frames", shown_.size()));
    // Matroska rounds a packet's time and its length to milliseconds, and MP4 a track's end.
    const std::int64_t slack = sample_rate_ / 400;
    const std::int64_t end = encoder_ ? part.first_sample(sample_rate_) + samples : next_sample_.value_or(0);
    if (end + slack < part.end_sample(sample_rate_)) throw damage(part, "its sound ends early");
  }

  void copy_picture(const Part& part, std::int64_t frame, AVPacket& packet) {
    packet.pts = part.tag.first - whole_.first + frame;
    packet.dts = frames_ - delay_frames_;
    packet.duration = 1;
    const bool starts_afresh = !shown_.empty() || (packet.flags & AV_PKT_FLAG_KEY) != 0;
    if (frame < 0 || frame >= part.tag.end - part.tag.first || packet.pts < packet.dts || !starts_afresh ||
        !shown_.insert(frame).second) {
      throw damage(part, "its frames are out of place");
    }
    file_.write(packet, MovieFile::kPicture);
    ++frames_;
    encode_sound(false);
    progress_.step(frames_, whole_.end - whole_.first);
  }

  /// The parts' blocks lie on one grid (see SoundEncoder), and each is taken from the first that has it.
  void copy_sound(const Part& part, std::int64_t offset, AVPacket& packet) {
    const std::int64_t sample = part.first_sample(sample_rate_) + offset;
    const std::int64_t end = parts_.back().end_sample(sample_rate_);
    if (sample % kAacBlock != 0 || sample > next_sample_.value_or(sample - offset))
      throw damage(part, "its sound is out of place");
    if (sample < next_sample_.value_or(sample) || sample >= end) return;
    next_sample_ = sample + kAacBlock;
    packet.pts = packet.dts = sample - parts_.front().first_sample(sample_rate_);
    packet.duration = std::min<std::int64_t>(kAacBlock, end - sample);
    file_.write(packet, MovieFile::kSound);
  }

  void encode_sound(bool last) {
    if (!encoder_) return;
    encoder_->encode_until(frames_ / whole_.rate, last,
                           [&](AVPacket& packet) { file_.write(packet, MovieFile::kSound); });
  }

  std::span<const Part> parts_;
  const Progress& progress_;
  PartTag whole_;
  MovieFile file_;
  int delay_frames_ = 0;
  std::int64_t frames_ = 0;
  std::set<std::int64_t> shown_;  ///< Of the part in hand.
  int sample_rate_ = 0;
  std::optional<std::int64_t> next_sample_;  ///< Of copied sound.
  std::optional<DecodedSound> decoded_;
  std::optional<SoundEncoder> encoder_;
};

void check_output(const fs::path& output, std::span<const Part> parts, AVCodecID codec) {
  if (std::ranges::count(codecs_for(output), codec, codec_id) == 0) {
    throw write_error(output, fmt::format("it cannot hold the parts' {}; end the name in {}",
                                          avcodec_get_name(codec), parts.front().path.extension().string()));
  }
  for (const Part& part : parts) {
    if (std::error_code error; equivalent(part.path, output, error)) {
      throw Error("{}: this is the input {}, and an input is never overwritten; choose another name",
                  output.string(), part.path.filename().string());
    }
  }
}

}  // namespace

Joined join_parts(std::span<const fs::path> files, const fs::path& output, Overwrite overwrite,
                  const Progress& progress) {
  const std::vector<Part> parts = ordered_parts(files, progress);
  const PartFile model(parts.front().path);
  check_output(output, parts, model.picture->codecpar->codec_id);
  return Joiner(parts, model, AtomicFile(output, overwrite), progress).run();
}

}  // namespace seamline
