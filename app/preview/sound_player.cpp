#include "app/preview/sound_player.h"

#include <QAudioDevice>
#include <QAudioSink>
#include <QMediaDevices>
#include <QTimer>
#include <algorithm>
#include <cmath>

#include "compute/jobs/footage/sound.h"
#include "compute/live/live_rig.h"
#include "compute/media/ffmpeg_log.h"

namespace seamline {
namespace {

/// About where people start to see that lips and voice disagree.
constexpr double kMostDriftSeconds = 0.045;
constexpr int kSampleRate = kLiveSampleRate;
constexpr int kChannels = kLiveChannels;
constexpr std::chrono::microseconds kBuffered{120'000};
constexpr std::chrono::milliseconds kTopUpInterval{15};

}  // namespace

SoundFollower::SoundFollower(const Source& source, int sample_rate, int channels)
    : reader_(source, sample_rate, channels), offset_seconds_(source.offset_seconds) {}

void SoundFollower::fill(const Transport& transport, Transport::Clock::time_point instant,
                         std::span<float> samples) {
  if (transport.ends_by(transport.travel(instant))) return std::fill(samples.begin(), samples.end(), 0.0F);
  const double due = transport.seconds_at(instant);
  if (!next_seconds_ || std::abs(*next_seconds_ - due) > kMostDriftSeconds) {
    reader_.seek(Rational::from_seconds(due) + offset_seconds_);
    next_seconds_ = due;
  }
  reader_.read(samples);
  *next_seconds_ += static_cast<double>(samples.size()) / reader_.channels() / reader_.sample_rate();
}

void SoundMonitor::fill(const LiveRig& rig, Rational due, std::span<float> samples) {
  if (!next_ || std::abs((*next_ - due).to_double()) > kMostDriftSeconds)
    next_ = Rational((due * kSampleRate).round(), kSampleRate);
  rig.read_sound(*next_, samples);
  next_ = *next_ + Rational(std::ssize(samples) / kChannels, kSampleRate);
}

class SoundPlayer::Speaker : public QObject {
 public:
  explicit Speaker(std::function<void(const std::string&)> on_note) : on_note_(std::move(on_note)) {
    format_.setSampleRate(kSampleRate);
    format_.setChannelCount(kChannels);
    format_.setSampleFormat(QAudioFormat::Float);
    connect(timer_, &QTimer::timeout, this, [this] { guarded([&] { top_up(); }); });
  }

  /// Silent without a project.
  void follow(const std::shared_ptr<const Project>& project, const Transport& transport) {
    if (std::exchange(rig_, nullptr) || !project || transport != transport_) silence();
    transport_ = transport;
    if (!project) return;
    guarded([&] {
      if (const auto before = std::exchange(project_, project); !before || !same_sound(*before, *project)) {
        silence();
        follower_.reset();
        if (const auto source = sound_source(*project)) follower_.emplace(*source, kSampleRate, kChannels);
      }
      if (follower_ && !timer_->isActive()) start();
    });
  }

  void monitor(const std::shared_ptr<const LiveRig>& rig, double buffer_seconds) {
    // Sound that is queued here must have arrived already, so with a small buffer it lags a little.
    lag_seconds_ = std::max(std::chrono::duration<double>(kBuffered).count() - buffer_seconds / 2, 0.0);
    if (std::exchange(rig_, rig) != rig || !rig) silence();
    if (rig && !timer_->isActive()) guarded([&] { start(); });
  }

 private:
  void guarded(const std::function<void()>& work) {
    try {
      work();
    } catch (const std::exception& error) {
      silence();
      follower_.reset();
      on_note_(error.what());
    }
  }

  void start() {
    const QAudioDevice output = QMediaDevices::defaultAudioOutput();
    // Newer Qt has now loaded its own FFmpeg plugin, which prints the log.
    media::take_ffmpeg_log();
    if (output.isNull()) return;
    sink_ = std::make_unique<QAudioSink>(output, format_);
    sink_->setBufferSize(format_.bytesForDuration(kBuffered.count()));
    stream_ = sink_->start();
    if (stream_ != nullptr) timer_->start(kTopUpInterval);
  }

  void silence() {
    timer_->stop();
    // Stopping alone would play out the buffer.
    if (sink_) sink_->reset();
    sink_.reset();
  }

  void top_up() {
    if (sink_->state() == QAudio::StoppedState) return silence();
    const auto room = static_cast<qint32>(sink_->bytesFree());
    samples_.resize(static_cast<std::size_t>(format_.framesForBytes(room)) * kChannels);
    if (samples_.empty()) return;
    const std::chrono::microseconds ahead(
        format_.durationForBytes(static_cast<qint32>(sink_->bufferSize()) - room));
    if (rig_) {
      monitor_.fill(
          *rig_,
          rig_->now() + Rational::from_seconds(std::chrono::duration<double>(ahead).count() - lag_seconds_),
          samples_);
    } else {
      follower_->fill(transport_, Transport::Clock::now() + ahead, samples_);
    }
    stream_->write(reinterpret_cast<const char*>(samples_.data()),
                   std::ssize(std::as_bytes(std::span(samples_))));
  }

  std::function<void(const std::string&)> on_note_;
  QTimer* timer_ = new QTimer(this);
  QAudioFormat format_;
  std::unique_ptr<QAudioSink> sink_;
  QIODevice* stream_ = nullptr;  ///< The sink's.
  std::shared_ptr<const Project> project_;
  Transport transport_;
  std::optional<SoundFollower> follower_;
  std::shared_ptr<const LiveRig> rig_;
  SoundMonitor monitor_;
  double lag_seconds_ = 0;
  std::vector<float> samples_;
};

SoundPlayer::SoundPlayer(std::function<void(const std::string&)> on_note) : on_note_(std::move(on_note)) {}

SoundPlayer::~SoundPlayer() {
  thread_.quit();
  thread_.wait();
}

SoundPlayer::Speaker* SoundPlayer::speaker(bool audible) {
  if (speaker_ == nullptr && audible) {
    speaker_ = new Speaker(on_note_);
    speaker_->moveToThread(&thread_);
    QObject::connect(&thread_, &QThread::finished, speaker_, &QObject::deleteLater);
    thread_.start();
  }
  return speaker_;
}

void SoundPlayer::follow(const std::shared_ptr<const Project>& project, const Transport& transport) {
  const auto audible = transport.speed == 1 && transport.timeline.frame_count > 1 ? project : nullptr;
  if (Speaker* target = speaker(audible != nullptr))
    QMetaObject::invokeMethod(target, [=] { target->follow(audible, transport); });
}

void SoundPlayer::monitor(const std::shared_ptr<const LiveRig>& rig, double buffer_seconds) {
  if (Speaker* target = speaker(rig != nullptr))
    QMetaObject::invokeMethod(target, [=] { target->monitor(rig, buffer_seconds); });
}

}  // namespace seamline
