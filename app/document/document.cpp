#include "app/document/document.h"

#include <algorithm>

#include "app/document/live_session.h"
#include "app/document/paths.h"
#include "compute/core/error.h"
#include "compute/project/project_file.h"

namespace seamline {

std::int64_t stamp_of(const std::filesystem::path& file) {
  std::error_code missing;
  const auto time = last_write_time(file, missing);
  return missing ? 0 : time.time_since_epoch().count();
}

Document::Document(QObject* parent)
    : QObject(parent), saved_(history_.current()), live_(new LiveSession(*this)) {
  connect(this, &QObject::objectNameChanged, this, &Document::state_changed);
}

void Document::reset(Project project, const Origin& origin) {
  history_ = History(std::move(project));
  origin_ = origin;
  saved_ = history_.current();
  gesture_ = Gesture::none;
  waiting_.clear();
  selected_ = saved_->cameras.empty() ? -1 : 0;
  time_ = 0;
  emit was_reset();
  setObjectName(QString());
  announce();
  emit selection_changed();
}

bool Document::edit(const QString& name, const std::function<void(Project&)>& change) {
  Project next = project();
  try {
    change(next);
    validate(next);
  } catch (const Error& error) {
    emit refused(QString::fromUtf8(error.what()));
    return false;
  }
  if (next == project()) return true;
  if (gesture_ == Gesture::editing) {
    history_.amend(std::move(next));
  } else {
    history_.push(name, std::move(next));
    if (gesture_ == Gesture::begun) gesture_ = Gesture::editing;
  }
  announce();
  return true;
}

void Document::begin_gesture() {
  end_gesture();
  gesture_ = Gesture::begun;
}

void Document::end_gesture() {
  // Later, so that an undo that ends the gesture takes back the gesture.
  if (!waiting_.empty()) QMetaObject::invokeMethod(this, &Document::run_waiting, Qt::QueuedConnection);
  if (std::exchange(gesture_, Gesture::none) != Gesture::editing) return;
  history_.drop_if_idle();
  emit state_changed();
}

void Document::revise(History::StepId step, const std::function<bool(Project&)>& change) {
  const Snapshot before = snapshot();
  history_.revise(step, change);
  if (snapshot() != before) announce();
}

void Document::between_gestures(std::function<void()> work) {
  waiting_.push_back(std::move(work));
  run_waiting();
}

void Document::run_waiting() {
  while (gesture_ == Gesture::none && !waiting_.empty()) {
    const std::function<void()> work = std::move(waiting_.front());
    waiting_.pop_front();
    work();
  }
}

void Document::undo() {
  end_gesture();
  if (!history_.can_undo()) return;
  history_.undo();
  announce();
}

void Document::redo() {
  end_gesture();
  if (!history_.can_redo()) return;
  history_.redo();
  announce();
}

void Document::go_to(History::StepId step) {
  end_gesture();
  for (std::size_t i = 0; i < history_.size(); ++i) {
    if (history_.step_at(i) != step || i == history_.index()) continue;
    history_.go_to(i);
    return announce();
  }
}

bool Document::modified() const {
  return origin_.unsaved || project() != *saved_;
}

bool Document::is_blank() const {
  return origin_.path().empty() && !origin_.unsaved && project().cameras.empty() && !history_.can_undo();
}

QString Document::name() const {
  if (!origin_.path().empty()) return to_text(origin_.path().stem());
  // The object's own name is that of the take, folder or clip that a new project was made from.
  return objectName().isEmpty() ? tr("Untitled") : objectName();
}

bool Document::file_was_changed() const {
  const std::int64_t stamp = stamp_of(origin_.file);
  return stamp != 0 && stamp != origin_.stamp;
}

void Document::save_as(const std::filesystem::path& file) {
  save_project(project(), file);
  mark_saved(snapshot(), file);
}

void Document::mark_saved(Snapshot saved, const std::filesystem::path& file) {
  origin_ = {.file = file, .stamp = stamp_of(file)};
  saved_ = std::move(saved);
  emit state_changed();
}

void Document::select_camera(int camera) {
  if (camera == selected_ || camera < 0 || camera >= std::ssize(project().cameras)) return;
  selected_ = camera;
  emit selection_changed();
}

void Document::set_time(Rational time) {
  if (std::exchange(time_, time) != time) emit time_changed();
}

void Document::announce() {
  const int before = selected_;
  selected_ = std::min(std::max(selected_, 0), static_cast<int>(project().cameras.size()) - 1);
  emit changed();
  emit state_changed();
  if (selected_ != before) emit selection_changed();
}

}  // namespace seamline
