#include "app/preview/preview.h"

#include <algorithm>
#include <cmath>

#include "app/preview/preview_worker.h"
#include "app/preview/sound_player.h"
#include "compute/media/live/live_source.h"

namespace seamline {
namespace {

using Clock = Transport::Clock;
using Orders = PreviewWorker::Orders;

constexpr double kFastest = 8;
constexpr std::chrono::seconds kRateInterval{1};

}  // namespace

struct Preview::State {
  State(Preview& owner, std::shared_ptr<Device> chosen)
      : self(owner),
        device(std::move(chosen)),
        sound(on_gui_thread(&State::note)),
        worker(device, {.timeline = on_gui_thread(&State::take_timeline),
                        .picture = on_gui_thread(&State::take_picture),
                        .thumbnails = on_gui_thread(&State::take_thumbnails),
                        .failure = on_gui_thread(&State::take_failure),
                        .footage = {.on_note = on_gui_thread(&State::note),
                                    .on_change = on_gui_thread(&State::take_states)}}) {}

  template <class... Arguments>
  std::function<void(const Arguments&...)> on_gui_thread(void (State::*method)(const Arguments&...)) {
    return [this, method](const Arguments&... arguments) {
      QMetaObject::invokeMethod(
          &self, [=, this] { (this->*method)(arguments...); }, Qt::QueuedConnection);
    };
  }

  void order_picture() {
    if (!worker.submit(orders)) return;
    settled = false;
    submitted = orders;
  }

  void submit() {
    order_picture();
    if (self.is_live()) return sound.monitor(listening ? rig : nullptr, orders.project->live.buffer_seconds);
    sound.follow(muted ? nullptr : orders.project, orders.transport);
  }

  /// Starts the clock afresh from a frame.
  void go(std::int64_t to, double speed) {
    Transport& transport = orders.transport;
    const bool still = self.is_live() || (timeline_known && transport.timeline.frame_count <= 1);
    const double speed_before = std::exchange(transport.speed, still ? 0 : speed);
    transport.start_frame = to;
    transport.start = rate_since = Clock::now();
    pictures_since = 0;
    submit();
    if (transport.speed == 0) restart_rate();
    set_frame(transport.frame_after(0));
    if (transport.speed != speed_before) emit self.transport_changed();
  }

  void set_frame(std::int64_t to) {
    if (std::exchange(frame, to) != to) emit self.frame_changed();
  }

  void set_performance(double rate, bool in_place) {
    if (rate == frames_per_second && in_place == interop) return;
    frames_per_second = rate;
    interop = in_place;
    emit self.performance_changed();
  }

  void restart_rate() {
    rate_since = Clock::now();
    live_pictures = worker.live_pictures();
    live_drops = worker.live_drops();
    if (std::exchange(dropping, false)) emit self.performance_changed();
    set_performance(0, interop);
  }

  void follow_live_rate() {
    const auto now = Clock::now();
    if (!self.is_live() || !rig || orders.held || now - rate_since < kRateInterval) return;
    const std::chrono::duration<double> interval = now - std::exchange(rate_since, now);
    const std::int64_t before = std::exchange(live_pictures, worker.live_pictures());
    const std::int64_t drops_before = std::exchange(live_drops, worker.live_drops());
    dropping = live_drops > drops_before;
    frames_per_second = static_cast<double>(live_pictures - before) / interval.count();
    emit self.performance_changed();
  }

  void take_timeline(const Orders& from, const Timeline& timeline) {
    if (from.opening != orders.opening) return;
    take_states();
    if (std::exchange(timeline_known, true) && timeline == orders.transport.timeline) return;
    const Rational time = self.time();
    orders.transport.timeline = timeline;
    go(timeline.frame_at(time), self.speed());
    emit self.timeline_changed();
    review_problem();
  }

