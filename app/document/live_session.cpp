#include "app/document/live_session.h"

#include <QCoreApplication>
#include <QPointer>
#include <QStandardPaths>
#include <algorithm>

#include "app/document/document.h"
#include "app/document/paths.h"
#include "compute/core/error.h"
#include "compute/core/secrets.h"
#include "compute/jobs/setup/rig.h"
#include "compute/jobs/show/knock_watch.h"
#include "compute/media/live/live_source.h"

namespace seamline {
namespace {

bool has_secrets(const std::string& address, const std::string& secrets_id, AddressUse use) {
  try {
    std::ignore = with_secrets(address, secrets_id, use);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// For a callback that comes on any thread, and may outlive the session.
std::function<void(const std::string&)> notes_to(LiveSession* session) {
  return [session = QPointer(session)](const std::string& text) {
    QMetaObject::invokeMethod(QCoreApplication::instance(), [=] {
      // The rig would complain of the sources that it has been denied.
      if (session && session->waiting().empty()) emit session->noted(QString::fromStdString(text));
    });
  };
}

}  // namespace

bool has_secrets(const Destination& destination) {
  return has_secrets(destination.address, destination.secrets_id, AddressUse::output);
}

LiveSession::LiveSession(Document& document) : QObject(&document), document_(document) {
  connect(&document, &Document::was_reset, this, [this] {
    allowed_.clear();
    fitted_.clear();
    close();
  });
  connect(&document, &Document::changed, this, &LiveSession::follow);
  connect(&poll_, &QTimer::timeout, this, [this] {
    std::erase_if(closing_, [](const std::future<void>& closed) {
      return closed.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    look();
    emit polled();
    fit_guessed_cameras();
    if (!on_air() && !is_live(document_.project())) follow();
  });
}

LiveSession::~LiveSession() = default;

void LiveSession::set_device(std::shared_ptr<Device> device) {
  device_ = std::move(device);
  follow();
}

bool LiveSession::is_allowed(const Source& source) const {
  return !source.has_address() || allowed_.contains(source.files.front());
}

std::vector<int> LiveSession::waiting() const {
  const std::vector<Source>& sources = document_.project().sources;
  std::vector<int> found;
  for (int i = 0; i < std::ssize(sources); ++i) {
    if (!is_allowed(sources[i])) found.push_back(i);
  }
  return found;
}

void LiveSession::allow(std::span<const Source> sources) {
  for (const Source& source : sources) {
    if (source.has_address()) allowed_.insert(source.files.front());
  }
  follow();
}

void LiveSession::hang_up() {
  if (!can_hang_up()) return;
  allowed_.clear();
  follow();
}

const InputState& LiveSession::input(int source) const {
  static const InputState blank;
  const std::vector<Source>& sources = document_.project().sources;
  const bool running =
      source < std::min(std::ssize(inputs_), std::ssize(sources)) && is_allowed(sources[source]);
  return running ? inputs_[source] : blank;
}

void LiveSession::set_streaming(bool on) {
  if (show_) show_->set_streaming(on);
  look();
}

void LiveSession::set_recording(bool on) {
  if (show_) show_->set_recording(on);
  look();
}

std::filesystem::path LiveSession::recording_folder(const Project& project) {
  static const std::filesystem::path videos =
      to_path(QStandardPaths::writableLocation(QStandardPaths::MoviesLocation)) / "Seamline";
  return project.live.recording_folder.empty() ? videos : project.live.recording_folder;
}

void LiveSession::follow() {
  const Project& project = document_.project();
  const std::vector<int> withheld = waiting();
  // No edit takes a show off the air, not even one that leaves only files.
  const bool wanted = device_ && (on_air() || (is_live(project) && (withheld.empty() || !allowed_.empty())));
  if (!wanted && !rig_ && !is_live(project) && sources_.empty()) return;
  find_locked(project);
  if (!wanted) {
    close();
    return look();
  }

  auto running = std::make_shared<Project>(project);
  running->live.recording_folder = recording_folder(project);
  // A file without a name keeps the source's place in the list, and opens nothing.
  for (const int source : withheld) running->sources[source] = {.files = {""}};
  const bool opening = !rig_;
  if (opening) open();
  rig_->follow(*running);
  show_->follow(running);
  watch_->follow(running);
  if (opening) emit rig_changed();
  look();
}

void LiveSession::find_locked(const Project& project) {
  const std::vector<Source> none;
  const std::vector<Source>& sources = is_live(project) ? project.sources : none;
  const auto name = [](const Source& source) { return std::tie(source.files, source.live); };
  if (std::ranges::equal(sources, sources_, {}, name, name)) return;
  sources_ = sources;
  locked_.clear();
  for (int i = 0; i < std::ssize(sources); ++i) {
    const Source& source = sources[i];
    if (source.has_address() &&
        !has_secrets(source.files.front(), source.live->secrets_id, AddressUse::input))
      locked_.insert(i);
  }
}

void LiveSession::open() {
  rig_ = std::make_shared<LiveRig>(device_, LiveRigOptions{.on_note = notes_to(this)});
  show_ = std::make_unique<Show>(rig_, ShowOptions{.on_note = notes_to(this)});
  watch_ = std::make_unique<KnockWatch>(rig_);
  poll_.start(kPollInterval);
}

void LiveSession::close() {
  if (!rig_) return;
  poll_.stop();
  std::shared_ptr<LiveRig> rig = std::move(rig_);
  inputs_.clear();
  status_ = {};
  knocked_.clear();
  emit rig_changed();
  emit changed();
  // Each of these waits for its threads. A job that is being cancelled may hold the rig a little longer.
  closing_.push_back(std::async(std::launch::async, [rig = std::move(rig), show = std::move(show_),
                                                     watch = std::move(watch_)]() mutable {
    show.reset();
    watch.reset();
    rig.reset();
  }));
}

void LiveSession::look() {
  const ShowStatus before = status_;
  if (rig_) {
    inputs_ = rig_->states();
    status_ = show_->status();
    knocked_ = watch_->knocked();
    std::erase_if(knocked_, [this](int camera) { return camera >= std::ssize(document_.project().cameras); });
  }
  emit changed();
  report_recordings(before);
}

void LiveSession::report_recordings(const ShowStatus& before) {
  for (const OutputStatus& was : before.outputs) {
    if (!was.from_record_button || was.phase == OutletPhase::closed) continue;
    // One that closes while others go on leaves the list.
    const auto now = std::ranges::find(status_.outputs, was.destination, &OutputStatus::destination);
    const bool listed = now != status_.outputs.end();
    if (listed && now->phase != OutletPhase::closed) continue;
    if (const OutputStatus last = listed ? *now : was; last.frames > 0)
      emit recorded(last, before.cameras_folder);
  }
}

/// A camera that was down when it was added has only a guess for its size.
void LiveSession::fit_guessed_cameras() {
  if (document_.in_gesture()) return;
  const Document::Snapshot project = document_.snapshot();
  for (const Camera& camera : project->cameras) {
    const Source& source = project->sources[camera.source];
    const std::optional<SourceInfo>& info = input(camera.source).info;
    if (!source.has_address() || !info || !fitted_.insert(source.files.front()).second) continue;
    const Size size = info->format.size;
    if (camera.provenance != Provenance::guessed || size == camera.size) continue;
    document_.edit(fitting_step(), [&](Project& edited) { fit_cameras(edited, camera.source, size); });
  }
}

}  // namespace seamline
