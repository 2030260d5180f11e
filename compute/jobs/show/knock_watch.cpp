#include "compute/jobs/show/knock_watch.h"

#include <mutex>
#include <thread>
#include <utility>

#include "compute/jobs/show/knock_detector.h"
#include "compute/masks/shot/seam_judge.h"

namespace seamline {

struct KnockWatch::State {
  void run(const std::stop_token& quit);

  const std::shared_ptr<const LiveRig> rig;
  const std::function<void()> on_change;
  std::mutex mutex;
  std::shared_ptr<const Project> project;
  std::vector<int> knocked;
  int looks = 0;
  std::jthread thread{[this](const std::stop_token& quit) { run_gently([&] { run(quit); }); }};
};

void KnockWatch::State::run(const std::stop_token& quit) {
  std::optional<KnockDetector> detector;
  while (rig->wait_until(rig->now() + 1, quit)) {
    std::unique_lock lock(mutex);
    const std::shared_ptr<const Project> snapshot = project;
    lock.unlock();
    if (!snapshot) continue;
    try {
      if (!detector) detector.emplace(rig->device());
      detector->look(*snapshot, rig->read(rig->now()));
    } catch (const std::exception&) {
      // Whatever fails here, such as the device's memory, fails the stitch too, which reports it.
      detector.reset();
    }
    const std::vector<int> now = detector ? detector->knocked() : std::vector<int>();
    lock.lock();
    ++looks;
    const bool news = std::exchange(knocked, now) != now;
    lock.unlock();
    if (news && on_change) on_change();
  }
}

KnockWatch::KnockWatch(std::shared_ptr<const LiveRig> rig, std::function<void()> on_change)
    : state_(std::make_unique<State>(std::move(rig), std::move(on_change))) {}

KnockWatch::~KnockWatch() = default;

void KnockWatch::follow(std::shared_ptr<const Project> project) {
  const std::scoped_lock lock(state_->mutex);
  state_->project.swap(project);
}

std::vector<int> KnockWatch::knocked() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->knocked;
}

int KnockWatch::looks() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->looks;
}

}  // namespace seamline
