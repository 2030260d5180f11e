#include "compute/media/read/track_timing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/media/read/lost_start.h"

namespace seamline::media {
namespace {

/// The furthest that a codec moves a picture from its place.
constexpr int kReorderFrames = 16;

bool is_shown(const AVPacket& packet) {
  return (packet.flags & AV_PKT_FLAG_DISCARD) == 0 && stamp_of(packet) != AV_NOPTS_VALUE;
}

bool is_stamped(const InputFile& file) {
  const AVInputFormat& container = *file.format().iformat;
  // The demuxers of bare streams are named after their codecs, and not all of them have the flag.
  return (container.flags & AVFMT_NOTIMESTAMPS) == 0 &&
         container.name != std::string_view(avcodec_get_name(file.stream().codecpar->codec_id));
}

/// From the median step between the first pictures; 0 if there is none.
double usual_rate(InputFile& file) {
  constexpr std::size_t kSample = 64;
  std::vector<std::int64_t> ticks;
  while (const auto packet = ticks.size() < kSample ? file.next() : nullptr) {
    if (stamp_of(*packet) != AV_NOPTS_VALUE) ticks.push_back(stamp_of(*packet));
  }
  file.rewind();
  if (ticks.size() < 2) return 0;
  std::ranges::sort(ticks);
  std::adjacent_difference(ticks.begin(), ticks.end(), ticks.begin());
  std::sort(ticks.begin() + 1, ticks.end());
  const auto step = static_cast<double>(ticks[(ticks.size() + 1) / 2]);
  return step > 0 ? 1 / (step * av_q2d(file.stream().time_base)) : 0;
}

/// Matroska stores a rate rounded, so that 60000/1001 comes back as 19001/317.
Rational unrounded(AVRational rate) {
  const Rational ntsc(std::llround(av_q2d(rate) * 1.001) * 1000, 1001);
  return rate.den > 1 && std::abs(ntsc.to_double() / av_q2d(rate) - 1) < 1e-5 ? ntsc : to_rational(rate);
}

Rational rate_of(InputFile& file, bool stamped) {
  const auto known = [](AVRational rate) { return rate.num > 0 && rate.den > 0; };
  const AVRational mean = file.stream().avg_frame_rate;
  const AVRational guess = stamped ? av_guess_frame_rate(&file.format(), &file.stream(), nullptr) : mean;
  if (!known(guess)) return known(mean) ? to_rational(mean) : kDefaultRate;

  // Where the rate varies, FFmpeg's guess is a grid that the first times fit, which may be far finer.
  const auto near_guess = [&](double rate) { return std::abs(rate / av_q2d(guess) - 1) < 0.1; };
  if (known(mean) && near_guess(av_q2d(mean))) return unrounded(guess);
  const double usual = std::max(usual_rate(file), known(mean) ? av_q2d(mean) : 0);
  return near_guess(usual) || usual < 1 ? to_rational(guess) : Rational(std::llround(usual));
}

std::optional<std::int64_t> find_first_tick(InputFile& file) {
  std::optional<std::int64_t> first;
  // A broadcast stream may be cut anywhere. Other files start at a keyframe unless that is damaged.
  bool decodable = (file.format().iformat->flags & AVFMT_TS_DISCONT) == 0;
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
  timing.stamped = is_stamped(file);
  timing.seekable = timing.stamped && file.format().iformat->name != std::string_view("mpeg");
  timing.rate = rate_of(file, timing.stamped);
  std::optional<LastPicture> last;
  if (timing.stamped) {
    timing.tick_seconds = to_rational(file.stream().time_base);
    if (const auto first = find_first_tick(file)) {
      timing.first_tick = *first;
      file.check_for_joins();
      if (const auto start = find_lost_start(file, timing)) {
        timing.first_tick = start->tick;
        timing.start_lost = true;
        timing.start_estimated = start->estimated;
      }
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
