#include "app/preview/seam_work.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "app/document/edits/mask_edits.h"
#include "compute/jobs/seams/masks_job.h"

namespace seamline {

/// The seams that a step began with.
struct SeamWork::Start {
  Project project;
  Rational time;
  Owners owners;
  std::vector<CameraSet> allowed;
};

namespace {

/// Lets go of the detours around paint that is gone. Other seams stay: they may not be the best for this
/// frame, but were chosen for others.
Owners without_detours(Optimiser& optimiser, Owners owners, const std::vector<CameraSet>& allowed_before,
                       const Progress& progress) {
  const Grid grid = optimiser.coverage()->grid;
  std::vector<int> frontier;
  for (int point = 0; const CameraSet allowed : optimiser.allowed()) {
    if ((allowed & ~allowed_before[point]) != 0) frontier.push_back(point);
    ++point;
  }
  if (frontier.empty()) return owners;
  // Each patch between the seams and the best ones that touches a freed point changes hands whole.
  const Owners best = optimiser.reroute(owners, kGentlePull / 30, progress);
  while (!frontier.empty()) {
    const int point = frontier.back();
    frontier.pop_back();
    for (const int down : {-1, 0, 1}) {
      for (const int right : {-1, 0, 1}) {
        const int next = grid.at(point % grid.width + right, point / grid.width + down);
        if (std::exchange(owners[next], best[next]) != best[next]) frontier.push_back(next);
      }
    }
  }
  return owners;
}

std::vector<double> stroke_strengths(const Project& before, const Project& project, Rational time) {
  std::vector<double> strengths;
  for (const Project* each : {&before, &project}) {
    for (const Camera& camera : each->cameras) {
      for (const Stroke& stroke : camera.strokes) strengths.push_back(stroke.strength.at(time));
    }
  }
  return strengths;
}

/// Each key follows the paint as it stands at the key's time. All are judged by the optimiser's frames.
Seams caught_up(Optimiser& optimiser, const Project& before, const Project& project,
                const Progress& progress) {
  const bool rebuilds =
      before.feather_degrees != project.feather_degrees || before.seams.settings != project.seams.settings;
  const std::vector<SeamKey>& old = project.seams.keys;
  Seams seams = project.seams;
  // While these two stay the same, so does the paint, and keys with the same masks share one result.
  std::shared_ptr<const Coverage> coverage;
  std::vector<double> strengths;
  std::vector<CameraSet> allowed_before;
  std::vector<std::size_t> distinct;
  for (std::size_t i = 0; i < old.size(); ++i) {
    progress.step(static_cast<std::int64_t>(i), std::ssize(old));
    const Rational time = old[i].time;
    optimiser.follow(project, time);
    if (auto now = stroke_strengths(before, project, time);
        optimiser.coverage() != coverage || now != strengths) {
      optimiser.follow(before, time);
      allowed_before = optimiser.allowed();
      optimiser.follow(project, time);
      coverage = optimiser.coverage();
      strengths = std::move(now);
      distinct.clear();
    }
    const auto twin = std::ranges::find(
        distinct, old[i].masks, [&](std::size_t k) -> const auto& { return old[k].masks; });
    if (twin != distinct.end()) {
      seams.keys[i].masks = seams.keys[*twin].masks;
      continue;
    }
    distinct.push_back(i);
    const bool repainted = optimiser.allowed() != allowed_before;
    const bool stale = rebuilds && std::ranges::any_of(old[i].masks, &Raster::operator bool);
    if (!repainted && !stale) continue;
    const Owners earlier = optimiser.owners_of(old[i].masks);
    const Owners owners =
        repainted
            ? optimiser.honour_paint(without_detours(optimiser, earlier, allowed_before, progress), progress)
            : earlier;
    if (stale || owners != earlier) seams.keys[i].masks = optimiser.masks(owners);
  }
  return seams;
}

/// The cheapest few of the orders that differ from `best` by one swap of neighbours.
std::vector<OrderCost> runners_up(Optimiser& optimiser, const std::vector<int>& best) {
  constexpr std::size_t kFew = 3;
  std::vector<OrderCost> rivals;
  for (std::size_t i = 1; i < best.size(); ++i) {
    std::vector<int> order = best;
    std::swap(order[i - 1], order[i]);
    rivals.push_back({order, optimiser.order_cost(order)});
  }
  std::ranges::sort(rivals, {}, &OrderCost::cost);
  rivals.resize(std::min(rivals.size(), kFew));
  return rivals;
}

}  // namespace

SeamWork::SeamWork(std::shared_ptr<Device> device) : device_(std::move(device)) {}

SeamWork::~SeamWork() = default;

Optimiser& SeamWork::optimiser() {
  if (!optimiser_) optimiser_ = std::make_unique<Optimiser>(device_);
  return *optimiser_;
}

const SeamWork::Start& SeamWork::start_of(const Project& before, Rational time) {
  if (!start_ || start_->time != time || start_->project != before) {
    optimiser().follow(before, time);
    start_ = std::make_unique<Start>(
        Start{before, time, optimiser().owners_of(seam_masks_at(before.seams, time)), optimiser().allowed()});
  }
  return *start_;
}

std::vector<SeamKey> SeamWork::keys_after(Rework rework, const Project& before, const Project& project,
                                          Rational time, std::span<const Image> frames,
                                          const Progress& progress) {
  if (rework == Rework::refeather_all) {
    Project unfeathered = project;
    unfeathered.seams.keys = before.seams.keys;
    return refeathered_keys(optimiser(), unfeathered, progress);
  }
  Seams seams = project.seams;
  if (rework == Rework::reroute_rest || rework == Rework::catch_up) {
    optimiser().follow(project, time);
    optimiser().set_frames(frames);
    seams = caught_up(optimiser(), before, project, progress);
    if (rework == Rework::reroute_rest) set_seam_masks(seams, time, seam_masks_at(project.seams, time));
    return seams.keys;
  }
  if (rework == Rework::solve) {
    optimiser().follow(project, time);
    optimiser().set_frames(frames);
    set_seam_masks(seams, time, optimiser().masks(optimiser().solve(progress).owners));
    return seams.keys;
  }

  std::vector<Raster> masks = seam_masks_at(before.seams, time);
  const bool had_masks = std::ranges::any_of(masks, &Raster::operator bool);
  // The stitch feathers default seams itself.
  if (rework == Rework::refeather && !had_masks) return seams.keys;
  const Start& start = start_of(before, time);
  optimiser().follow(project, time);
  Owners owners = start.owners;
  if (rework == Rework::reroute) {
    optimiser().set_frames(frames);
    owners =
        optimiser().honour_paint(without_detours(optimiser(), owners, start.allowed, progress), progress);
  }
  if (rework == Rework::refeather || owners != start.owners) {
    masks = optimiser().masks(owners);
  } else if (before.seams.keys.empty() && seams.keys.size() <= 1) {
    return {};
  }
  masks.resize(project.cameras.size());
  set_seam_masks(seams, time, std::move(masks));
  return seams.keys;
}

SeamAssessment SeamWork::assess(const Project& project, Rational time, std::span<const Image> frames,
                                std::vector<std::vector<int>> orders, const Progress& progress) {
  // This readies the optimiser for the next stroke too.
  const Owners& owners = start_of(project, time).owners;
  progress.check();
  optimiser().follow(project, time);
  optimiser().set_frames(frames);
  const SeamScore score = optimiser().score(owners);
  progress.check();
  SeamAssessment assessment{score.cost, score.length_degrees, optimiser().best_order(progress)};

  std::vector<int> numbered(project.cameras.size());
  std::iota(numbered.begin(), numbered.end(), 0);
  orders.insert(orders.begin(), {assessment.best_order, project.seams.settings.order, numbered});
  for (const OrderCost& rival : runners_up(optimiser(), assessment.best_order)) orders.push_back(rival.order);
  for (const std::vector<int>& order : orders) {
    const bool listed = std::ranges::count(assessment.orders, order, &OrderCost::order) > 0;
    if (!listed && order.size() == numbered.size())
      assessment.orders.push_back({order, optimiser().order_cost(order)});
  }
  std::ranges::sort(assessment.orders, {}, &OrderCost::cost);
  return assessment;
}

}  // namespace seamline
