// A live source's packets, as they arrive.
#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "compute/media/read/source_info.h"

struct AVPacket;
struct AVCodecParameters;

namespace seamline {

/// What a connection carries. When the pictures change their size, later parcels have a new one.
struct Tracks {
  /// With the container, the codec, the sound and `detected_rate`; for bare frames, `detected` too.
  SourceInfo info;
  std::shared_ptr<const AVCodecParameters> video;  ///< Null for bare frames.
  std::shared_ptr<const AVCodecParameters> sound;  ///< Or null.
  int stride_bytes = 0;                            ///< Of bare frames, as in FormatOverride.
};

/// One packet. A connection gives its times on the camera's clock, and the caller may move them to another.
struct Parcel {
  std::shared_ptr<const Tracks> tracks;
  std::shared_ptr<const AVPacket> packet;
  int bytes = 0;
  bool is_sound = false;
  bool is_key = false;  ///< Decoding can start here.
  double decode_seconds = 0;
  double show_seconds = 0;
};

/// One thread at a time. Every wait has a time limit, and throws Cancelled within a tenth of a second of the
/// stop that the connection was opened with. No Error holds a secret.
class Connection {
 public:
  /// `source` has_address(). Throws LoginError if a password is missing or wrong, and otherwise Error.
  static std::unique_ptr<Connection> open(const Source& source, const std::stop_token& stop);
  virtual ~Connection() = default;

  /// Throws Error once the source has ended, failed or stalled, after which only a new connection helps.
  [[nodiscard]] virtual Parcel next() = 0;

  /// What to add to its times to compare them with another camera's. Nothing if they only count from the
  /// start of this connection.
  [[nodiscard]] virtual std::optional<double> epoch_seconds() const { return std::nullopt; }
  /// Whether the sound's times are on the pictures' clock. Over RTSP they are only from the first report on.
  [[nodiscard]] virtual bool sound_shares_clock() const { return true; }
};

}  // namespace seamline
