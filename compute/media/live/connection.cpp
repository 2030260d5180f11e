#include <chrono>
#include <cmath>

#include "compute/core/clock.h"
#include "compute/media/frame_format.h"
#include "compute/media/live/connections.h"
#include "compute/media/live/live_source.h"
#include "compute/media/read/input_file.h"

namespace seamline {

std::unique_ptr<Connection> Connection::open(const Source& source, const std::stop_token& stop) {
  switch (source.live.value().kind) {
    case LiveKind::device: return media::open_device(source, stop);
    case LiveKind::pipe: return media::open_pipe(source, stop);
    default: return media::open_stream(source, stop);
  }
}

namespace media {

Tracks bare_tracks(const ImageFormat& format, int stride_bytes, Rational rate, std::string container) {
  return {.info = {.kind = SourceKind::raw,
                   .container = std::move(container),
                   .codec = "raw",
                   .stored_pixels = std::string(describe(format.pixels).name),
                   .detected = format,
                   .detected_rate = rate},
          .stride_bytes = stride_bytes};
}

Error input_error(const Source& source, std::string_view cause) {
  return read_error(name_of_input(source), cause);
}

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::shared_ptr<AVCodecParameters> new_parameters() {
  AVCodecParameters* parameters = avcodec_parameters_alloc();
  if (parameters == nullptr) throw std::bad_alloc();
  return {parameters, [](AVCodecParameters* own) { avcodec_parameters_free(&own); }};
}

Owned<AVPacket> new_packet(std::int64_t bytes) {
  auto packet = own(av_packet_alloc());
  if (bytes > INT_MAX || av_new_packet(packet.get(), static_cast<int>(bytes)) < 0) throw std::bad_alloc();
  packet->flags = AV_PKT_FLAG_KEY;
  return packet;
}

Parcel parcel_of(std::shared_ptr<const Tracks> tracks, Owned<AVPacket> packet, double seconds) {
  Parcel parcel{.tracks = std::move(tracks),
                .bytes = packet->size,
                .is_key = (packet->flags & AV_PKT_FLAG_KEY) != 0,
                .decode_seconds = seconds,
                .show_seconds = seconds};
  parcel.packet = std::move(packet);
  return parcel;
}

Owned<AVPacket> timed_packet(const Parcel& parcel, double origin_seconds) {
  auto packet = own(av_packet_clone(parcel.packet.get()));
  packet->dts = std::llround((parcel.decode_seconds - origin_seconds) * kMicroseconds.den);
  packet->pts = std::llround((parcel.show_seconds - origin_seconds) * kMicroseconds.den);
  packet->duration = 0;
  return packet;
}

void Pacer::wait_for(double seconds, const std::stop_token& stop) {
  // A little fast, so that a source with a clock of its own never has to queue.
  constexpr double kSpeed = 1.001;
  constexpr double kJumpSeconds = 1.5;
  seconds /= kSpeed;
  const double now = steady_seconds();
  if (!origin_seconds_ || std::abs(*origin_seconds_ + seconds - now) > kJumpSeconds)
    origin_seconds_ = now - seconds;
  if (!sleep_for(*origin_seconds_ + seconds - now, stop)) throw Cancelled();
}

}  // namespace media
}  // namespace seamline
