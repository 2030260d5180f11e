// A network address, read through FFmpeg.
#include <pthread.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <deque>
#include <numeric>
#include <span>
#include <thread>
#include <utility>

#include "compute/core/secrets.h"
#include "compute/media/live/connections.h"
#include "compute/media/live/stream_plan.h"
#include "compute/media/live/track_changes.h"
#include "compute/media/options.h"
#include "compute/media/read/input_file.h"

namespace seamline::media {
namespace {

constexpr double kOpenSeconds = 5;
/// A playlist's pictures come in pieces of up to some ten seconds.
constexpr double kPlaylistStallSeconds = 15;

/// A write to a connection that the camera has closed must fail, and not end the process.
void block_broken_pipes() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

std::shared_ptr<const AVCodecParameters> parameters_of(const AVStream* stream) {
  if (stream == nullptr) return nullptr;
  auto parameters = new_parameters();
  if (avcodec_parameters_copy(parameters.get(), stream->codecpar) < 0) throw std::bad_alloc();
  return parameters;
}

class StreamConnection final : public Connection {
 public:
  StreamConnection(const Source& source, std::stop_token stop) : source_(source), stop_(std::move(stop)) {
    const std::string whole = with_secrets(source.files.front().string(), source.live->secrets_id);
    try {
      plan_ = plan_stream(whole, source.live->udp);
    } catch (const Error& error) {
      throw input_error(source, error.what());
    }
    if (!can_resolve(plan_.address.host, stop_)) throw input_error(source, "its host's name is not known");
    connect();
    choose_tracks();
    read_ahead();
  }

  // Nothing that closing sends is worth a long wait.
  ~StreamConnection() override { deadline_ = steady_seconds() + 0.1; }

  Parcel next() override {
    Parcel parcel = ahead_.empty() ? read() : std::move(ahead_.front());
    if (!ahead_.empty()) ahead_.pop_front();
    if (parcel.is_key && !parcel.is_sound) {
      if (auto video = changed_parameters(*tracks_->video, *parcel.packet)) {
        tracks_ = std::make_shared<Tracks>(*tracks_);
        tracks_->video = std::move(video);
      }
    }
    parcel.tracks = tracks_;
    if (paced_ && !parcel.is_sound) pacer_.wait_for(parcel.decode_seconds, stop_);
    return parcel;
  }

  [[nodiscard]] std::optional<double> epoch_seconds() const override {
    if (is("rtsp")) {
      const std::int64_t start = format_->start_time_realtime;
      return start > 0 ? std::optional(static_cast<double>(start) / AV_TIME_BASE) : std::nullopt;
    }
    return unstamped_ || paced_ || first_seconds_ < 1 ? std::nullopt : std::optional(0.0);
  }

  [[nodiscard]] bool sound_shares_clock() const override {
    return !is("rtsp") || format_->start_time_realtime > 0;
  }

 private:
  [[nodiscard]] bool is(std::string_view format) const { return format_->iformat->name == format; }

  static int interrupt(void* opaque) {
    auto& self = *static_cast<StreamConnection*>(opaque);
    self.timed_out_ = self.timed_out_ || steady_seconds() > self.deadline_;
    return self.timed_out_ || self.stop_.stop_requested() ? 1 : 0;
  }

  /// A playlist opens its parts without the options that it was given.
  static int open_part(AVFormatContext* format, AVIOContext** part, const char* url, int flags,
                       AVDictionary** options) {
    Options own_options;
    if (options == nullptr) options = own_options.get();
    add_options(options, tls_options());
    const auto& self = *static_cast<StreamConnection*>(format->interrupt_callback.opaque);
    return self.open_part_(format, part, url, flags, options);
  }

