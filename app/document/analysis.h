// Jobs that work on a snapshot while editing goes on, and then change the project.
#pragma once

#include <QPointer>

#include "app/document/document.h"
#include "app/document/job_runner.h"
#include "compute/jobs/show/live_analysis.h"

namespace seamline {

/// Makes what `result` changed since `start` one undo step, but keeps every edit made meanwhile
/// (app/document/merge.h). It waits for a drag to end. `applied` is not called if the list of cameras has
/// changed, which the document reports as a refusal, or once another project is open.
void apply_result(Document& document, const QString& step, Document::Snapshot start, Project result,
                  std::function<void()> applied = {});

/// Cancels the job when another project is asked for.
void cancel_on_leaving(const Document& document, Job& job);

/// The cameras of a document's live project, for a job to take to its thread.
class RunningRig {
 public:
  explicit RunningRig(const Document& document);

  /// Null for a project of files. It waits for the first pictures, and throws Error if the cameras are not
  /// connected.
  [[nodiscard]] LiveRig* get(const Progress& progress) const;

  /// Returns `work(const Project&)`, for a project of files that holds what the cameras show now.
  template <class Work>
  auto glance(const Project& project, const Progress& progress, const Work& work) const {
    const LiveRig* rig = get(progress);
    return rig != nullptr ? work(LiveTake(*rig, project, 1, 1, progress).project()) : work(project);
  }

 private:
  bool live_;
  std::shared_ptr<LiveRig> rig_;
};

/// `work` for a job that reads the footage. For a live project it reads pictures just taken.
template <class Work>
auto on_footage(const Document& document, Work work) {
  return [rig = RunningRig(document), work](const Project& project, const Progress& progress) {
    return analyse_live(rig.get(progress), project, progress, work);
  };
}

/// Runs `work(const Project&, const Progress&)` on the project as it is now, and applies what that returns:
/// a Project, or a struct with one called `project`. Then `use` gets the same value, unless `context` is
/// gone. Opening another project cancels the job.
template <class Work, class Use>
Job* start_project_job(Document& document, JobRunner& jobs, const QString& title, const QString& step,
                       Work work, QObject* context, Use use) {
  using Result = std::invoke_result_t<Work&, const Project&, const Progress&>;
  const Document::Snapshot start = document.snapshot();
  const auto apply = [&document, step, start, use, alive = QPointer(context)](const Result& result) {
    const auto applied = [=] {
      if (alive) use(result);
    };
    if constexpr (std::is_same_v<Result, Project>) {
      apply_result(document, step, start, result, applied);
    } else {
      apply_result(document, step, start, result.project, applied);
    }
  };
  Job* job = jobs.start(
      title, [start, work](const Progress& progress) { return work(*start, progress); }, &document, apply);
  cancel_on_leaving(document, *job);
  return job;
}

/// The same for work that reads the footage.
template <class Work, class Use>
Job* start_analysis(Document& document, JobRunner& jobs, const QString& title, const QString& step, Work work,
                    QObject* context, Use use) {
  return start_project_job(document, jobs, title, step, on_footage(document, std::move(work)), context,
                           std::move(use));
}

template <class Work>
Job* start_analysis(Document& document, JobRunner& jobs, const QString& title, const QString& step,
                    Work work) {
  return start_analysis(document, jobs, title, step, std::move(work), &document, [](const auto&) {});
}

}  // namespace seamline
