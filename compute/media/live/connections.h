// What the kinds of connection have in common. Private to compute/media.
#pragma once

#include "compute/core/error.h"
#include "compute/media/ffmpeg.h"
#include "compute/media/live/connection.h"

namespace seamline::media {

/// A source that gives no picture for this long is reconnected.
inline constexpr double kStallSeconds = 3;
inline constexpr int kPollMilliseconds = 50;
/// The time base of packets on their way to a decoder or a file.
inline constexpr AVRational kMicroseconds{1, 1'000'000};

[[nodiscard]] std::unique_ptr<Connection> open_stream(const Source& source, const std::stop_token& stop);
[[nodiscard]] std::unique_ptr<Connection> open_device(const Source& source, const std::stop_token& stop);
[[nodiscard]] std::unique_ptr<Connection> open_pipe(const Source& source, const std::stop_token& stop);

/// Throws Error unless the source's overrides describe bare frames.
[[nodiscard]] Tracks pipe_tracks(const Source& source);
[[nodiscard]] Tracks bare_tracks(const ImageFormat& format, int stride_bytes, Rational rate,
                                 std::string container);

/// "cannot read NAME: CAUSE"
[[nodiscard]] Error input_error(const Source& source, std::string_view cause);

[[nodiscard]] double steady_seconds();

[[nodiscard]] std::shared_ptr<AVCodecParameters> new_parameters();
[[nodiscard]] Owned<AVPacket> new_packet(std::int64_t bytes);
/// Of a picture.
[[nodiscard]] Parcel parcel_of(std::shared_ptr<const Tracks> tracks, Owned<AVPacket> packet, double seconds);
/// Another reference to the parcel's bytes, with its times less `origin_seconds`, in kMicroseconds.
[[nodiscard]] Owned<AVPacket> timed_packet(const Parcel& parcel, double origin_seconds = 0);

/// Holds a source that can be read at any speed, such as a file behind a pipe, to the pace of its timestamps.
class Pacer {
 public:
  /// Throws Cancelled.
  void wait_for(double seconds, const std::stop_token& stop);

 private:
  std::optional<double> origin_seconds_;
};

}  // namespace seamline::media
