#include "app/document/analysis.h"

#include "app/document/live_session.h"
#include "app/document/merge.h"
#include "compute/core/error.h"
#include "compute/media/live/live_source.h"

namespace seamline {

void apply_result(Document& document, const QString& step, Document::Snapshot start, Project result,
                  std::function<void()> applied) {
  document.between_gestures(
      [&document, step, start = std::move(start), result = std::move(result), applied = std::move(applied)] {
        bool overruled = false;
        const bool done = document.edit(step, [&](Project& project) {
          std::optional<Merged> merged = merge(*start, result, project);
          if (!merged) throw Error("the cameras changed while '{}' ran; run it again", step.toStdString());
          project = std::move(merged->project);
          overruled = merged->overruled;
        });
        if (done && overruled) emit document.overruled(step);
        if (done && applied) applied();
      });
}

RunningRig::RunningRig(const Document& document)
    : live_(is_live(document.project())),
      rig_(live_ && document.live().waiting().empty() ? document.live().rig() : nullptr) {}

LiveRig* RunningRig::get(const Progress& progress) const {
  constexpr double kPatienceSeconds = 15;
  if (!live_) return nullptr;
  if (!rig_) throw Error("the cameras are not connected; press Connect first");
  rig_->wait_for_pictures(kPatienceSeconds, progress.stop);
  return rig_.get();
}

void cancel_on_leaving(const Document& document, Job& job) {
  QObject::connect(&document, &Document::leaving, &job, &Job::cancel);
  QObject::connect(&document, &Document::was_reset, &job, &Job::cancel);
  if (document.live().rig())
    QObject::connect(&document.live(), &LiveSession::rig_changed, &job, &Job::cancel);
}

}  // namespace seamline
