#include "app/preview/live_seams.h"

#include "app/document/edits/key_edits.h"
#include "app/document/edits/mask_edits.h"
#include "app/document/merge.h"
#include "app/preview/preview.h"

namespace seamline {
namespace {

std::vector<Image> frames_for(const Project& project, const Preview& preview) {
  std::vector<Image> frames = preview.shown_frames();
  // They may be those of the sources before an edit.
  if (frames.size() != project.sources.size()) frames.assign(project.sources.size(), {});
  return frames;
}

}  // namespace

LiveSeams::LiveSeams(Document& document, JobRunner& jobs, const Preview& preview, QObject* parent)
    : QObject(parent),
      document_(document),
      jobs_(jobs),
      preview_(preview),
      work_(std::make_shared<SeamWork>(preview.device())) {
  connect(&document, &Document::was_reset, this, [this] {
    requests_.clear();
    sweeps_.clear();
    awaits_gesture_ = false;
    newest_ = {};
    orders_.reset();
    if (job_) job_->cancel();
    work_ = std::make_shared<SeamWork>(preview_.device());
  });
}

bool LiveSeams::edit(const QString& name, Rework rework, Rational time,
                     const std::function<void(Project&)>& change) {
  const Document::Snapshot before = document_.snapshot();
  if (!document_.edit(name, change)) return false;
  if (rework != Rework::solve) emit followed(before->seams.keys, document_.project().seams.keys);
  if (document_.snapshot() == before || (rework == Rework::reroute && !rerouting_)) return true;

  const History::StepId step = document_.history().step();
  if (step != newest_.step) newest_ = {step, rework, time, frames_for(document_.project(), preview_)};
  std::erase_if(requests_, [&](const Request& request) { return request.step == step; });
  requests_.push_back(newest_);
  sweeps_.erase(step);
  if (job_ && job_yields_) job_->cancel();
  start_next();
  return true;
}

bool LiveSeams::adopt(const QString& name, const Project& start, std::vector<SeamKey> keys) {
  const Document::Snapshot present = document_.snapshot();
  // Masks that the job only handed on have been reworked meanwhile.
  std::vector<SeamKey> reworked = start.seams.keys;
  for (SeamKey& key : reworked) key.masks = seam_masks_at(present->seams, key.time);
  if (!present->seams.keys.empty()) merge_masks(start.seams.keys, reworked, keys);
  const bool done = document_.edit(name, [&](Project& project) {
    project.seams.keys = keys;
    if (present->seams.keys.size() < 2) return;
    // Paint that holds for a while has put keys at its ends.
    for (const SeamKey& key : present->seams.keys) {
      if (has_key(start, {{}, key.time}) || has_key(project, {{}, key.time})) continue;
      add_key(project, {{}, key.time});
      set_fade(project, {{}, key.time}, key.fade_seconds);
    }
  });
  if (document_.snapshot() == present || start == *present) return done;

  auto before = std::make_shared<Project>(start);
  if (!rerouting_) before->cameras = present->cameras;
  const History::StepId step = document_.history().step();
  sweeps_[step] = {step, Rework::catch_up, document_.time(), frames_for(*present, preview_), before};
  if (job_ && assessing_) job_->cancel();
  start_next();
  return true;
}

void LiveSeams::hurry() {
  if (busy() || !sweeps_.empty()) document_.end_gesture();
}

int LiveSeams::percent_swept() const {
  return job_ && job_yields_ && job_->total() > 0 ? static_cast<int>(100 * job_->done() / job_->total()) : 0;
}

void LiveSeams::assess(std::vector<std::vector<int>> orders) {
  orders_ = std::move(orders);
  start_next();
}

void LiveSeams::start_next() {
  while (!job_ && !requests_.empty()) {
    Request request = std::move(requests_.front());
    requests_.pop_front();
    start_rework(request, false);
  }
  while (!job_ && sweeping()) start_rework(Request(sweeps_.begin()->second), true);
  if (!sweeps_.empty() && document_.in_gesture() && !std::exchange(awaits_gesture_, true)) {
    document_.between_gestures([this] {
      awaits_gesture_ = false;
      start_next();
    });
  }
  if (!job_ && orders_) start_assessment();
  emit progressed();
}

void LiveSeams::start_rework(const Request& request, bool sweeps) {
  Document::Snapshot before;
  Document::Snapshot project;
  std::tie(before, project) = document_.history().ends_of(request.step);
  if (!before || !same_cameras(*before, *project)) {
    sweeps_.erase(request.step);
    return;
  }
  if (request.before) before = request.before;

  const auto rework = [=, work = work_](const Progress& progress) {
    return work->keys_after(request.rework, *before, *project, request.time, request.frames, progress);
  };
  Job* job = jobs_.start({}, rework, this, [=, this](const std::vector<SeamKey>& keys) {
    if (sweeps) sweeps_.erase(request.step);
    apply(request, *project, keys);
  });
  connect(job, &Job::failed, this, [this, step = request.step] { sweeps_.erase(step); });
  if (sweeps) connect(job, &Job::progressed, this, &LiveSeams::progressed);
  watch(job, sweeps, false);
}

void LiveSeams::apply(const Request& request, const Project& project, const std::vector<SeamKey>& keys) {
  document_.revise(request.step, [&](Project& later) {
    if (!same_cameras(later, project)) return false;
    const std::vector<SeamKey> earlier = later.seams.keys;
    merge_masks(project.seams.keys, keys, later.seams.keys);
    if (request.rework != Rework::solve) emit followed(earlier, later.seams.keys);
    return true;
  });
  // The key on show came first, so that the picture keeps up with a slider or a brush.
  const bool superseded = !requests_.empty() && requests_.front().step == request.step;
  const bool refeathers = request.rework == Rework::refeather;
  if (keys.size() > 1 && !superseded && (refeathers || request.rework == Rework::reroute)) {
    sweeps_[request.step] = {request.step, refeathers ? Rework::refeather_all : Rework::reroute_rest,
                             request.time, request.frames};
  }
}

void LiveSeams::start_assessment() {
  const auto orders = *std::exchange(orders_, std::nullopt);
  const Document::Snapshot project = document_.snapshot();
  if (project->cameras.empty()) return;
  const auto assess = [=, work = work_, time = document_.time(),
                       frames = frames_for(*project, preview_)](const Progress& progress) {
    return work->assess(*project, time, frames, orders, progress);
  };
  const auto report = [=, this](const SeamAssessment& assessment) {
    if (document_.snapshot() == project) emit assessed(assessment);
  };
  watch(jobs_.start({}, assess, this, report), true, true);
}

void LiveSeams::watch(Job* job, bool yields, bool assessing) {
  job_ = job;
  job_yields_ = yields;
  assessing_ = assessing;
  connect(job, &Job::failed, this, &LiveSeams::failed);
  connect(job, &Job::ended, this, [this] {
    job_ = nullptr;
    start_next();
  });
}

}  // namespace seamline
