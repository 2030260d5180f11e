#include "compute/media/read/input_file.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <span>
#include <utility>

#include "compute/media/live/live_source.h"
#include "compute/media/numbered_files.h"
#include "compute/media/read/complaints.h"
#include "compute/media/tags/boxes.h"

namespace seamline::media {
namespace {

namespace fs = std::filesystem;

/// Demuxers whose files name other files or addresses.
constexpr std::array kPlaylists = std::to_array<std::string_view>(
    {"hls", "concat", "dash", "imf", "sdp", "avisynth", "vapoursynth", "vobsub"});
/// Demuxers that would draw any text as a video.
constexpr std::array kTextArt = std::to_array<std::string_view>({"tty", "bin", "xbin", "adf", "idf"});

constexpr std::string_view kForeign =
    "it is not a video, picture or sound file of a known type; for bare frames, give their format and size";

constexpr std::string_view kJoined =
    "it is several recordings joined end to end, and its timestamps start again; use the parts, or give it "
    "one clock with: ffmpeg -i FILE -c copy joined.mkv";

std::string head_of(const fs::path& path) {
  constexpr std::size_t kHeadBytes = 4096;
  std::string head(kHeadBytes, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(head.data(), kHeadBytes);
  head.resize(static_cast<std::size_t>(file.gcount()));
  return head;
}

/// Three packets of 188 bytes, bare or each after the 4 bytes that AVCHD adds.
bool starts_as_transport_stream(std::string_view head) {
  return std::ranges::any_of(std::array<std::size_t, 2>{0, 4}, [&](std::size_t extra) {
    const std::size_t stride = 188 + extra;
    return head.size() > 3 * stride && head[extra] == 'G' && head[extra + stride] == 'G' &&
           head[extra + 2 * stride] == 'G';
  });
}

std::span<AVStream*> streams_of(const AVFormatContext& format) {
  return {format.streams, format.nb_streams};
}

bool is_mp4(const AVFormatContext& format) {
  return std::string_view(format.iformat->name).starts_with("mov,");
}

/// These have no header and no index, so files that are joined byte for byte still open.
bool is_mpeg_stream(const AVFormatContext& format) {
  const std::string_view type = format.iformat->name;
  return type == "mpegts" || type == "mpeg";
}

/// Looking further costs the decoding of several frames, which a steady MP4 does not need.
bool header_says_enough(const AVFormatContext& format) {
  return is_mp4(format) && std::ranges::none_of(streams_of(format), [](const AVStream* stream) {
           return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && stream->r_frame_rate.num == 0;
         });
}

}  // namespace

Error read_error(const fs::path& path, std::string_view cause) {
  return {"cannot read {}: {}", path.string(), cause};
}

void refuse_address(const Source& source) {
  if (!source.has_address()) return;
  throw Error(
      "{} is a live camera, not footage; stitch it with `seamline live`, or connect to it in the studio",
      name_of_input(source));
}

std::int64_t readable_length(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || access(path.c_str(), R_OK) != 0) {
    throw read_error(path, errno == ENOENT ? "it does not exist" : std::generic_category().message(errno));
  }
  if (S_ISDIR(status.st_mode)) {
    throw read_error(path, "it is a folder; name the files in it, or a sequence such as %04d.png");
  }
  if (!S_ISREG(status.st_mode)) throw read_error(path, "it is a device or a pipe, not a file");
  if (status.st_size == 0) throw read_error(path, "it is empty");
  return status.st_size;
}

bool has_media_signature(const fs::path& path) {
  std::string head = head_of(path);
  // FFmpeg is sure of a JPEG only once it has seen all of it.
  if (head.starts_with("\xff\xd8\xff") && extension_of(path).starts_with(".jp")) return true;
  const int length = static_cast<int>(head.size());
  head.append(AVPROBE_PADDING_SIZE, '\0');
  const AVProbeData data{"", reinterpret_cast<unsigned char*>(head.data()), length, nullptr};
  int score = AVPROBE_SCORE_EXTENSION;
  const AVInputFormat* format = av_probe_input_format2(&data, 1, &score);
  return format != nullptr &&
         (score >= AVPROBE_SCORE_MAX - 2 || format->name == std::string_view("tiff_pipe"));
}

InputFile::InputFile(fs::path path, Look look)
    : path_(std::move(path)), look_(look), length_(readable_length(path_)) {
  if (is_cut_short(path_)) {
    throw read_error(path_,
                     "it is truncated: the copy or the recording did not finish; copy it again or repair it");
  }
  open();
}

void InputFile::open() {
  format_.reset();
  recent_ticks_.clear();
  AVIOContext* file = nullptr;
  // The prefix keeps a name with a colon from being taken for a protocol.
  int status = avio_open(&file, ("file:" + path_.string()).c_str(), AVIO_FLAG_READ);
  if (status < 0) throw read_error(path_, status_text(status));
  file_.reset(file);
  check_length();

  // FFmpeg sees only the extension, and so no pattern and no folder.
  const std::string extension = extension_of(path_);
  const std::string name = extension.find('%') == std::string::npos ? "input" + extension : "input";
  const AVInputFormat* demuxer = nullptr;
  status = av_probe_input_buffer2(file, &demuxer, name.c_str(), nullptr, 0, 0);
  // A run of JPEGs looks like one.
  if (extension == ".mjpeg" || extension == ".mjpg") demuxer = av_find_input_format("mjpeg");
  // A transport stream with a hole near its start looks like a programme stream.
  if (status >= 0 && demuxer->name == std::string_view("mpeg") &&
      starts_as_transport_stream(head_of(path_))) {
    demuxer = av_find_input_format("mpegts");
  }
  const std::string_view type = status < 0 ? "" : demuxer->name;
  if (std::ranges::count(kPlaylists, type) != 0 || head_of(path_).starts_with("#EXTM3U")) {
    throw read_error(path_, "it is a playlist that points at other files, not a video; name those files");
  }
  if (status < 0 || std::ranges::count(kTextArt, type) != 0) throw read_error(path_, kForeign);

  AVFormatContext* format = own(avformat_alloc_context()).release();
  format->pb = file;
  // With a look at the packets too, a complaint might be about any of them.
  if (look_ == Look::header) format->opaque = opening_ticket_ = new_ticket();
  // A programme stream gives times to only some of its pictures.
  if (type == "mpeg") format->flags |= AVFMT_FLAG_GENPTS;
  // The file is open already, so the demuxer needs no protocol at all.
  av_opt_set(format, "protocol_whitelist", "none", 0);
  av_opt_set(format, "format_whitelist", demuxer->name, 0);
  status = avformat_open_input(&format, name.c_str(), demuxer, nullptr);
  if (status < 0) {
    throw read_error(path_, has_media_signature(path_) ? "its header is damaged or truncated" : kForeign);
  }
  format_.reset(format);
  // What it cannot find out, decoding the first picture reports.
  if (look_ == Look::packets && !is_still() && !header_says_enough(*format)) {
    avformat_find_stream_info(format, nullptr);
  }
}

bool InputFile::is_still() const {
  const std::string_view type = format_->iformat->name;
  return type == "image2" || type.ends_with("_pipe");
}

bool InputFile::is_mp4_or_matroska() const {
  return is_mp4(*format_) || std::string_view(format_->iformat->name).starts_with("matroska");
}

std::vector<AVStream*> video_tracks_of(const AVFormatContext& format) {
  std::vector<AVStream*> tracks;
  std::ranges::copy_if(streams_of(format), std::back_inserter(tracks), [](const AVStream* stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
  });
  return tracks;
}

AVStream* sound_track_of(const AVFormatContext& format) {
  for (AVStream* stream : streams_of(format)) {
    const AVCodecParameters& codec = *stream->codecpar;
    if (codec.codec_type == AVMEDIA_TYPE_AUDIO && codec.sample_rate > 0 && codec.ch_layout.nb_channels > 0 &&
        avcodec_find_decoder(codec.codec_id) != nullptr) {
      return stream;
    }
  }
  return nullptr;
}

std::optional<SoundInfo> sound_info_of(const AVStream* stream) {
  if (stream == nullptr) return std::nullopt;
  const AVCodecParameters& codec = *stream->codecpar;
  return SoundInfo{avcodec_get_name(codec.codec_id), codec.sample_rate, codec.ch_layout.nb_channels};
}

void InputFile::select(const AVStream& stream) {
  selected_ = stream.index;
  for (AVStream* other : streams_of(*format_)) {
    other->discard = other == &stream ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
  }
}

Owned<AVPacket> InputFile::next() {
  // Demuxers find their way again after damage, but one that cannot must not be asked for ever.
  constexpr int kMaxFailures = 64;
  auto packet = own(av_packet_alloc());
  format_->opaque = opening_ticket_ != nullptr ? std::exchange(opening_ticket_, nullptr) : new_ticket();
  for (int failures = 0; failures < kMaxFailures;) {
    const int status = av_read_frame(format_.get(), packet.get());
    if (status >= 0 && packet->stream_index == selected_ && packet->size > 0) {
      if (failures > 0 || drew_complaint(format_->opaque)) packet->flags |= AV_PKT_FLAG_CORRUPT;
      if (is_mpeg_stream(*format_)) check_clock(*packet);
      return packet;
    }
    if (file_->error < 0 && file_->error != AVERROR_EOF) throw read_error(path_, status_text(file_->error));
    if (status == AVERROR_EOF) break;
    if (status < 0) ++failures;
    av_packet_unref(packet.get());
  }
  check_length();
  return nullptr;
}

// Its early end would pass for the end of the footage, whose last picture is held.
void InputFile::check_length() const {
  if (const std::int64_t length = avio_size(file_.get()); length >= 0 && length < length_)
    throw read_error(path_, kShrunk);
}

// Two packets on each side must agree, since one time may just be damaged.
void InputFile::check_clock(const AVPacket& packet) {
  // Some muxers give reordered pictures only the times at which they show.
  if (packet.dts == AV_NOPTS_VALUE || (packet.dts == packet.pts && stream().codecpar->video_delay > 0))
    return;
  recent_ticks_.push_back(packet.dts);
  if (recent_ticks_.size() < 4) return;
  const auto [old_low, old_high] = std::minmax({recent_ticks_[0], recent_ticks_[1]});
  const auto [new_low, new_high] = std::minmax({recent_ticks_[2], recent_ticks_[3]});
  recent_ticks_.erase(recent_ticks_.begin());
  // FFmpeg takes a long step back for the clock's wrapping round, which makes it a leap of up to a day.
  constexpr int kLeapSeconds = 3600;
  const bool leaps = to_rational(stream().time_base) * (new_low - old_high) > kLeapSeconds;
  if (leaps || (new_high <= old_low && new_low < old_high)) throw read_error(path_, kJoined);
}

void InputFile::check_for_joins() {
  if (!is_mpeg_stream(*format_)) return;
  constexpr int kSamples = 16;
  constexpr int kPacketsPerSample = 8;
  constexpr std::int64_t kTailBytes = 4 << 20;
  const std::int64_t tail = std::max<std::int64_t>(avio_size(file_.get()) - kTailBytes, 0);
  std::int64_t last_position = 0;
  for (int sample = 1; sample <= kSamples; ++sample) {
    // Unlike seek(), this only goes forwards, so next() may compare the times on either side.
    const std::int64_t position = tail * sample / kSamples;
    if (position > avio_tell(file_.get())) av_seek_frame(format_.get(), -1, position, AVSEEK_FLAG_BYTE);
    for (int i = 0; i < kPacketsPerSample || sample == kSamples; ++i) {
      const auto packet = next();
      if (!packet) break;
      last_position = std::max(last_position, packet->pos);
    }
  }

  // A part that numbers its tracks differently shows as a track that starts after this one has ended.
  if (video_tracks().size() < 2) return;
  InputFile others(path_);
  for (AVStream* track : others.video_tracks()) {
    if (track->id == stream().id) track->discard = AVDISCARD_ALL;
  }
  for (const auto packet = own(av_packet_alloc()); av_read_frame(others.format_.get(), packet.get()) >= 0;
       av_packet_unref(packet.get())) {
    const AVStream& track = *others.format_->streams[packet->stream_index];
    if (track.codecpar->codec_type != AVMEDIA_TYPE_VIDEO || track.id == stream().id) continue;
    if (packet->pos > last_position) throw read_error(path_, kJoined);
    return;
  }
}

bool InputFile::seek(std::int64_t timestamp) {
  recent_ticks_.clear();
  return av_seek_frame(format_.get(), selected_, timestamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

void InputFile::rewind() {
  // Few demuxers are sure to seek to the very first packet, discarded or not.
  const bool video = stream().codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
  const AVIndexEntry* first = avformat_index_get_entry(&stream(), 0);
  if ((video ? is_mp4_or_matroska() : is_mp4(*format_)) && first != nullptr && seek(first->timestamp)) return;
  open();
  if (selected_ >= static_cast<int>(format_->nb_streams)) throw read_error(path_, "it changed while open");
  select(stream());
}

}  // namespace seamline::media
