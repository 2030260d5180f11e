// Private to compute/media.
#pragma once

#include <filesystem>
#include <vector>

#include "compute/core/error.h"
#include "compute/media/ffmpeg.h"
#include "compute/media/read/source_info.h"

namespace seamline::media {

/// "cannot read PATH: CAUSE"
[[nodiscard]] Error read_error(const std::filesystem::path& path, std::string_view cause);

/// Throws Error if the source has_address(), which only a running rig opens.
void refuse_address(const Source& source);

inline constexpr std::string_view kShrunk = "it has become shorter since it was opened";

/// The length of a file that can be read and is not empty. Throws Error for anything else.
std::int64_t readable_length(const std::filesystem::path& path);

/// Whether the file starts unmistakably as some video or picture does.
[[nodiscard]] bool has_media_signature(const std::filesystem::path& path);

/// Cover pictures and thumbnails are left out.
[[nodiscard]] std::vector<AVStream*> video_tracks_of(const AVFormatContext& format);
/// The first that can be decoded, or null.
[[nodiscard]] AVStream* sound_track_of(const AVFormatContext& format);
[[nodiscard]] std::optional<SoundInfo> sound_info_of(const AVStream* stream);

/// One local file, taken apart into packets. It can open no other file and no address.
class InputFile {
 public:
  /// How far to look for what the tracks hold.
  enum class Look { header, packets };

  /// Throws Error if the file is missing, empty, truncated, foreign or a playlist.
  explicit InputFile(std::filesystem::path path, Look look = Look::packets);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] AVFormatContext& format() const { return *format_; }
  [[nodiscard]] bool is_still() const;
  [[nodiscard]] bool is_mp4_or_matroska() const;
  [[nodiscard]] std::vector<AVStream*> video_tracks() const { return video_tracks_of(*format_); }
  [[nodiscard]] AVStream* sound_track() const { return sound_track_of(*format_); }
  [[nodiscard]] std::optional<SoundInfo> sound_info() const { return sound_info_of(sound_track()); }

  /// Makes next() give this stream's packets.
  void select(const AVStream& stream);
  /// Null at the end. A packet that follows damage is flagged as corrupt. Throws Error if the disk fails,
  /// if the file has been cut short since it was opened, or on passing a place where two MPEG streams were
  /// joined.
  [[nodiscard]] Owned<AVPacket> next();
  /// To a packet at or before a timestamp of the selected stream, as far as the container can tell.
  [[nodiscard]] bool seek(std::int64_t timestamp);
  /// To the first packet. Streams obtained earlier are invalid afterwards.
  void rewind();
  [[nodiscard]] AVStream& stream() const { return *format_->streams[selected_]; }
  /// Samples the rest of an MPEG stream, so that a join is refused now and not once it is reached. Leaves the
  /// file at any packet.
  void check_for_joins();

 private:
  void open();
  void check_length() const;
  void check_clock(const AVPacket& packet);

  std::filesystem::path path_;
  Look look_;
  std::int64_t length_;  ///< When it was first opened.
  Owned<AVIOContext> file_;
  Owned<AVFormatContext> format_;
  int selected_ = 0;
  void* opening_ticket_ = nullptr;          ///< Until the first packet has been read.
  std::vector<std::int64_t> recent_ticks_;  ///< Of the last few packets, in the order of decoding.
};

}  // namespace seamline::media
