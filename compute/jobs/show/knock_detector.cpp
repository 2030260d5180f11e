#include "compute/jobs/show/knock_detector.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numeric>
#include <utility>

#include "compute/core/geometry.h"
#include "compute/masks/sight.h"

namespace seamline {
namespace {

/// Points are then half a degree apart.
constexpr int kMostWidth = 720;
constexpr float kPatchDegrees = 14;
constexpr std::size_t kFewestPoints = 24;
constexpr std::size_t kMostPoints = 100;
constexpr int kFewestPatches = 4;
/// The least root mean square of a patch's detail: about two codes of 255.
constexpr float kLeastDetail = 0.008F;
/// The mismatch of a patch that is usually worse than this says nothing.
constexpr float kWorstMatch = 0.45F;
/// Of a camera's own detail: what a jump of a third of a degree does to a soft edge.
constexpr float kLeastChange = 0.03F;
/// The most mismatch between two looks at something that stands still.
constexpr float kStill = 0.15F;
/// After so many looks, a patch that has broken alone is taken to show something new, and starts afresh.
constexpr int kLooksToForget = 20;
constexpr int kLooksToDecide = 3;

float product(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.F);
}

/// 0 for the same detail, whatever its contrast, and about 1 for unrelated detail.
float mismatch(std::span<const float> a, std::span<const float> b) {
  if (a.size() != b.size()) return 1;
  return 1 - product(a, b) / std::sqrt(product(a, a) * product(b, b) + 1e-12F);
}

bool is_blank(std::span<const float> detail) {
  return product(detail, detail) < kLeastDetail * kLeastDetail * static_cast<float>(detail.size());
}

/// Opposite each other in twos. They are as far apart on the sphere at any latitude.
std::array<int, 4> neighbours_of(const Grid& grid, int point) {
  const int x = point % grid.width;
  const int y = point / grid.width;
  const int step = std::min(static_cast<int>(1 / grid.narrowing(static_cast<float>(y))), grid.width / 4);
  return {grid.at(x + step, y), grid.at(x - step, y), grid.at(x, y + 1), grid.at(x, y - 1)};
}

std::vector<std::array<int, 4>> steps_at(const kernels::Overlaps& overlaps, std::span<const int> points,
                                         std::array<int, 2> cameras) {
  std::vector<std::array<int, 4>> steps;
  const auto add = [&](int to, int from) {
    steps.push_back({overlaps.sample(to, cameras[0]), overlaps.sample(from, cameras[0]),
                     overlaps.sample(to, cameras[1]), overlaps.sample(from, cameras[1])});
  };
  for (const int point : points) {
    const auto [right, left, below, above] = neighbours_of(overlaps.grid, point);
    add(right, left);
    add(below, above);
  }
  return steps;
}

}  // namespace

void KnockDetector::follow(const Project& project) {
  Project lenses{.sources = project.sources, .stitch_distance_metres = project.stitch_distance_metres.at(0)};
  if (verdicts_.size() != project.cameras.size()) verdicts_.assign(project.cameras.size(), {});
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    Camera& camera = lenses.cameras.emplace_back(placement_of(project.cameras[i], 0));
    camera.source = project.cameras[i].source;
    camera.enabled = project.cameras[i].enabled;
    if (camera == verdicts_[i].placement) continue;
    verdicts_[i] = {camera};
    std::erase_if(seams_, [&](const auto& seam) { return seam.first[0] == i || seam.first[1] == i; });
    coverage_.reset();
  }
  lenses.seams.settings.panorama_width =
      std::clamp(detail_size(project, {.size = {2, 1}}).width / 4 * 4, 128, kMostWidth);
  optimiser_.follow(lenses, 0);
  if (coverage_ == optimiser_.coverage()) return;
  coverage_ = optimiser_.coverage();

  const Grid grid = coverage_->grid;
  const kernels::Overlaps overlaps = coverage_->overlaps();
  std::map<std::array<int, 2>, std::map<std::array<int, 3>, std::vector<int>>> found;
  for (int y = 0; y < grid.height; ++y) {
    const int step = static_cast<int>(2 / grid.narrowing(static_cast<float>(y)));
    for (int x = y % 2; x < grid.width; x += step) {
      const int point = grid.at(x, y);
      if (!kernels::has_several(overlaps.cameras[point])) continue;
      CameraSet all_round = overlaps.cameras[point];
      for (const int next : neighbours_of(grid, point)) all_round &= overlaps.cameras[next];
      const auto cell = [](float along) {
        return static_cast<int>((along + 1) / glm::radians(kPatchDegrees));
      };
      const kernels::Vec3<float> ray = grid.direction(point);
      overlaps.for_each_pair(point, [&](int a, int b, int /*pair*/) {
        if (kernels::has(all_round, a) && kernels::has(all_round, b))
          found[{a, b}][{cell(ray.x), cell(ray.y), cell(ray.z)}].push_back(point);
      });
    }
  }
  // Seams whose cameras have not changed keep what they have learnt.
  auto old = std::exchange(seams_, {});
  for (auto& [cameras, cells] : found) {
    std::vector<Patch>& patches = seams_[cameras];
    for (auto& [cell, points] : cells) {
      if (points.size() < kFewestPoints) continue;
      const std::size_t count = std::min(points.size(), kMostPoints);
      Patch& patch = patches.emplace_back();
      for (std::size_t i = 0; i < count; ++i) patch.points.push_back(points[i * points.size() / count]);
    }
    if (std::ranges::equal(patches, old[cameras], {}, &Patch::points, &Patch::points))
      patches = std::move(old[cameras]);
    for (Patch& patch : patches) patch.steps = steps_at(overlaps, patch.points, cameras);
  }
}

