#include "compute/media/outlet/live_encoder.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "compute/core/clock.h"
#include "compute/core/names.h"
#include "compute/media/frame_format.h"
#include "compute/media/live/connections.h"
#include "compute/media/outlet/muxer.h"
#include "compute/media/outlet/recent.h"
#include "compute/media/write/sound_encoder.h"

namespace seamline {
namespace {

using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;

/// An encoder that was held up may catch up on this much.
constexpr double kMostLagSeconds = 0.5;
constexpr std::int64_t kMostLagPixels = 128'000'000;

media::EncodedTracks::Track track_of(const AVCodecContext& codec) {
  const auto parameters = media::new_parameters();
  if (avcodec_parameters_from_context(parameters.get(), &codec) < 0) throw std::bad_alloc();
  return {parameters, codec.time_base};
}

}  // namespace

struct LiveEncoder::State {
  struct Waiting {
    std::int64_t frame = 0;
    Image image;
  };

  void run();
  void open();
  void encode_all(Lock& lock);
  /// Null finishes the track.
  void encode_picture(const AVFrame* picture);
  void encode_sound(std::int64_t frames, bool last);
  void send(AVPacket& packet, int track) const;
  void drop_stale();

  const LiveEncoderOptions options;

  // The thread alone touches these.
  media::Owned<AVCodecContext> codec;
  std::optional<media::SoundEncoder> sound;
  std::optional<std::int64_t> first_frame;
  std::int64_t samples_read = 0;
  std::vector<std::shared_ptr<Outlet>> served;

  mutable std::mutex mutex;
  std::condition_variable changed;
  std::vector<std::shared_ptr<Outlet>> outlets;
  std::shared_ptr<const media::EncodedTracks> tracks;
  std::vector<Waiting> queue;
  Workload workload;
  std::string name, failure;
  std::int64_t dropped = 0;
  bool closing = false, closed = false;

