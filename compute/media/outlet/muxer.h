// Private to compute/media.
#pragma once

#include "compute/core/error.h"
#include "compute/media/ffmpeg.h"
#include "compute/media/outlet/outlet.h"

namespace seamline::media {

/// The picture, then the sound.
struct EncodedTracks {
  struct Track {
    std::shared_ptr<AVCodecParameters> codec;
    AVRational time_base;  ///< The picture's is one frame.
  };
  std::array<Track, 2> list;
};

/// "cannot send to ADDRESS: CAUSE" or "cannot write PATH: CAUSE", without secrets.
[[nodiscard]] Error outlet_error(const Destination& destination, std::string_view cause);
/// Whether the address asks us to wait for a caller.
[[nodiscard]] bool listens(const Destination& destination);

/// One unbroken stretch of an outlet: a session with a server, a playlist or a file. Failures throw Error.
class Muxer {
 public:
  /// `give_up` ends any wait for the network. The arguments outlive the connection.
  Muxer(const OutletOptions& options, const EncodedTracks& tracks, const AVIOInterruptCB& give_up);
  Muxer(const Muxer&) = delete;
  Muxer& operator=(const Muxer&) = delete;
  /// Removes a recording that has no picture.
  ~Muxer();

  /// Call it first. `replace` lets it write over a file.
  void open(bool replace);
  /// A recording's.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// The first is a keyframe, which becomes time zero.
  void write(AVPacket& packet);
  void finish();

 private:
  void make_muxer(const char* name, const std::string& url);
  void set(const char* option, const std::string& value);
  void open_address();
  void open_playlist(bool replace);
  void open_recording(bool replace);
  void check(int status) const;

  const OutletOptions& options_;
  const EncodedTracks& tracks_;
  const AVIOInterruptCB give_up_;
  const OutletKind kind_;
  std::filesystem::path file_;
  std::optional<std::int64_t> first_frame_;
  int closing_status_ = 0;  ///< Of the segments and playlists, whose failures the HLS muxer ignores.
  Owned<AVIOContext> stream_;
  Owned<AVFormatContext> context_;
};

}  // namespace seamline::media
