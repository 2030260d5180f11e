#include "compute/masks/shot/planner.h"

#include <tbb/parallel_for.h>

#include <cmath>

#include "compute/masks/shot/schedule.h"

namespace seamline::shot {
namespace {

/// A frame is compared with those this far to either side: near for what is quick, and far for what is slow.
constexpr double kShortLagSeconds = 0.2;
constexpr double kLongLagSeconds = 0.8;
constexpr int kMostLag = 30;
/// Half of a window is settled at a time.
constexpr double kWindowSeconds = 3;
constexpr int kMostWindow = 120;
constexpr double kSecondsAfterWindow = 3;
constexpr double kFadeSeconds = 0.25;

/// Seams keep this clear of what moves, and like to keep that much farther.
constexpr float kClearanceRadians = 0.012F;
constexpr float kComfortRadians = 0.035F;
constexpr int kComfortShare = 8;

/// Past these, moves grow dearer, so that a crowd or an hour's take still makes a project of a handy size.
constexpr double kMovesPerSecond = 3;
constexpr double kMovesPerShot = 3000;
constexpr double kSpareMoves = 8;

int frames_in(double seconds, const ShotFacts& facts, int least, int most) {
  return std::clamp(static_cast<int>(std::lround(seconds * facts.frames_per_second)), least, most);
}

int nearest_point(const Grid& from, const Grid& to, int x, int y) {
  return from.at((2 * x + 1) * from.width / (2 * to.width), (2 * y + 1) * from.height / (2 * to.height));
}

}  // namespace

ShotPlanner::ShotPlanner(const ShotFacts& facts, std::function<void(const SeamMove&)> on_move,
                         Progress progress)
    : facts_(facts),
      on_move_(std::move(on_move)),
      progress_(std::move(progress)),
      short_lag_(frames_in(kShortLagSeconds, facts, 1, kMostLag / 2)),
      long_lag_(frames_in(kLongLagSeconds, facts, 2, kMostLag)),
      window_(frames_in(kWindowSeconds, facts, 8, kMostWindow)),
      fade_(frames_in(kFadeSeconds, facts, 1, kMostLag)) {}

void ShotPlanner::set_home(const Grid& grid, Owners home, std::span<const CameraSet> allowed) {
  settle_all();
  Owners owners = home;
  const Owners old_home = field_ ? field_->home() : Owners();
  field_.emplace(grid, std::move(home), allowed, facts_.band_radians);
  // A seam that is out of somebody's way stays there, unless its home has moved.
  for (const Contest& contest : field_->contests()) {
    for (const int point : contest.points) {
      if (!old_home.empty() && old_home[point] == owners[point] &&
          owners_[point] == contest.other(owners[point])) {
        owners[point] = owners_[point];
      }
    }
  }
  owners_ = std::move(owners);
  home_is_new_ = true;
}

void ShotPlanner::add(Colours colours, const StitchCost& cost) {
  frames_.push_back({std::move(colours), {field_->stitch_map(cost)}});
  // The first frames have nothing before them, and look twice as far ahead instead.
  while (added() > std::max<std::int64_t>(with_motion_, long_lag_) + long_lag_) {
    find_motion();
    if (with_motion_ - settled_ == window_) settle(settled_ + window_ / 2);
  }
  if (added() == facts_.frames) settle_all();
}

void ShotPlanner::settle_all() {
  while (with_motion_ < added()) find_motion();
  if (settled_ < added()) settle(added());
}

void ShotPlanner::find_motion() {
  const std::int64_t now = with_motion_++;
  const auto motion_over = [&](std::int64_t lag) {
    const std::int64_t last = added() - 1;
    std::int64_t one = now - lag;
    std::int64_t other = now + lag;
    if (one < 0) one = now + 2 * lag;
    if (other > last) other = now - 2 * lag;
    const auto colours = [&](std::int64_t index) -> const Colours& {
      // In a short shot, the farther end stands in.
      return frame(index >= 0 && index <= last ? index : now > last / 2 ? 0 : last).colours;
    };
    return motion_of(frame(now).colours, colours(one), colours(other));
  };
  ByteMap motion = motion_over(short_lag_);
  std::ranges::transform(motion, motion_over(long_lag_), motion.begin(),
                         [](int a, int b) { return std::max(a, b); });
  motion =
      spread(field_->grid(), without_specks(field_->grid(), motion), facts_.band_radians + kClearanceRadians);
  std::ranges::transform(motion, spread(field_->grid(), motion, kComfortRadians), motion.begin(),
                         [](int clear, int comfort) { return std::max(clear, comfort / kComfortShare); });
  frame(now).costs.motion = std::move(motion);
  if (const std::int64_t old = now - std::int64_t{3} * long_lag_ - 1; old >= first_kept_)
    frame(old).colours = Colours();
}

void ShotPlanner::settle(std::int64_t end) {
  const std::int64_t from = std::max(first_kept_, settled_ - 1);
  std::vector<const FrameCosts*> costs;
  for (std::int64_t i = from; i < with_motion_; ++i) costs.push_back(&frame(i).costs);
  const double seconds_left = static_cast<double>(facts_.frames - with_motion_) / facts_.frames_per_second;
  const Window window{*field_,
                      owners_,
                      costs,
                      static_cast<int>(settled_ - from),
                      facts_.frames_per_second,
                      fade_,
                      std::min(kSecondsAfterWindow, seconds_left),
                      settled_ == 0};

  const double allowance = kSpareMoves + static_cast<double>(settled_) *
                                             std::min(kMovesPerSecond / facts_.frames_per_second,
                                                      kMovesPerShot / static_cast<double>(facts_.frames));
  const int beat = 2 * fade_;
  Fares fares(
      window, static_cast<int>((beat - settled_ % beat) % beat), beat,
      static_cast<float>(std::exp2(std::clamp((static_cast<double>(moves_) - allowance) / 2, 0.0, 30.0))));
  if (last_move_ > 0 && settled_ - last_move_ < fade_) fares.book(static_cast<int>(last_move_ - settled_));
  const auto& contests = field_->contests();
  std::vector<std::vector<Ways>> detours(contests.size());
  tbb::parallel_for(std::size_t{0}, contests.size(), [&](std::size_t i) {
    progress_.check();
    detours[i] = find_detours(window, contests[i]);
  });
  std::vector<Handover> handovers;
  for (std::size_t i = 0; i < contests.size(); ++i) {
    progress_.check();
    std::ranges::move(schedule(window, contests[i], detours[i], fares), std::back_inserter(handovers));
  }
  std::ranges::sort(handovers, {}, &Handover::frame);

  auto next = handovers.begin();
  for (std::int64_t at = settled_; at < end; ++at) {
    bool moved = std::exchange(home_is_new_, false);
    for (; next != handovers.end() && settled_ + next->frame == at; ++next) {
      for (const int point : next->points) owners_[point] = next->contest->other(owners_[point]);
      moved = true;
    }
    if (moved) announce(at);
  }
  settled_ = end;
  for (; first_kept_ < settled_ - std::max(3 * long_lag_, fade_); ++first_kept_) frames_.pop_front();
}

void ShotPlanner::announce(std::int64_t at) {
  progress_.check();
  std::vector<int> changed;
  for (int point = 0; point < std::ssize(announced_); ++point) {
    if (announced_[point] != owners_[point]) changed.push_back(point);
  }
  const auto would_ghost = [&](std::int64_t index) {
    float area = 0;
    for (const int point : changed) area += frame(index).costs.motion[point] > 127 ? field_->area(point) : 0;
    return area > kGhostArea;
  };
  // A fade of n frames mixes the n - 1 before its key.
  int fade = 1;
  while (fade < std::min<std::int64_t>(fade_, at - last_move_) && !would_ghost(at - fade)) ++fade;
  on_move_({at, fade > 1 ? fade : 0, *field_, owners_});
  announced_ = owners_;
  last_move_ = at;
  ++moves_;
}

Owners resample(const Grid& from, const Owners& owners, const Grid& to) {
  Owners result(to.points());
  for (int y = 0; y < to.height; ++y) {
    for (int x = 0; x < to.width; ++x) result[to.at(x, y)] = owners[nearest_point(from, to, x, y)];
  }
  return result;
}

Owners refine(const SeamMove& move, const Grid& grid, Owners home, std::span<const CameraSet> allowed) {
  const Grid& coarse = move.field.grid();
  // One point farther than the change, or slivers would stay between the two grids' home seams.
  Owners moved(coarse.points(), kNobody);
  for (int point = 0; point < coarse.points(); ++point) {
    if (move.owners[point] == move.field.home()[point]) continue;
    moved[point] = move.owners[point];
    move.field.for_each_neighbour(point, [&](int next, float) { moved[next] = move.owners[next]; });
  }
  moved = resample(coarse, moved, grid);
  for (int point = 0; point < grid.points(); ++point) {
    if (moved[point] != kNobody && kernels::has(allowed[point], moved[point])) home[point] = moved[point];
  }
  return home;
}

}  // namespace seamline::shot
