#include "compute/media/read/lost_start.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <algorithm>
#include <fstream>

#include "compute/media/tags/boxes.h"

namespace seamline::media {
namespace {

/// No group of pictures is longer, so an earlier time is itself damaged.
constexpr int kLongestGroupSeconds = 60;

std::optional<LostStart> in_matroska(InputFile& file, const TrackTiming& timing) {
  // The cues are read at the first seek.
  std::ignore = file.seek(timing.first_tick);
  const AVIndexEntry* cue = avformat_index_get_entry(&file.stream(), 0);
  if (cue != nullptr && cue->timestamp < timing.first_tick) return LostStart{cue->timestamp};

  // A recording that was never closed has neither cues nor a length. Its clock starts at 0.
  if (timing.first_tick <= 0 || timing.start_seconds() > kLongestGroupSeconds) return std::nullopt;
  InputFile afresh(file.path(), InputFile::Look::header);
  if (afresh.format().duration > 0) return std::nullopt;
  afresh.select(*afresh.format().streams[file.stream().index]);
  const auto packet = afresh.next();
  if (packet && (packet->flags & AV_PKT_FLAG_CORRUPT) != 0) return LostStart{0, true};
  return std::nullopt;
}

/// What a transport stream holds before its first keyframe. One that was merely cut shows no damage.
struct Prelude {
  bool damaged = false;
  bool has_video = false;
  std::int64_t lost_bytes = 0;      ///< Before the first time that can be read.
  std::int64_t earliest_ticks = 0;  ///< How long before the keyframe a picture was to show.
};

/// ISO/IEC 13818-1, 2.4.3.6. The time has 33 bits, in three pieces that each end with a 1.
std::optional<std::int64_t> time_in_header(std::string_view pes) {
  if (pes.size() < 14 || !pes.starts_with(std::string_view("\0\0\1", 3)) || (pes[7] & 0x80) == 0) {
    return std::nullopt;
  }
  const std::uint64_t bits = big_endian(pes.substr(9, 5));
  if (constexpr std::uint64_t kMarkers = 0x100010001; (bits & kMarkers) != kMarkers) return std::nullopt;
  return (bits >> 33U & 7U) << 30U | (bits >> 17U & 0x7fffU) << 15U | (bits >> 1U & 0x7fffU);
}

/// ISO/IEC 13818-1, 2.4.3.2.
Prelude read_prelude(const InputFile& file, const AVPacket& key) {
  constexpr std::int64_t kPacketBytes = 188;
  constexpr std::int64_t kMostBytes = std::int64_t{256} << 20;
  constexpr char kSync = 0x47;
  constexpr std::int64_t kTimeMask = (std::int64_t{1} << 33) - 1;
  constexpr std::int64_t kTicksPerSecond = 90000;
  std::int64_t stride = kPacketBytes;
  av_opt_get_int(&file.format(), "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &stride);
  const std::int64_t end = std::min(key.pos, kMostBytes);
  std::string bytes(end + 2 * stride, '\0');
  std::ifstream(file.path(), std::ios::binary).read(bytes.data(), std::ssize(bytes));

  Prelude prelude;
  std::int64_t skipped = 0;
  std::optional<unsigned> last_count;
  for (std::int64_t at = 0, due = -1; at < end;) {
    if (bytes[at] != kSync || (at != due && bytes[at + stride] != kSync)) {
      // A cut may leave part of one packet.
      prelude.damaged = ++skipped >= stride || prelude.damaged;
      if (prelude.earliest_ticks == 0) prelude.lost_bytes = skipped;
      ++at;
      continue;
    }
    const std::string_view packet = std::string_view(bytes).substr(at, kPacketBytes);
    at = due = at + stride;
    const auto header = static_cast<unsigned>(big_endian(packet.substr(0, 4)));
    if (static_cast<int>(header >> 8U & 0x1fffU) != file.stream().id || (header & 0x10U) == 0) continue;
    prelude.has_video = true;
    const unsigned count = header & 15U;
    if (last_count && (count - *last_count) % 16 > 1) prelude.damaged = true;
    last_count = count;
    if ((header & 0x400000U) == 0) continue;

    const std::size_t adaptation = (header & 0x20U) != 0 ? 1 + static_cast<std::uint8_t>(packet[4]) : 0;
    // The muxer took this picture for a keyframe, and the parser did not.
    if (adaptation > 1 && (packet[5] & 0x40) != 0) prelude.damaged = true;
    const auto time = time_in_header(packet.substr(std::min(4 + adaptation, packet.size())));
    const std::int64_t before = time ? (stamp_of(key) - *time) & kTimeMask : INT64_MAX;
    if (before <= kLongestGroupSeconds * kTicksPerSecond) {
      prelude.earliest_ticks = std::max(prelude.earliest_ticks, before);
    } else if (!time && prelude.earliest_ticks == 0) {
      prelude.damaged = true;
      prelude.lost_bytes = skipped += stride;
    }
  }
  if (prelude.lost_bytes < stride) prelude.lost_bytes = 0;
  return prelude;
}

Owned<AVPacket> next_keyframe(InputFile& file) {
  auto packet = file.next();
  while (packet && ((packet->flags & AV_PKT_FLAG_KEY) == 0 || stamp_of(*packet) == AV_NOPTS_VALUE)) {
    packet = file.next();
  }
  return packet;
}

std::optional<LostStart> in_transport_stream(InputFile& file, const TrackTiming& timing) {
  file.rewind();
  const auto key = next_keyframe(file);
  if (!key || key->pos <= 0) return std::nullopt;
  const Prelude prelude = read_prelude(file, *key);
  if (!prelude.damaged || (!prelude.has_video && prelude.lost_bytes < key->size / 2)) return std::nullopt;
  const std::int64_t earliest = std::min(stamp_of(*key) - prelude.earliest_ticks, timing.first_tick);
  if (prelude.lost_bytes == 0) return LostStart{earliest};

  const std::int64_t tick = earliest - timing.ticks_of_frames(1);
  const auto next = next_keyframe(file);
  const std::int64_t group_ticks = next ? stamp_of(*next) - stamp_of(*key) : 0;
  const std::int64_t regular = stamp_of(*key) - group_ticks;
  if (group_ticks <= 0 || regular >= tick) return LostStart{tick, true};
  // Cameras keep to one length of group. That is believed if the hole is about large enough for it.
  const std::int64_t expected_bytes =
      key->size + av_rescale(next->pos - key->pos - key->size, tick - regular, group_ticks);
  return LostStart{2 * prelude.lost_bytes >= expected_bytes ? regular : tick, true};
}

}  // namespace

std::optional<LostStart> find_lost_start(InputFile& file, const TrackTiming& timing) {
  const std::string_view type = file.format().iformat->name;
  if (type.starts_with("matroska")) return in_matroska(file, timing);
  return type == "mpegts" ? in_transport_stream(file, timing) : std::nullopt;
}

}  // namespace seamline::media
