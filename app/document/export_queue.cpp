#include "app/document/export_queue.h"

#include <QElapsedTimer>
#include <algorithm>
#include <utility>

#include "app/document/job_runner.h"
#include "app/document/paths.h"
#include "compute/jobs/export/export_files.h"
#include "compute/jobs/farm/farm.h"

namespace seamline {

using State = ExportItem::State;

int ExportQueue::add(std::shared_ptr<Device> device, Project project, const ExportOptions& options,
                     const std::optional<FarmOptions>& farm) {
  std::vector<std::filesystem::path> files = export_files(project, options);
  for (const std::filesystem::path& file : files) {
    if (will_write(file)) throw Error("{}: another export is writing it; choose another name", file.string());
  }
  const int id = ++last_id_;
  items_.push_back({id, std::move(device), std::make_shared<const Project>(std::move(project)), options,
                    std::move(files), farm});
  start_next();
  return id;
}

const ExportItem* ExportQueue::find(int id) const {
  const auto found = std::ranges::find(items_, id, &ExportItem::id);
  return found == items_.end() ? nullptr : &*found;
}

ExportItem* ExportQueue::item(int id) {
  const ExportItem* found = find(id);
  return found == nullptr ? nullptr : &items_[found - items_.data()];
}

int ExportQueue::pending_count() const {
  return static_cast<int>(std::ranges::count_if(items_, &ExportItem::is_pending));
}

bool ExportQueue::will_write(const std::filesystem::path& file) const {
  return std::ranges::any_of(items_, [&](const ExportItem& other) {
    return other.is_pending() &&
           std::ranges::any_of(other.files, [&](const auto& taken) { return may_collide(file, taken); });
  });
}

int ExportQueue::neighbour(int id, int direction) const {
  const ExportItem* own = find(id);
  if (own == nullptr || own->state != State::waiting) return 0;
  for (std::ptrdiff_t i = own - items_.data() + direction; i >= 0 && i < std::ssize(items_); i += direction) {
    if (items_[i].state == State::waiting) return items_[i].id;
  }
  return 0;
}

bool ExportQueue::can_move(int id, int direction) const {
  return neighbour(id, direction) != 0;
}

void ExportQueue::move(int id, int direction) {
  if (!can_move(id, direction)) return;
  std::swap(*item(id), *item(neighbour(id, direction)));
  emit changed();
}

void ExportQueue::cancel(int id) {
  ExportItem* own = item(id);
  if (own == nullptr || !own->is_pending()) return;
  if (own->job != nullptr) return own->job->cancel();
  own->state = State::cancelled;
  emit changed();
}

void ExportQueue::cancel_all() {
  for (const ExportItem& each : items_) cancel(each.id);
}

void ExportQueue::retry(int id) {
  const ExportItem* own = find(id);
  if (own == nullptr || (own->state != State::failed && own->state != State::cancelled)) return;
  const ExportItem old = *own;
  add(old.device, *old.project, old.options, old.farm);
  remove(id);
}

void ExportQueue::remove(int id) {
  std::erase_if(items_,
                [&](const ExportItem& each) { return each.id == id && each.state != State::running; });
  emit changed();
}

void ExportQueue::remove_ended() {
  std::erase_if(items_, [](const ExportItem& each) { return !each.is_pending(); });
  emit changed();
}

void ExportQueue::set_held(bool held) {
  held_ = held;
  start_next();
}

void ExportQueue::start_next() {
  bool busy = std::ranges::any_of(
      items_, [](const ExportItem& each) { return each.state == State::running && !each.farm; });
  for (ExportItem& next : items_) {
    if (!held_ && next.state == State::waiting && (next.farm || !std::exchange(busy, true))) run(next);
  }
  emit changed();
}

void ExportQueue::run(ExportItem& next) {
  const auto result = std::make_shared<ExportResult>();
  next.state = State::running;
  const auto work = [result, own = next](const Progress& progress) {
    if (own.farm) {
      FarmRender farm(*own.project, own.options, *own.farm, progress);
      farm.submit();
      *result = farm.wait();
    } else {
      *result = export_project(own.device, *own.project, own.options, progress);
    }
  };
  Job* job = jobs_.start((next.farm ? tr("Exporting %1 on the farm") : tr("Exporting %1"))
                             .arg(to_text(next.options.path.filename())),
                         work);
  next.job = job;
  if (next.options.product != ExportProduct::st_maps) job->set_rate_unit(tr("fps"));

  QElapsedTimer clock;
  clock.start();
  const int id = next.id;
  const auto outcome = std::make_shared<State>(State::cancelled);
  connect(job, &Job::progressed, this, &ExportQueue::changed);
  connect(job, &Job::succeeded, this, [outcome] { *outcome = State::done; });
  connect(job, &Job::failed, this, [this, id, outcome](const QString& reason) {
    *outcome = State::failed;
    item(id)->problem = reason;
  });
  connect(job, &Job::ended, this, [=, this] {
    ExportItem& own = *item(id);
    own.state = *outcome;
    own.job = nullptr;
    own.notes = job->notes();
    own.result = *result;
    own.seconds = static_cast<double>(clock.elapsed()) / 1000;
    emit ended(ExportItem(own));
    start_next();
  });
}

}  // namespace seamline
