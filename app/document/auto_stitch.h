#pragma once

#include <QPointer>
#include <vector>

#include "app/document/document.h"
#include "app/document/job_runner.h"
#include "compute/jobs/analyses/sync_job.h"

namespace seamline {

class Calibrator;
struct StageResult;

/// Runs compute/jobs/setup/automatic.h on the document. Each stage becomes an undo step as it finishes, and
/// gives way to edits made meanwhile. The run starts again if the cameras change, and ends if one of its
/// steps is undone.
class AutoStitch : public QObject {
  Q_OBJECT

 public:
  struct Step {
    enum class State { waiting, running, done, passed_over, failed };
    QString name;  ///< Also of its undo step.
    State state = State::waiting;
    QString summary;
  };

  AutoStitch(Document& document, JobRunner& jobs, std::shared_ptr<Device> device, Calibrator& calibrator,
             QObject* parent = nullptr);

  Job* start(bool with_sync = true);
  [[nodiscard]] bool running() const { return job_ && !job_->cancelling(); }
  /// Of the last run.
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

  /// Whether there is more than one camera, and all the footage is described.
  [[nodiscard]] bool has_work() const;
  /// Says that the project was just made from footage.
  void mark_untouched() { untouched_ = true; }
  /// True while nothing but footage and these stages has changed it since, so a run cannot undo anyone's
  /// work.
  [[nodiscard]] bool untouched() const { return untouched_; }

 signals:
  void steps_changed();
  void synchronised(const seamline::SyncResult& result);
  /// Not after a failure or a cancel. `notes` are what the stages had to say besides their summaries.
  void finished(const QStringList& notes);
  /// The run failed because the clips seem to be of different takes.
  void out_of_sync(const QString& reason);

 private:
  void begin_step(std::size_t index);
  void end_step(const StageResult& result, const Document::Snapshot& before, const Project& after);
  void follow_document();

  Document& document_;
  JobRunner& jobs_;
  std::shared_ptr<Device> device_;
  Calibrator& calibrator_;
  QPointer<Job> job_;
  int run_ = 0;
  Document::Snapshot start_;
  std::vector<Step> steps_;
  QStringList notes_;
  bool untouched_ = false;
};

}  // namespace seamline
