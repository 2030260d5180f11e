#include "app/document/auto_stitch.h"

#include <QCoreApplication>
#include <algorithm>

#include "app/document/analysis.h"
#include "app/document/calibrator.h"
#include "app/document/footage_files.h"
#include "app/document/live_session.h"
#include "app/document/loader.h"
#include "app/document/merge.h"
#include "compute/jobs/setup/automatic.h"

namespace seamline {
namespace {

/// In the order of kAutoStages.
std::vector<AutoStitch::Step> fresh_steps() {
  return {{AutoStitch::tr("Synchronise")},
          {AutoStitch::tr("Calibrate")},
          {AutoStitch::tr("Level")},
          {AutoStitch::tr("Match colour")},
          {AutoStitch::tr("Place seams")}};
}

}  // namespace

AutoStitch::AutoStitch(Document& document, JobRunner& jobs, std::shared_ptr<Device> device,
                       Calibrator& calibrator, QObject* parent)
    : QObject(parent),
      document_(document),
      jobs_(jobs),
      device_(std::move(device)),
      calibrator_(calibrator),
      steps_(fresh_steps()) {
  connect(&document, &Document::was_reset, this, [this] { untouched_ = false; });
  connect(&document, &Document::changed, this, &AutoStitch::follow_document);
}

bool AutoStitch::has_work() const {
  const Project& project = document_.project();
  return std::ranges::count(project.cameras, true, &Camera::enabled) > 1 &&
         std::ranges::none_of(project.sources, is_undescribed);
}

Job* AutoStitch::start(bool with_sync) {
  start_ = document_.snapshot();
  steps_ = fresh_steps();
  notes_.clear();
  const auto post = [self = QPointer(this), run = ++run_](std::function<void(AutoStitch&)> call) {
    QMetaObject::invokeMethod(QCoreApplication::instance(), [=] {
      if (self && self->run_ == run && self->running()) call(*self);
    });
  };
  AutomaticOptions options{.calibration = untouched_ ? CalibrateJob() : calibrator_.request()};
  if (!with_sync) options.skip = {AutoStage::sync};
  options.on_start = [post](AutoStage stage) {
    post([=](AutoStitch& self) { self.begin_step(static_cast<std::size_t>(stage)); });
  };
  options.on_result = [post](const StageResult& result, const Project& before, const Project& after) {
    post([result, after, start = std::make_shared<const Project>(before)](AutoStitch& self) {
      self.end_step(result, start, after);
    });
  };
  const auto unplaced = std::make_shared<std::vector<int>>();
  Job* job = jobs_.start(tr("Stitching"), [=, device = device_, project = start_,
                                           running = RunningRig(document_)](const Progress& progress) {
    try {
      LiveRig* rig = running.get(progress);
      std::ignore = rig != nullptr ? run_automatic_live(*rig, *project, options, progress)
                                   : run_automatic(device, *project, options, progress);
    } catch (const CalibrationError& error) {
      *unplaced = error.cameras();
      throw;
    }
    post([](AutoStitch& self) { emit self.finished(self.notes_); });
  });
  job_ = job;
  cancel_on_leaving(document_, *job);
  connect(job, &Job::failed, this, [this, job](const QString& reason) {
    if (job_ == job && steps_.front().state == Step::State::failed) emit out_of_sync(reason);
  });
  connect(job, &Job::ended, this, [this, job] {
    if (job_ == job) job_ = nullptr;
    emit steps_changed();
  });
  calibrator_.watch(*job, unplaced);
  emit steps_changed();
  return job;
}

void AutoStitch::begin_step(std::size_t index) {
  steps_.at(index).state = Step::State::running;
  job_->set_title(QString::fromStdString(std::string(activity_of(kAutoStages.at(index)))));
  emit steps_changed();
}

void AutoStitch::end_step(const StageResult& result, const Document::Snapshot& before, const Project& after) {
  using enum Step::State;
  Step& step = steps_.at(static_cast<std::size_t>(result.stage));
  step.state = std::array{done, passed_over, failed}.at(static_cast<std::size_t>(result.outcome));
  step.summary = QString::fromStdString(result.summary);
  for (const std::string& note : result.notes) notes_ << QString::fromStdString(note);
  if (result.sync) emit synchronised(*result.sync);
  if (step.state == done) {
    apply_result(document_, step.name, before, after,
                 [self = QPointer(this), before, report = result.calibration] {
                   if (self && report) self->calibrator_.record(before, *report);
                 });
  }
  emit steps_changed();
}

void AutoStitch::follow_document() {
  const History& history = document_.history();
  const auto is_ours = [this](const QString& name) {
    return std::ranges::count(steps_, name, &Step::name) > 0;
  };
  const QString last = history.undo_name();
  if (!last.isEmpty() && !is_ours(last) && last != Loader::adding_step() &&
      last != LiveSession::fitting_step())
    untouched_ = false;
  if (!running()) return;
  const Project& now = document_.project();
  const bool same = same_cameras(*start_, now) &&
                    std::ranges::equal(start_->cameras, now.cameras, {}, &Camera::enabled, &Camera::enabled);
  if (same && !is_ours(history.redo_name())) return;
  job_->cancel();
  // A new step would take the place of what can be redone.
  if (!history.can_redo() && has_work()) start();
}

}  // namespace seamline
