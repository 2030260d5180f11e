#include "compute/masks/shot/seam_judge.h"

#include <sys/resource.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "compute/core/geometry.h"
#include "compute/core/quantile.h"

namespace seamline {
namespace {

using kernels::Vec3;
using shot::ByteMap;
using shot::Colours;

constexpr int kMostWidth = 1024;
constexpr float kCellDegrees = 8;
/// A cell that a seam only grazes counts for less: it is judged as if it held at least this many degrees.
constexpr float kLeastSeamDegrees = 6;
/// A difference on something that moves counts this many times more, and motion alone counts a little, since
/// the grid is too coarse to show a small step.
constexpr float kMotionGain = 2;
constexpr float kMotionAlone = 0.04F;
/// The difference that scores 63.
constexpr float kScale = 0.6F;

/// How much of a smooth difference of colour the blend leaves to be seen.
float cast_share(Blend blend) {
  return blend == Blend::hard ? 1 : blend == Blend::feather ? 0.4F : 0.1F;
}

/// From 0 to 1, where the two weigh the same.
float mix_of(const Blended& point, Blend blend) {
  if (point.second_weight == 0) return 0;
  float lead = static_cast<float>(point.first_weight - point.second_weight) /
               static_cast<float>(point.first_weight + point.second_weight);
  if (blend == Blend::multiband) lead = std::min(1.F, 4 * lead);
  return 1 - lead * lead;
}

FrameTrouble worst_of(std::vector<SeamTrouble> places) {
  std::ranges::sort(places, std::greater(), &SeamTrouble::score);
  FrameTrouble kept;
  for (const auto is_like : {&SeamTrouble::same_seam, &SeamTrouble::same_place}) {
    for (const SeamTrouble& place : places) {
      const auto stands_for_it = [&](const SeamTrouble& other) { return (other.*is_like)(place); };
      if (std::ssize(kept) < kPlacesKept && std::ranges::none_of(kept, stands_for_it)) kept.push_back(place);
    }
  }
  std::ranges::sort(kept, std::greater(), &SeamTrouble::score);
  return kept;
}

float magnitude(const Vec3<float>& colour) {
  return std::abs(colour.x) + std::abs(colour.y) + std::abs(colour.z);
}

}  // namespace

SeamJudge::SeamJudge(const std::shared_ptr<Device>& device) : optimiser_(device), weights_(device) {}

void SeamJudge::follow(const Project& project) {
  project_ = project;
  lenses_ = {.sources = project.sources,
             .cameras = project.cameras,
             .stitch_distance_metres = project.stitch_distance_metres};
  for (Camera& camera : lenses_.cameras) {
    camera.strokes.clear();
    camera.bitmaps.clear();
  }
  lenses_.seams.settings.panorama_width =
      std::clamp(detail_size(project, {.size = {2, 1}}).width / 4 * 4, 128, kMostWidth);
  coverage_.reset();
  before_.clear();
}

std::vector<double> SeamJudge::state_at(Rational time) const {
  std::vector<double> state;
  if (!project_.seams.keys.empty()) {
    const SeamFade fade = seam_fade_at(project_.seams, time);
    state = {static_cast<double>(fade.from), static_cast<double>(fade.to), fade.progress};
  }
  for (const Camera& camera : project_.cameras) {
    for (const Stroke& stroke : camera.strokes) state.push_back(stroke.strength.at(time));
  }
  return state;
}

void SeamJudge::find_seams(Rational time) {
  const Grid grid = coverage_->grid;
  const kernels::Overlaps overlaps = coverage_->overlaps();
  const std::vector<Blended> blend = weights_.at(project_, time, grid);
  const float degrees = 180.F / static_cast<float>(grid.height);
  points_.clear();
  cells_.clear();
  std::unordered_map<std::uint64_t, int> cell_numbers;
  const auto add = [&](int x, int y, std::uint8_t one, std::uint8_t other, float mix) {
    const int point = grid.at(x, y);
    const std::uint8_t first = std::min(one, other);
    const std::uint8_t second = std::max(one, other);
    if (second == kNobody || overlaps.pair(point, first, second) < 0) return;
    SeamPoint& added =
        points_.emplace_back(SeamPoint{point, overlaps.sample(point, first), overlaps.sample(point, second),
                                       mix * degrees * degrees * grid.narrowing(static_cast<float>(y))});
    const Vec3<float> direction = grid.direction(point);
    for (int lattice = 0; lattice < kLattices; ++lattice) {
      std::uint64_t key = (lattice * 256 + first) * 256 + second;
      for (const float along : {direction.x, direction.y, direction.z}) {
        const float place =
            (along + 1) * 180 / kernels::kPiF / kCellDegrees + static_cast<float>(lattice) / kLattices;
        key = key * 256 + static_cast<std::uint64_t>(place);
      }
      const auto [number, is_new] = cell_numbers.try_emplace(key, static_cast<int>(cells_.size()));
      if (is_new) cells_.push_back({{first, second}});
      Cell& cell = cells_[added.cells.at(lattice) = number->second];
      cell.weight += added.weight;
      cell.seam.direction = cell.seam.direction + direction * added.weight;
    }
  };
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      const Blended& here = blend[grid.at(x, y)];
      // A hard seam mixes nothing, and shows where the owner changes.
      std::uint8_t across = here.first;
      for (const int next : {grid.at(x - 1, y), grid.at(x + 1, y), grid.at(x, y - 1), grid.at(x, y + 1)}) {
        if (blend[next].first != here.first) across = blend[next].first;
      }
      if (across != here.first) {
        add(x, y, here.first, across, 1);
      } else if (const float mix = mix_of(here, project_.blend); mix > 0.1F) {
        add(x, y, here.first, here.second, mix);
      }
    }
  }
  // A cell's share of a seam is its length times its width, so the fuller cells tell the width.
  std::vector<float> weights;
  for (const Cell& cell : cells_) weights.push_back(cell.weight);
  if (weights.empty()) return;
  least_weight_ = quantile(std::move(weights), 2.0 / 3) * kLeastSeamDegrees / kCellDegrees;
}