  std::jthread thread{[this] { run(); }};
};

void LiveEncoder::State::drop_stale() {
  const std::int64_t by_memory = kMostLagPixels / options.size.width / options.size.height;
  const auto by_time = static_cast<std::int64_t>(kMostLagSeconds * options.rate.to_double());
  const std::int64_t most =
      workload.overloaded() ? 1 : std::max<std::int64_t>(std::min(by_memory, by_time), 2);
  if (std::ssize(queue) > most) queue.erase(queue.begin(), queue.end() - most);
}

void LiveEncoder::State::open() {
  codec = media::open_live_encoder(options.codec, format_for(options.size), options.rate,
                                   options.kilobits_per_second, options.try_gpu);
  if (!codec) {
    throw Error("no {} encoder here takes {}x{}; choose another size", name_of(options.codec),
                options.size.width, options.size.height);
  }
  const auto read = [this](std::span<float> samples) {
    options.read_sound(first_frame.value_or(0) / options.rate + Rational(samples_read, options.sample_rate),
                       samples);
    samples_read += std::ssize(samples) / options.channels;
  };
  sound.emplace(SoundTrack{options.sample_rate, options.channels, read}, AV_CODEC_ID_AAC, "the show");
}

void LiveEncoder::State::send(AVPacket& packet, int track) const {
  packet.stream_index = track;
  for (const auto& outlet : served) outlet->send(packet);
}

void LiveEncoder::State::encode_picture(const AVFrame* picture) {
  media::encode(*codec, picture, "the show", [&](AVPacket& packet) {
    packet.duration = 1;
    send(packet, 0);
  });
}

void LiveEncoder::State::encode_sound(std::int64_t frames, bool last) {
  sound->encode_until(frames / options.rate, last, [this](AVPacket& packet) { send(packet, 1); });
}

void LiveEncoder::State::encode_all(Lock& lock) {
  std::int64_t last = -1;
  std::uint64_t last_serial = 0;
  const auto group_of = [&](std::int64_t frame) { return frame / codec->gop_size; };
  while (changed.wait(lock, [&] { return closing || !queue.empty(); }), !queue.empty()) {
    drop_stale();
    const Waiting next = std::move(queue.front());
    queue.erase(queue.begin());
    first_frame = first_frame.value_or(next.frame);
    const std::int64_t frame = next.frame - *first_frame;
    const bool is_new = std::exchange(last_serial, next.image.serial()) != next.image.serial();
    dropped += frame - last - (is_new ? 1 : 0);
    served = outlets;
    lock.unlock();

    const Clock::time_point started = Clock::now();
    // Keyframes keep to the clock, whatever was dropped, so that HLS's segments are of one length.
    bool key = group_of(frame) != group_of(last);
    for (const auto& outlet : served) key |= outlet->take_keyframe_request();
    const auto picture = media::lend_frame(next.image);
    picture->pts = last = frame;
    if (key) picture->pict_type = AV_PICTURE_TYPE_I;
    encode_picture(picture.get());
    if (is_new) options.on_new_picture(next.frame);
    encode_sound(frame, false);
    served.clear();

    lock.lock();
    workload.add(seconds_since(started) * options.rate.to_double());
  }
  served = outlets;
  lock.unlock();
  encode_picture(nullptr);
  encode_sound(last + 1, true);
  lock.lock();
}

void LiveEncoder::State::run() {
  Lock lock(mutex, std::defer_lock);
  try {
    open();
    lock.lock();
    name = codec->codec->name;
    tracks = std::make_shared<media::EncodedTracks>(
        media::EncodedTracks{{track_of(*codec), track_of(sound->codec())}});
    for (const auto& outlet : outlets) outlet->start(tracks);
    encode_all(lock);
  } catch (const std::exception& error) {
    if (!lock) lock.lock();
    failure = error.what();
    queue.clear();
    served = outlets;
    lock.unlock();
    for (const auto& outlet : served) outlet->refuse(error.what());
    lock.lock();
    changed.wait(lock, [&] { return closing; });
  }
  for (const auto& outlet : outlets) outlet->close();
  lock.unlock();
  codec.reset();
  lock.lock();
  closed = true;
}

LiveEncoder::LiveEncoder(LiveEncoderOptions options) : state_(std::make_unique<State>(std::move(options))) {}

LiveEncoder::~LiveEncoder() {
  close();
}

ImageFormat LiveEncoder::format_for(Size size) {
  return {size, PixelFormat::yuv420p, {ColourMatrix::bt709, ColourRange::limited}};
}

void LiveEncoder::add(const std::shared_ptr<Outlet>& outlet) {
  Lock lock(state_->mutex);
  std::erase_if(state_->outlets, [](const auto& old) { return old->closed(); });
  if (state_->tracks) outlet->start(state_->tracks);
  state_->outlets.push_back(outlet);
  const std::string failure = state_->failure;
  lock.unlock();
  if (!failure.empty()) outlet->refuse(failure);
}

bool LiveEncoder::opening() const {
  const std::scoped_lock lock(state_->mutex);
  return !state_->tracks && state_->failure.empty();
}

bool LiveEncoder::failed() const {
  const std::scoped_lock lock(state_->mutex);
  return !state_->failure.empty();
}

bool LiveEncoder::wants_picture() const {
  const std::scoped_lock lock(state_->mutex);
  return !state_->workload.overloaded() || state_->queue.empty();
}

void LiveEncoder::push(std::int64_t frame, const Image& image) {
  State& state = *state_;
  const std::scoped_lock lock(state.mutex);
  if (!state.tracks || !state.failure.empty() || state.closing) return;
  state.queue.push_back({frame, image});
  state.drop_stale();
  state.changed.notify_all();
}

void LiveEncoder::close() {
  const std::scoped_lock lock(state_->mutex);
  state_->closing = true;
  state_->changed.notify_all();
}

bool LiveEncoder::closed() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->closed;
}

std::string LiveEncoder::name() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->name;
}

std::int64_t LiveEncoder::dropped() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->dropped;
}

}  // namespace seamline
