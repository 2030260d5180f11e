#include "compute/media/track_timing.h"

#include <algorithm>

namespace seamline::media {
namespace {

/// The furthest that a codec moves a picture from its place.
constexpr int kReorderFrames = 16;

bool is_shown(const AVPacket& packet) {
  return (packet.flags & AV_PKT_FLAG_DISCARD) == 0 && stamp_of(packet) != AV_NOPTS_VALUE;
}

Rational rate_of(InputFile& file, bool stamped) {
  const AVStream& stream = file.stream();
  for (const AVRational rate :
       {stamped ? av_guess_frame_rate(&file.format(), &file.stream(), nullptr) : stream.avg_frame_rate,
        stream.avg_frame_rate}) {
    if (rate.num > 0 && rate.den > 0) return to_rational(rate);
  }
  return kDefaultRate;
}

std::optional<std::int64_t> find_first_tick(InputFile& file) {
  std::optional<std::int64_t> first;
  bool decodable = false;
  for (int seen = 0; seen <= kReorderFrames;) {
    const auto packet = file.next();
    if (!packet) break;
    decodable = decodable || (packet->flags & AV_PKT_FLAG_KEY) != 0;
    if (decodable && is_shown(*packet)) first = std::min(first.value_or(INT64_MAX), stamp_of(*packet));
    if (!first) continue;
    if (packet->dts >= *first) break;
    ++seen;
  }
  return first;
}

struct LastPicture {
  std::int64_t tick = 0;
  std::int64_t duration_ticks = 0;
};

std::optional<LastPicture> read_to_end(InputFile& file) {
  const bool y4m = file.format().iformat->name == std::string_view("yuv4mpegpipe");
  std::optional<LastPicture> last;
  std::int64_t end_of_data = 0;
  while (const auto packet = file.next()) {
    if (is_shown(*packet) && (!last || stamp_of(*packet) > last->tick)) {
      last = {stamp_of(*packet), packet->duration};
    }
    end_of_data = packet->pos + packet->size;
  }
  if (y4m && last && end_of_data < avio_size(file.format().pb)) {
    throw read_error(file.path(), "it is truncated in the middle of a frame; copy it again");
  }
  return last;
}

std::optional<LastPicture> find_last_picture(InputFile& file, const TrackTiming& timing) {
  const AVStream& stream = file.stream();
  const std::int64_t claimed_ticks = stream.duration > 0
                                         ? stream.duration
                                         : av_rescale_q(std::max<std::int64_t>(file.format().duration, 0),
                                                        AVRational{1, AV_TIME_BASE}, stream.time_base);
  const AVCodecDescriptor* codec = avcodec_descriptor_get(stream.codecpar->codec_id);
  const bool reorders = codec != nullptr && (codec->props & AV_CODEC_PROP_REORDER) != 0;
  std::int64_t margin = timing.ticks_of_frames(reorders ? kReorderFrames : 1);
  for (; margin < claimed_ticks && file.seek(timing.first_tick + claimed_ticks - margin); margin *= 4) {
    if (const auto last = read_to_end(file)) return last;
  }
  file.rewind();
  return read_to_end(file);
}

}  // namespace

std::int64_t TrackTiming::ticks_of_frames(std::int64_t frames) const {
  return std::max<std::int64_t>((Rational(frames) / rate / tick_seconds).round(), 1);
}

TrackTiming TrackTiming::measure(InputFile& file) {
  TrackTiming timing;
  timing.stamped = (file.format().iformat->flags & AVFMT_NOTIMESTAMPS) == 0;
  timing.rate = rate_of(file, timing.stamped);
  std::optional<LastPicture> last;
  if (timing.stamped) {
    timing.tick_seconds = to_rational(file.stream().time_base);
    if (const auto first = find_first_tick(file)) {
      timing.first_tick = *first;
      last = find_last_picture(file, timing);
    }
  } else {
    timing.tick_seconds = 1 / timing.rate;
    for (std::int64_t tick = 0; file.next(); ++tick) last = {tick, 1};
  }
  if (!last) throw read_error(file.path(), "it holds no whole picture; it may be truncated or damaged");
  file.rewind();

  timing.last_tick = std::max(last->tick, timing.first_tick);
  // Only a picture that is held on purpose lasts longer than the rate says.
  const bool held = last->duration_ticks >= timing.ticks_of_frames(2);
  timing.duration_seconds = timing.time_of(timing.last_tick) +
                            (held ? timing.tick_seconds * last->duration_ticks : 1 / timing.rate);
  // Matroska rounds its times to milliseconds, which must not cost a frame or shift the next chapter.
  const Rational whole_frames = (timing.duration_seconds * timing.rate).round() / timing.rate;
  if (std::max(whole_frames - timing.duration_seconds, timing.duration_seconds - whole_frames) <=
      timing.tick_seconds) {
    timing.duration_seconds = whole_frames;
  }
  return timing;
}

}  // namespace seamline::media