FrameTrouble SeamJudge::judge(Rational time, std::span<const Image> frames) {
  optimiser_.follow(lenses_, time);
  std::vector<double> state = state_at(time);
  if (coverage_ != optimiser_.coverage() || state != state_) {
    coverage_ = optimiser_.coverage();
    state_ = std::move(state);
    find_seams(time);
  }
  const std::vector<kernels::Appearance> seen = optimiser_.appearances(time, frames);
  Colours now = shot::colours_of(*coverage_, seen);
  const Colours& before = before_.empty() ? now : before_;
  const ByteMap motion = shot::motion_of(now, before, before);
  before_ = std::move(now);

  // Each cell's mean difference is a cast of colour. What is left over is detail out of place.
  const auto difference_at = [&](const SeamPoint& at) {
    const kernels::Appearance& p = seen[at.first_sample];
    const kernels::Appearance& q = seen[at.second_sample];
    return p.lightness < 0 || q.lightness < 0 ? Vec3<float>{}
                                              : Vec3<float>{p.lightness - q.lightness, p.a - q.a, p.b - q.b};
  };
  std::vector<Vec3<float>> casts(cells_.size());
  for (const SeamPoint& at : points_) {
    for (const int cell : at.cells)
      casts[cell] = casts[cell] + difference_at(at) * (at.weight / cells_[cell].weight);
  }
  std::vector<float> squares(cells_.size());
  const float share = cast_share(project_.blend);
  for (const SeamPoint& at : points_) {
    const float moving = static_cast<float>(motion[at.point]) / 255;
    for (const int cell : at.cells) {
      const float still = magnitude(difference_at(at) - casts[cell]) + share * magnitude(casts[cell]);
      const float visible = still + moving * (kMotionGain * magnitude(difference_at(at)) + kMotionAlone);
      squares[cell] += at.weight * visible * visible;
    }
  }

  std::vector<SeamTrouble> places;
  places.reserve(cells_.size());
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    SeamTrouble seam = cells_[i].seam;
    seam.direction = seam.direction * (1 / std::sqrt(dot(seam.direction, seam.direction)));
    // Viewers look at the poles less.
    const float visible = std::sqrt(squares[i] / std::max(cells_[i].weight, least_weight_)) *
                          (1 - 0.4F * seam.direction.y * seam.direction.y);
    seam.score = 100 * (1 - std::exp(-visible / kScale));
    places.push_back(seam);
  }
  return worst_of(std::move(places));
}

void run_gently(const std::function<void()>& work) {
  // Not the lowest, or a busy machine would keep the window from closing.
  constexpr int kLowPriority = 10;
  setpriority(PRIO_PROCESS, gettid(), kLowPriority);
  // Threads inherit the priority, so this one must not be the one to start the pool's.
  tbb::task_arena(1).execute(work);
}

}  // namespace seamline