bool KnockDetector::read(Patch& patch, std::span<const kernels::Appearance> seen) {
  std::swap(patch.now, patch.before);
  for (std::vector<float>& detail : patch.now) detail.clear();
  for (const std::array<int, 4>& step : patch.steps) {
    // A rim is an edge in one picture only.
    const bool trusted = std::ranges::all_of(step, [&](int sample) { return seen[sample].gradient >= 0; });
    patch.now[0].push_back(trusted ? seen[step[0]].lightness - seen[step[1]].lightness : 0);
    patch.now[1].push_back(trusted ? seen[step[2]].lightness - seen[step[3]].lightness : 0);
  }
  return std::ranges::none_of(patch.now, is_blank);
}

void KnockDetector::judge(Patch& patch, std::array<int, 2> cameras, std::span<Tally> tallies) const {
  const float now = mismatch(patch.now[0], patch.now[1]);
  if (patch.settled[0].empty()) patch.settled = patch.now;
  const float usual = patch.usual_mismatch.value_or(now);
  const bool matches = usual <= kWorstMatch;
  const bool broken = matches && now > 1.5F * usual + 0.15F;
  const std::array changes{mismatch(patch.now[0], patch.settled[0]),
                           mismatch(patch.now[1], patch.settled[1])};
  bool suspect = broken;
  for (const int side : {0, 1}) {
    Tally& tally = tallies[cameras.at(side)];
    const float movement = mismatch(patch.now.at(side), patch.before.at(side));
    const auto outweighs = [&](float other) { return changes.at(side) > 2 * other + kLeastChange; };
    const bool alone = outweighs(changes.at(1 - side));
    suspect |= alone;
    if (movement < kStill) ++tally.still;
    if (movement < kStill && alone && outweighs(movement)) ++tally.jumped;
    if (movement < kStill && alone && changes.at(side) > kWorstMatch) ++tally.jumped_far;
    if (!matches) continue;
    ++tally.patches;
    if (broken) {
      ++tally.broken;
      tally.broken_with |= kernels::only(cameras.at(1 - side));
    } else if (movement > 2 * usual + 0.15F) {
      ++tally.whole_moving;
    }
  }

  if (!suspect) {
    patch.settled = patch.now;
    patch.usual_mismatch = std::lerp(usual, now, now < usual ? 0.5F : 0.05F);
  }
  patch.looks_suspect = suspect ? patch.looks_suspect + 1 : 0;
  if (patch.looks_suspect > kLooksToForget && !verdicts_[cameras[0]].knocked &&
      !verdicts_[cameras[1]].knocked) {
    patch.settled = patch.now;
    patch.usual_mismatch.reset();
  }
}

void KnockDetector::decide(std::span<const Tally> tallies) {
  const auto mostly_broken = [](const Tally& tally) {
    return tally.patches >= kFewestPatches && 10 * tally.broken > 7 * tally.patches;
  };
  // On a rig that moves every picture changes, so only the pattern of broken seams can tell.
  int moving = 0;
  for (const Tally& tally : tallies) moving += 2 * tally.whole_moving - (tally.patches - tally.broken);
  const bool stands_out = moving > 0 && std::ranges::count_if(tallies, mostly_broken) == 1;

  for (std::size_t i = 0; i < tallies.size(); ++i) {
    const Tally& tally = tallies[i];
    Verdict& verdict = verdicts_[i];
    const auto is_most = [&](int count) { return 10 * count > 6 * std::max(tally.still, kFewestPatches); };
    // Parallax, and edges that run along the jump, hide a knock from many patches' mismatch, and in a small
    // room from all. A slight change with no mismatch may be one of focus or size.
    const bool knocked = (is_most(tally.jumped) && 6 * tally.broken > tally.patches) ||
                         is_most(tally.jumped_far) ||
                         (stands_out && mostly_broken(tally) && kernels::has_several(tally.broken_with));
    const bool mended = 4 * tally.broken <= tally.patches && 4 * tally.jumped <= tally.still;
    const bool against =
        std::max(tally.patches, tally.still) >= kFewestPatches && (verdict.knocked ? mended : knocked);
    verdict.looks_against = against ? verdict.looks_against + 1 : 0;
    if (verdict.looks_against == kLooksToDecide) verdict = {verdict.placement, !verdict.knocked};
  }
}

void KnockDetector::look(const Project& project, const LiveFrame& frame) {
  if (frame.pictures.size() != project.sources.size()) return;
  if (std::ranges::count(project.cameras, true, &Camera::enabled) < 2) return verdicts_.clear();
  follow(project);
  std::vector<Image> pictures = frame.pictures;
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    if (frame.health[i] < 1) pictures[i] = {};
  }
  const std::vector<kernels::Appearance> seen = optimiser_.appearances(0, pictures);
  std::vector<Tally> tallies(project.cameras.size());
  for (auto& [cameras, patches] : seams_) {
    for (Patch& patch : patches) {
      if (read(patch, seen)) judge(patch, cameras, tallies);
    }
  }
  decide(tallies);
}

std::vector<int> KnockDetector::knocked() const {
  std::vector<int> cameras;
  for (int i = 0; i < std::ssize(verdicts_); ++i) {
    if (verdicts_[i].knocked) cameras.push_back(i);
  }
  return cameras;
}

}  // namespace seamline
