// Bare frames from a named pipe or standard input. They carry no times, so they are counted.
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

#include <cstring>

#include "compute/core/descriptor.h"
#include "compute/media/frame_format.h"
#include "compute/media/live/connections.h"

namespace seamline::media {
namespace {

int open_for_reading(const Source& source) {
  const std::filesystem::path& path = source.files.front();
  if (path == "-") return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  std::error_code error;
  // Opening whatever else a project names could set a device going.
  if (!is_fifo(path, error)) throw input_error(source, "there is no such named pipe; make it with mkfifo");
  return open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

class PipeConnection final : public Connection {
 public:
  PipeConnection(const Source& source, std::stop_token stop)
      : source_(source),
        stop_(std::move(stop)),
        tracks_(std::make_shared<Tracks>(pipe_tracks(source))),
        pipe_(open_for_reading(source)) {
    if (!pipe_) throw input_error(source, std::generic_category().message(errno));
    // Fewer turns between the writer and us. It may be refused.
    constexpr int kPipeBytes = 1 << 20;
    fcntl(pipe_.get(), F_SETPIPE_SZ, kPipeBytes);
    std::array<std::uint8_t, 4096> header{};
    for (std::int64_t left = source.format.header_bytes; left > 0; left -= std::ssize(header))
      fill(header.data(), std::min(left, std::ssize(header)));
  }

  Parcel next() override {
    auto packet = new_packet(raw_frame_bytes(source_.format));
    fill(packet->data, packet->size);
    const double seconds = (Rational(count_++) / tracks_->info.detected_rate).to_double();
    pacer_.wait_for(seconds, stop_);
    return parcel_of(tracks_, std::move(packet), seconds);
  }

 private:
  /// A stalled writer is waited for, since reopening would lose the place in its frames.
  void fill(std::uint8_t* data, std::int64_t bytes) {
    while (bytes > 0) {
      if (stop_.stop_requested()) throw Cancelled();
      pollfd wanted{pipe_.get(), POLLIN};
      if (poll(&wanted, 1, kPollMilliseconds) <= 0) continue;
      const ssize_t got = read(pipe_.get(), data, bytes);
      if (got < 0 && (errno == EAGAIN || errno == EINTR)) continue;
      if (got <= 0) throw input_error(source_, got == 0 ? "the writer has closed it" : std::strerror(errno));
      data += got;
      bytes -= got;
    }
  }

  Source source_;
  std::stop_token stop_;
  std::shared_ptr<const Tracks> tracks_;
  Descriptor pipe_;
  Pacer pacer_;
  std::int64_t count_ = 0;
};

}  // namespace

Tracks pipe_tracks(const Source& source) {
  const FormatOverride& given = source.format;
  if (!given.pixels || !given.size) {
    throw input_error(
        source,
        "a pipe carries bare frames, which do not say what they are; give their pixel format and "
        "size (--in-format, --in-size)");
  }
  check_size(*given.size, source.files.front().string());
  return bare_tracks({*given.size, *given.pixels, untagged_colour(*given.pixels)}, given.stride_bytes,
                     given.rate.value_or(kDefaultRate), "pipe");
}

std::unique_ptr<Connection> open_pipe(const Source& source, const std::stop_token& stop) {
  return std::make_unique<PipeConnection>(source, stop);
}

}  // namespace seamline::media