  void connect() {
    block_broken_pipes();
    AVFormatContext* format = own(avformat_alloc_context()).release();
    format->interrupt_callback = {&interrupt, this};
    open_part_ = std::exchange(format->io_open, &open_part);
    // It ends sooner once every track is known, but sound may come in lumps.
    format->max_analyze_duration = AV_TIME_BASE + AV_TIME_BASE / 2;
    format->fps_probe_size = 0;
    deadline_ = steady_seconds() + kOpenSeconds;
    const int status =
        avformat_open_input(&format, plan_.address.url().c_str(), av_find_input_format(plan_.format.c_str()),
                            Options(plan_.options).get());
    format_.reset(format);
    if (status < 0) fail(status);

    unstamped_ = is("mpjpeg") || is("jpeg_pipe") || (format->iformat->flags & AVFMT_NOTIMESTAMPS) != 0;
    deadline_ = steady_seconds() + kOpenSeconds;
    // It fails if a track stays unknown, and the others are still of use.
    if (avformat_find_stream_info(format, nullptr) < 0 && interrupt(this) != 0) fail(AVERROR_EXIT);
    paced_ = plan_.format.empty() && !unstamped_ && (is("hls") || avio_size(format->pb) > 0);
  }

  void choose_tracks() {
    const std::vector<AVStream*> videos = video_tracks_of(*format_);
    if (source_.track >= std::ssize(videos)) {
      if (videos.empty() && interrupt(this) != 0) fail(AVERROR_EXIT);
      throw input_error(source_, videos.empty() ? "it sends no pictures"
                                                : fmt::format("it has no video track {}", source_.track));
    }
    video_ = videos[source_.track];
    sound_ = sound_track_of(*format_);
    for (AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
      if (stream != video_ && stream != sound_) stream->discard = AVDISCARD_ALL;
    }
    tracks_ = std::make_shared<Tracks>(Tracks{{.container = format_->iformat->long_name,
                                               .codec = avcodec_get_name(video_->codecpar->codec_id),
                                               .video_tracks = static_cast<int>(videos.size()),
                                               .sound = sound_info_of(sound_)},
                                              parameters_of(video_),
                                              parameters_of(sound_)});
  }

  /// Streams often claim no rate, or a wrong one, so a few pictures are timed.
  void read_ahead() {
    std::vector<double> times;
    const auto is_enough = [&] {
      constexpr std::size_t kFewest = 10, kMost = 60;
      return times.size() >= (unstamped_ ? kMost : kFewest) ||
             (times.size() > 1 && times.back() - times[0] > 1);
    };
    while (!is_enough()) {
      const Parcel& parcel = ahead_.emplace_back(read());
      if (!parcel.is_sound) times.push_back(parcel.show_seconds);
    }
    std::ranges::sort(times);
    first_seconds_ = times.front();
    std::vector<double> steps;
    for (std::size_t i = 1; i < times.size(); ++i) steps.push_back(times[i] - times[i - 1]);
    std::ranges::sort(steps);
    // Reordering and loss leave gaps, and a start comes in a burst.
    const auto middle = std::span(steps).subspan(steps.size() / 4, steps.size() - steps.size() / 4 * 2);
    const double step =
        std::accumulate(middle.begin(), middle.end(), 0.0) / static_cast<double>(middle.size());
    tracks_->info.detected_rate = rate_near(step > 1e-3 ? 1 / step : kDefaultRate);
  }

  [[nodiscard]] Rational rate_near(double measured) const {
    if (unstamped_) {
      const auto miss = [&](int rate) { return std::abs(std::log(rate / measured)); };
      return std::ranges::min({1, 2, 3, 5, 8, 10, 12, 15, 20, 25, 30, 50, 60}, {}, miss);
    }
    for (const AVRational claimed : {video_->avg_frame_rate, video_->r_frame_rate}) {
      if (claimed.den > 0 && std::abs(av_q2d(claimed) / measured - 1) < 0.04) measured = av_q2d(claimed);
    }
    const Rational nearest = std::max<std::int64_t>(std::llround(measured), 1);
    for (const Rational rate : {nearest * Rational(1000, 1001), Rational(std::llround(2 * measured), 2)}) {
      if (std::abs(rate.to_double() / measured - 1) < 3e-4) return rate;
    }
    return nearest;
  }

