#pragma once

#include <QPointer>

#include "app/document/document.h"
#include "app/document/job_runner.h"
#include "compute/jobs/analyses/calibrate_job.h"

namespace seamline {

/// Starts the jobs that calibrate and level the document's rig, and remembers how the last calibration went.
/// A new calibration cancels the one under way.
class Calibrator : public QObject {
  Q_OBJECT

 public:
  /// Where a job's thread leaves the cameras that it could not place.
  using Unplaced = std::shared_ptr<std::vector<int>>;

  Calibrator(Document& document, JobRunner& jobs, std::shared_ptr<Device> device, QObject* parent = nullptr);

  /// From the footage. A rig that is found afresh is levelled too, in the same undo step.
  Job* calibrate();
  /// Finds where one camera points now, and leaves the others as they are.
  Job* recalibrate(int camera);
  /// From the control points alone.
  Job* fit();
  /// Keeps the front.
  Job* level();
  /// Says, whenever a calibration starts, what it is asked for.
  void set_request(std::function<CalibrateJob()> request) { request_ = std::move(request); }
  [[nodiscard]] CalibrateJob request() const { return request_ ? request_() : CalibrateJob(); }

  /// For any job that calibrates.
  void watch(Job& job, const Unplaced& unplaced);
  void record(Document::Snapshot before, const CalibrationReport& report);

  /// The cameras as they were before the last calibration, with the points that the project has now. Nothing
  /// if they are still so, or are other cameras.
  [[nodiscard]] std::optional<Project> before() const;
  /// The last calibration's, for as long as the cameras are as it left them.
  [[nodiscard]] QStringList warnings() const;
  /// The cameras on which the last calibration failed.
  [[nodiscard]] std::vector<int> unplaced() const;

 signals:
  void started(seamline::Job* job);
  /// before(), warnings() or unplaced().
  void outcome_changed();
  /// One line on what a job did.
  void noted(const QString& text);

 private:
  Job* start(const QString& title, const QString& step,
             const std::function<Calibration(const Project&, const Progress&)>& work);

  Document& document_;
  JobRunner& jobs_;
  std::shared_ptr<Device> device_;
  std::function<CalibrateJob()> request_;
  QPointer<Job> running_;
  Document::Snapshot before_;
  Document::Snapshot after_;
  QStringList warnings_;
  std::vector<int> unplaced_;
};

}  // namespace seamline
