#include "compute/media/gyro/gyro_reader.h"

#include <glm/geometric.hpp>

#include "compute/media/gyro/formats.h"
#include "compute/media/read/input_file.h"

namespace seamline {
namespace {

/// Turns readings at instants into means over spans.
class Averager {
 public:
  void add(const GyroSample& reading) {
    constexpr double kShortestSpan = 0.0045;
    constexpr float kFastest = 1000;
    const bool sound =
        length(reading.radians_per_second) < kFastest && std::isfinite(length(reading.acceleration));
    // A damaged time must not shut out all that follow it.
    const bool in_turn =
        !last_ || (reading.seconds > last_->seconds && reading.seconds < last_->seconds + 60);
    if (!sound || !in_turn) return;
    if (last_) {
      const auto span = static_cast<float>(reading.seconds - last_->seconds);
      sum_.seconds += span;
      sum_.radians_per_second += (reading.radians_per_second + last_->radians_per_second) * (span / 2);
      sum_.acceleration += reading.acceleration * span;
    }
    last_ = reading;
    if (sum_.seconds < kShortestSpan) return;
    const auto span = static_cast<float>(sum_.seconds);
    log.push_back({reading.seconds, sum_.radians_per_second / span, sum_.acceleration / span});
    sum_ = {};
  }

  GyroLog log;

 private:
  std::optional<GyroSample> last_;
  GyroSample sum_;
};

void read_track(const std::filesystem::path& path, const media::TakeReading& take) {
  media::InputFile file(path, media::InputFile::Look::header);
  for (const AVStream* stream : std::span(file.format().streams, file.format().nb_streams)) {
    const bool gpmf = stream->codecpar->codec_tag == MKTAG('g', 'p', 'm', 'd');
    if (!gpmf && stream->codecpar->codec_tag != MKTAG('c', 'a', 'm', 'm')) continue;
    const double tick = av_q2d(stream->time_base);
    file.select(*stream);
    media::GpmfReader gopro;
    media::CammReader camm;
    while (const auto packet = file.next()) {
      const std::string_view bytes(reinterpret_cast<const char*>(packet->data), packet->size);
      const double seconds = static_cast<double>(packet->pts) * tick;
      gpmf ? gopro.read(bytes, seconds, static_cast<double>(packet->duration) * tick, take)
           : camm.read(bytes, seconds, take);
    }
    return;
  }
}

}  // namespace

GyroLog read_gyro(const Source& source, const Progress& progress) {
  if (source.live || probe(source).kind != SourceKind::video) return {};
  Averager averager;
  double start_seconds = 0;
  const auto take = [&](GyroSample reading) {
    progress.check();
    reading.seconds += start_seconds;
    averager.add(reading);
  };
  for (const std::filesystem::path& file : source.files) {
    if (!media::read_insta_motion(file, take)) read_track(file, take);
    if (source.files.size() > 1)
      start_seconds += probe({.files = {file}, .track = source.track}).duration_seconds.to_double();
  }
  return std::move(averager.log);
}

}  // namespace seamline