  void take_picture(const Orders& from, const Picture& picture) {
    // A picture that was on its way when play stopped is past the playhead.
    const bool overtaken = from.transport.speed != 0 && !self.playing();
    if (from.opening == orders.opening && !overtaken) {
      shown_frames = picture.frames;
      settled = picture.settled && from == submitted;
      emit self.picture_ready(picture);
      if (picture.ticket != 0 || picture.faces) set_performance(frames_per_second, picture.ticket != 0);
      if (self.playing() && from.transport == orders.transport) follow_play(picture);
      if (!std::exchange(failure, {}).empty()) review_problem();
    }
    worker.picture_taken();
  }

  void follow_play(const Picture& picture) {
    const std::int64_t shown = self.timeline().frame_at(picture.time);
    if (shown != frame) ++pictures_since;
    if (const auto now = Clock::now(); now - rate_since >= kRateInterval) {
      const std::chrono::duration<double> interval = now - std::exchange(rate_since, now);
      set_performance(std::exchange(pictures_since, 0) / interval.count(), interop);
    }
    set_frame(shown);
    const PlayRange loop = orders.transport.loop();
    if (!orders.transport.looping && shown == (self.speed() > 0 ? loop.end - 1 : loop.first)) self.pause();
  }

  void take_thumbnails(const Orders& from, const std::vector<PreviewWorker::Thumbnail>& thumbnails) {
    if (from.opening != orders.opening) return;
    sources.resize(thumbnails.size());
    for (std::size_t i = 0; i < sources.size(); ++i) {
      sources[i].frame = thumbnails[i].frame;
      sources[i].thumbnail = thumbnails[i].picture;
    }
    follow_live_rate();
    take_states();
  }

  void take_states() {
    const std::vector<SourceState> states = worker.states();
    sources.resize(states.size());
    for (std::size_t i = 0; i < sources.size(); ++i) sources[i].state = states[i];
    emit self.sources_changed();
    review_problem();
  }

  void take_failure(const Orders& from, const std::string& message) {
    if (from.opening != orders.opening) return;
    failure = message;
    self.pause();
    review_problem();
  }

  void note(const std::string& text) { emit self.noted(QString::fromStdString(text)); }

  [[nodiscard]] std::string find_problem() const {
    // A live camera that fails is no problem of the picture's, which goes on without it.
    if (!failure.empty() || !orders.project || self.is_live()) return failure;
    std::vector<std::string> errors;
    for (std::size_t i = 0; i < std::min(sources.size(), orders.project->sources.size()); ++i) {
      const std::string& error = sources[i].state.error;
      if (!error.empty() && is_used(*orders.project, static_cast<int>(i))) errors.push_back(error);
    }
    if (errors.size() > 1) return errors[0] + " (" + std::to_string(errors.size()) + " inputs have failed)";
    if (!errors.empty()) return errors[0];
    if (self.timeline().frame_count == 0) return "the cameras share no time; check their time offsets";
    return {};
  }

  void review_problem() {
    const QString found = QString::fromStdString(find_problem());
    if (std::exchange(problem, found) != found) emit self.problem_changed();
  }

