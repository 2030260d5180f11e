#include "app/document/calibrator.h"

#include <algorithm>

#include "app/document/analysis.h"
#include "app/document/merge.h"
#include "compute/jobs/analyses/level_job.h"

namespace seamline {
namespace {

bool same_rig(const Project& a, const Project& b) {
  return std::ranges::equal(a.cameras, b.cameras, [](const Camera& x, const Camera& y) {
    return x.lens == y.lens && x.orientation == y.orientation;
  });
}

}  // namespace

Calibrator::Calibrator(Document& document, JobRunner& jobs, std::shared_ptr<Device> device, QObject* parent)
    : QObject(parent), document_(document), jobs_(jobs), device_(std::move(device)) {
  connect(&document, &Document::was_reset, this, [this] { before_ = after_ = nullptr; });
}

Job* Calibrator::calibrate() {
  return start(tr("Calibrating"), tr("Calibrate"),
               on_footage(document_, [device = device_, request = request()](const Project& project,
                                                                             const Progress& progress) {
                 Calibration made = seamline::calibrate(device, project, request, progress);
                 if (made.report.searched)
                   made.project.horizon = find_level(device, made.project, {}, {progress.stop}).horizon;
                 return made;
               }));
}

Job* Calibrator::recalibrate(int camera) {
  return start(
      tr("Recalibrating camera %1").arg(camera), tr("Recalibrate camera"),
      on_footage(document_, [device = device_, camera](const Project& project, const Progress& progress) {
        return recalibrate_camera(device, project, camera, progress);
      }));
}

Job* Calibrator::fit() {
  return start(tr("Fitting"), tr("Fit to points"),
               [options = request().options](const Project& project, const Progress& progress) {
                 return fit_to_control_points(project, options, progress);
               });
}

Job* Calibrator::level() {
  struct Levelled {
    Project project;
    Levelling levelling;
  };
  const auto work = [device = device_](const Project& project, const Progress& progress) {
    Levelled made{project, find_level(device, project, {.keep_front = true}, progress)};
    made.project.horizon = made.levelling.horizon;
    return made;
  };
  return start_analysis(
      document_, jobs_, tr("Levelling"), tr("Level"), work, this, [this](const Levelled& made) {
        emit noted(tr("Horizon: %1").arg(QString::fromStdString(summary_of(made.levelling))));
      });
}

Job* Calibrator::start(const QString& title, const QString& step,
                       const std::function<Calibration(const Project&, const Progress&)>& work) {
  const auto unplaced = std::make_shared<std::vector<int>>();
  const auto noting_failure = [=](const Project& project, const Progress& progress) {
    try {
      return work(project, progress);
    } catch (const CalibrationError& error) {
      *unplaced = error.cameras();
      throw;
    }
  };
  Job* job = start_project_job(
      document_, jobs_, title, step, noting_failure, this,
      [this, before = document_.snapshot()](const Calibration& made) {
        record(before, made.report);
        emit noted(tr("Calibrated: %1").arg(QString::fromStdString(summary_of(made.report))));
      });
  watch(*job, unplaced);
  return job;
}

void Calibrator::watch(Job& job, const Unplaced& unplaced) {
  if (running_) running_->cancel();
  running_ = &job;
  connect(&job, &Job::failed, this, [this, &job, unplaced, tried = document_.snapshot()] {
    if (job.cancelling() || unplaced->empty()) return;
    after_ = tried;
    warnings_.clear();
    unplaced_ = *unplaced;
    document_.select_camera(unplaced_.front());
    emit outcome_changed();
  });
  emit started(&job);
}

void Calibrator::record(Document::Snapshot before, const CalibrationReport& report) {
  before_ = std::move(before);
  after_ = document_.snapshot();
  unplaced_.clear();
  warnings_.clear();
  for (const std::string& warning : report.warnings) warnings_ << QString::fromStdString(warning);
  emit outcome_changed();
}

std::optional<Project> Calibrator::before() const {
  const Project& now = document_.project();
  if (!before_ || !same_cameras(*before_, now) || same_rig(*before_, now)) return std::nullopt;
  Project then = now;
  for (std::size_t i = 0; i < then.cameras.size(); ++i) {
    const bool enabled = then.cameras[i].enabled;
    then.cameras[i] = before_->cameras[i];
    then.cameras[i].enabled = enabled;
  }
  return then;
}

QStringList Calibrator::warnings() const {
  return after_ && same_rig(*after_, document_.project()) ? warnings_ : QStringList();
}

std::vector<int> Calibrator::unplaced() const {
  return after_ && same_cameras(*after_, document_.project()) ? unplaced_ : std::vector<int>();
}

}  // namespace seamline
