#include "compute/media/live/parcel_file.h"

#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "compute/core/atomic_file.h"
#include "compute/core/descriptor.h"
#include "compute/media/live/connections.h"
#include "compute/media/options.h"
#include "compute/media/write/output_format.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;
using namespace media;

int create_new(const fs::path& path) {
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) throw_write_error(path, errno);
  return file;
}

bool alike(const AVCodecParameters* a, const AVCodecParameters* b) {
  if (a == nullptr || b == nullptr) return a == b;
  return a->codec_id == b->codec_id && a->width == b->width && a->height == b->height &&
         a->sample_rate == b->sample_rate &&
         std::ranges::equal(std::span(a->extradata, a->extradata_size),
                            std::span(b->extradata, b->extradata_size));
}

class MatroskaFile final : public ParcelFile {
 public:
  MatroskaFile(fs::path path, const Parcel& first)
      : path_(std::move(path)), tracks_(first.tracks), start_seconds_(first.show_seconds) {
    const Descriptor claim(create_new(path_));
    AVFormatContext* format = nullptr;
    check(avformat_alloc_output_context2(&format, nullptr, "matroska", nullptr));
    format_.reset(format);
    AVIOContext* file = nullptr;
    check(avio_open(&file, ("file:" + path_.string()).c_str(), AVIO_FLAG_WRITE));
    file_.reset(format->pb = file);
    const Rational rate = tracks_->info.detected_rate;
    add_track(*tracks_->video).avg_frame_rate = {static_cast<int>(rate.numerator()),
                                                 static_cast<int>(rate.denominator())};
    if (tracks_->sound) add_track(*tracks_->sound);
    // Little is then lost if the program is killed.
    format->flush_packets = 1;
    format->max_interleave_delta = AV_TIME_BASE / 2;
    Options options;
    av_dict_set(options.get(), "cluster_time_limit", "500", 0);
    check(avformat_write_header(format, options.get()));
  }

  [[nodiscard]] Source source() const override { return {.files = {path_}}; }

  [[nodiscard]] bool suits(const Parcel& picture) const override {
    const Tracks& other = *picture.tracks;
    return alike(other.video.get(), tracks_->video.get()) && alike(other.sound.get(), tracks_->sound.get());
  }

  void write(const Parcel& parcel) override {
    const int track = parcel.is_sound ? 1 : 0;
    if (parcel.show_seconds < start_seconds_ || (parcel.is_sound && !tracks_->sound)) return;
    const auto packet = timed_packet(parcel, start_seconds_);
    av_packet_rescale_ts(packet.get(), kMicroseconds, format_->streams[track]->time_base);
    packet->stream_index = track;
    // Times bunch up while a clock is being found, and must still rise.
    std::int64_t& last = last_ticks_.at(track);
    if (parcel.is_sound && packet->dts <= last) return;
    const std::int64_t nudge = packet->dts > last ? 0 : last + 1 - packet->dts;
    last = packet->dts += nudge;
    packet->pts += nudge;
    const int status = av_interleaved_write_frame(format_.get(), packet.get());
    // A packet of garbage is refused, and the file goes on.
    if (status != AVERROR_INVALIDDATA && status != AVERROR(EINVAL)) check(status);
  }

  void finish() override { check(av_write_trailer(format_.get())); }

 private:
  AVStream& add_track(const AVCodecParameters& parameters) {
    AVStream* stream = avformat_new_stream(format_.get(), nullptr);
    if (stream == nullptr) throw std::bad_alloc();
    check(avcodec_parameters_copy(stream->codecpar, &parameters));
    stream->codecpar->codec_tag = 0;
    return *stream;
  }

  void check(int status) const {
    if (status < 0) throw write_error(path_, status_text(status));
  }

  fs::path path_;
  std::shared_ptr<const Tracks> tracks_;
  double start_seconds_;
  Owned<AVIOContext> file_;
  Owned<AVFormatContext> format_;
  std::array<std::int64_t, 2> last_ticks_{INT32_MIN, INT32_MIN};
};

/// Frames have no times here, so one is repeated or left out wherever the count would stray from the clock.
class BareFile final : public ParcelFile {
 public:
  BareFile(fs::path path, const Parcel& first)
      : path_(std::move(path)),
        tracks_(first.tracks),
        start_seconds_(first.show_seconds),
        file_(create_new(path_)) {}

  [[nodiscard]] Source source() const override {
    const ImageFormat& format = tracks_->info.detected;
    return {.files = {path_},
            .format = {.pixels = format.pixels,
                       .size = format.size,
                       .rate = tracks_->info.detected_rate,
                       .matrix = format.colour.matrix,
                       .range = format.colour.range,
                       .stride_bytes = tracks_->stride_bytes}};
  }

  [[nodiscard]] bool suits(const Parcel& picture) const override {
    constexpr double kMostRepeats = 30;
    const Tracks& other = *picture.tracks;
    return !other.video && other.info.detected == tracks_->info.detected &&
           other.stride_bytes == tracks_->stride_bytes && frames_behind(picture) < kMostRepeats;
  }

  void write(const Parcel& parcel) override {
    constexpr double kSlackFrames = 0.75;
    if (frames_behind(parcel) < -kSlackFrames) return;
    do {
      // The length comes first, so that it is a whole number of frames even if the write is cut short.
      const off_t end = ++count_ * parcel.bytes;
      errno = ENOSPC;
      if (ftruncate(file_.get(), end) != 0 ||
          pwrite(file_.get(), parcel.packet->data, parcel.bytes, end - parcel.bytes) != parcel.bytes)
        throw_write_error(path_, errno);
    } while (frames_behind(parcel) > kSlackFrames - 1);
  }

  void finish() override {}

 private:
  [[nodiscard]] double frames_behind(const Parcel& parcel) const {
    return (parcel.show_seconds - start_seconds_) * tracks_->info.detected_rate.to_double() -
           static_cast<double>(count_);
  }

  fs::path path_;
  std::shared_ptr<const Tracks> tracks_;
  double start_seconds_;
  Descriptor file_;
  std::int64_t count_ = 0;
};

}  // namespace

std::unique_ptr<ParcelFile> ParcelFile::create(const fs::path& stem, const Parcel& first) {
  if (first.tracks->video) return std::make_unique<MatroskaFile>(stem.string() + ".mkv", first);
  return std::make_unique<BareFile>(stem.string() + ".raw", first);
}

}  // namespace seamline