  Preview& self;
  std::shared_ptr<Device> device;
  Orders orders;
  Orders submitted;  ///< A paused picture is not made again for a new range, so `orders` may be ahead.
  bool timeline_known = false;
  bool settled = false;
  bool live = false;  ///< As last announced.
  std::int64_t frame = 0;
  bool muted = false;
  std::shared_ptr<const LiveRig> rig;
  bool listening = false;
  bool dropping = false;
  std::int64_t live_pictures = 0, live_drops = 0;  ///< The worker's, at rate_since.
  std::vector<SourcePreview> sources;
  std::vector<Image> shown_frames;
  std::string failure;  ///< Of the last pass.
  QString problem;
  bool interop = false;
  double frames_per_second = 0;
  int pictures_since = 0;
  Clock::time_point rate_since;
  SoundPlayer sound;
  PreviewWorker worker;
};

Preview::Preview(std::shared_ptr<Device> device, QObject* parent)
    : QObject(parent), state_(std::make_unique<State>(*this, std::move(device))) {}

Preview::~Preview() = default;

void Preview::set_project(std::shared_ptr<const Project> project) {
  if (project == state_->orders.project) return;
  state_->orders.project = std::move(project);
  state_->submit();
  if (std::exchange(state_->live, is_live()) != is_live()) {
    state_->go(0, 0);
    emit live_changed();
  }
  emit project_changed();
  state_->review_problem();
}

void Preview::rewind() {
  Orders& orders = state_->orders;
  ++orders.opening;
  orders.project.reset();
  orders.transport.timeline = {};
  orders.transport.range.reset();
  state_->timeline_known = false;
  state_->sources.clear();
  state_->shown_frames.clear();
  state_->failure.clear();
  state_->go(0, 0);
  state_->review_problem();
  emit rewound();
  emit timeline_changed();
  emit transport_changed();
  emit sources_changed();
}

const std::shared_ptr<const Project>& Preview::project() const {
  return state_->orders.project;
}

const std::shared_ptr<Device>& Preview::device() const {
  return state_->device;
}

bool Preview::is_live() const {
  return project() && seamline::is_live(*project());
}

void Preview::set_rig(std::shared_ptr<const LiveRig> rig) {
  state_->rig = rig;
  state_->worker.set_rig(std::move(rig));
  ++state_->orders.rigs;
  state_->submit();
  if (is_live()) state_->restart_rate();
}

void Preview::set_held(bool held) {
  state_->orders.held = held;
  state_->submit();
  if (is_live()) state_->restart_rate();
}

void Preview::set_listening(bool listening) {
  state_->listening = listening;
  state_->submit();
}

std::int64_t Preview::dropped_frames() const {
  return state_->worker.live_drops();
}

bool Preview::is_dropping() const {
  return state_->dropping;
}

const Timeline& Preview::timeline() const {
  return state_->orders.transport.timeline;
}

std::int64_t Preview::frame() const {
  return state_->frame;
}

double Preview::speed() const {
  return state_->orders.transport.speed;
}

std::optional<PlayRange> Preview::range() const {
  return state_->orders.transport.range;
}

void Preview::play(double speed) {
  if (speed != this->speed()) state_->go(frame(), std::clamp(speed, -kFastest, kFastest));
}

void Preview::shuttle(int direction) {
  play(speed() * direction > 0 ? 2 * speed() : direction);
}

void Preview::seek(std::int64_t frame) {
  if (playing() || frame != this->frame()) state_->go(frame, speed());
}

void Preview::step(std::int64_t frames) {
  state_->go(frame() + frames, 0);
}

void Preview::set_range(std::optional<PlayRange> range) {
  if (std::exchange(state_->orders.transport.range, range) == range) return;
  if (playing()) state_->go(frame(), speed());
  emit transport_changed();
}

void Preview::set_looping(bool looping) {
  if (std::exchange(state_->orders.transport.looping, looping) != looping && playing())
    state_->go(frame(), speed());
}

void Preview::set_cache_bytes(std::size_t bytes) {
  state_->orders.cache_bytes = bytes;
  state_->submit();
}

void Preview::set_quality(PreviewQuality quality) {
  state_->orders.quality = quality;
  state_->submit();
}

void Preview::set_muted(bool muted) {
  state_->muted = muted;
  state_->submit();
}

const std::vector<SourcePreview>& Preview::sources() const {
  return state_->sources;
}

const QString& Preview::problem() const {
  return state_->problem;
}

double Preview::frames_per_second() const {
  return state_->frames_per_second;
}

bool Preview::is_settled() const {
  return state_->settled;
}

bool Preview::uses_interop() const {
  return state_->interop;
}

void Preview::set_inspection(const Inspection& inspection) {
  state_->orders.inspection = inspection;
  state_->order_picture();
}

const std::vector<Image>& Preview::shown_frames() const {
  return state_->shown_frames;
}

void Preview::set_request(const ViewRequest& request) {
  state_->orders.request = request;
  state_->order_picture();
}

void Preview::set_canvas(std::shared_ptr<CubeCanvas> canvas) {
  state_->orders.canvas = std::move(canvas);
  ++state_->orders.redraws;
  state_->order_picture();
}

}  // namespace seamline
