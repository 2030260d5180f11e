// What a source is. A source's clock starts at its first picture, wherever the file's timestamps start,
// and runs on through its chapters. Its sound keeps its place on that clock.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compute/core/project.h"

namespace seamline {

enum class SourceKind { video, still, sequence, raw };

struct SoundInfo {
  std::string codec;
  int sample_rate = 0;
  int channels = 0;
};

/// Of stills, sequences and raw files, unless overridden.
inline constexpr int kDefaultRate = 30;

struct SourceInfo {
  SourceKind kind = SourceKind::video;
  std::string container;      ///< "QuickTime / MOV"
  std::string codec;          ///< "hevc"
  std::string stored_pixels;  ///< FFmpeg's name, which the table of pixel formats may lack.
  int video_tracks = 1;       ///< In the file.

  /// What the file says, with guesses where it is silent.
  ImageFormat detected;
  Rational detected_rate;
  bool matrix_guessed = false;
  bool range_guessed = false;

  /// The same after the source's overrides. NVDEC gives the same samples as nv12 or p010.
  ImageFormat format;
  Rational rate;

  /// To the end of the last picture. A still reports one frame, but shows at every time.
  Rational duration_seconds;
  double rotation_degrees = 0;  ///< The clockwise turn that a player would apply. Readers never do.
  std::string timecode;
  std::optional<SoundInfo> sound;

  /// Frames of `rate` in the duration.
  [[nodiscard]] std::int64_t frame_count() const { return (duration_seconds * rate).round(); }
};

/// Reads headers, and a picture only where they do not say enough. Throws Error, naming the file and the
/// cause, if the source cannot be read. Any thread.
[[nodiscard]] SourceInfo probe(const Source& source);

/// Whether the source holds bare frames, which only its FormatOverride describes: a .raw, .yuv or the like,
/// or any file that is not a known video or picture once it is given a pixel format and a size.
[[nodiscard]] bool is_raw(const Source& source);

/// Whether decoded pictures may be overridden as `pixels`: the same layout, perhaps without its later planes.
[[nodiscard]] bool can_read_as(const ImageFormat& stored, PixelFormat pixels);

/// The length of one frame of a raw file, with its stride. `format` has `pixels` and `size`.
[[nodiscard]] std::int64_t raw_frame_bytes(const FormatOverride& format);

/// Every file that the source reads: its chapters, or the pictures of its sequence.
[[nodiscard]] std::vector<std::filesystem::path> files_of(const Source& source);

}  // namespace seamline