  Parcel read() {
    auto packet = own(av_packet_alloc());
    if (std::exchange(had_picture_, false))
      deadline_ = steady_seconds() + (is("hls") ? kPlaylistStallSeconds : kStallSeconds);
    for (;; av_packet_unref(packet.get())) {
      const int status = interrupt(this) != 0 ? AVERROR_EXIT : av_read_frame(format_.get(), packet.get());
      // Demuxers find their way again after garbage, and the deadline ends the search.
      if (status == AVERROR(EAGAIN) || status == AVERROR_INVALIDDATA) {
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        continue;
      }
      if (status < 0) fail(status);
      const AVStream* stream = format_->streams[packet->stream_index];
      const bool stamped = packet->pts != AV_NOPTS_VALUE || packet->dts != AV_NOPTS_VALUE;
      if (packet->size > 0 && (stream == video_ || (stream == sound_ && stamped)))
        return stamp(std::move(packet), *stream);
    }
  }

  Parcel stamp(Owned<AVPacket> packet, const AVStream& stream) {
    const auto seconds = [&](std::int64_t ticks, double otherwise) {
      return ticks == AV_NOPTS_VALUE ? otherwise : static_cast<double>(ticks) * av_q2d(stream.time_base);
    };
    const double decode =
        unstamped_ ? steady_seconds() : seconds(packet->dts, seconds(packet->pts, last_seconds_));
    // No codec reorders by more than this, so the stamp is damaged.
    constexpr double kMostLeadSeconds = 1;
    const double lead = unstamped_ ? 0 : seconds(packet->pts, decode) - decode;
    Parcel parcel = parcel_of(nullptr, std::move(packet), decode);
    if (lead > 0 && lead < kMostLeadSeconds) parcel.show_seconds += lead;
    parcel.is_sound = &stream == sound_;
    if (!parcel.is_sound) {
      last_seconds_ = decode;
      had_picture_ = true;
    }
    return parcel;
  }

  [[noreturn]] void fail(int status) const {
    if (stop_.stop_requested()) throw Cancelled();
    if (status == AVERROR_HTTP_UNAUTHORIZED || status == AVERROR_HTTP_FORBIDDEN) {
      throw LoginError(
          input_error(source_,
                      "it refuses the user name or password; give them as USER:PASSWORD@ before the host")
              .what());
    }
    throw input_error(source_, cause_of(status));
  }

  [[nodiscard]] std::string cause_of(int status) const {
    if (timed_out_) {
      if (tracks_) return "it has stopped sending pictures";
      return plan_.listens ? "nothing that holds pictures is being sent there"
                           : "it does not answer with pictures";
    }
    switch (status) {
      case AVERROR(ECONNREFUSED):
        return "the connection was refused; check the port, and that the camera is on";
      case AVERROR(EADDRINUSE): return "another program or camera is listening on that port";
      case AVERROR_HTTP_NOT_FOUND: return "there is no stream of that name there";
      case AVERROR(EINVAL):
      case AVERROR_INVALIDDATA: return "what it sends is not a video stream of a known type";
      default: break;
    }
    if (format_ && (status == AVERROR_EOF || status == AVERROR(EIO))) return "it has ended";
    if (status != AVERROR(EIO) && status != AVERROR_EOF && status != AVERROR_UNKNOWN)
      return status_text(status);
    // FFmpeg tells no more than this.
    const std::string& scheme = plan_.address.scheme;
    if (plan_.listens)
      return "nothing can listen there; name this machine's address or 0.0.0.0, and a free port";
    if (scheme.ends_with('s'))
      return "no trusted connection could be made; check its certificate and its name";
    return "it turned the connection down; check the stream's name and any password";
  }

  Source source_;
  std::stop_token stop_;
  StreamPlan plan_;
  double deadline_ = 0;
  bool timed_out_ = false;
  decltype(AVFormatContext::io_open) open_part_ = nullptr;
  Owned<AVFormatContext> format_;  ///< After all that interrupt() reads, since closing calls that.
  const AVStream* video_ = nullptr;
  const AVStream* sound_ = nullptr;
  std::shared_ptr<Tracks> tracks_;
  std::deque<Parcel> ahead_;
  bool unstamped_ = false;  ///< Its pictures are timed by their arrival.
  bool paced_ = false;      ///< It can be read faster than it plays.
  bool had_picture_ = true;
  Pacer pacer_;
  double first_seconds_ = 0, last_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Connection> open_stream(const Source& source, const std::stop_token& stop) {
  return std::make_unique<StreamConnection>(source, stop);
}

}  // namespace seamline::media
