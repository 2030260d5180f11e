#include "compute/calibrate/refinement.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "compute/calibrate/bundle.h"
#include "compute/calibrate/lens_guess.h"
#include "compute/core/geometry.h"
#include "compute/core/quantile.h"

namespace seamline::calib {
namespace {

constexpr std::size_t kFewMatches = 6;
// Shares of a wide search.
constexpr double kMiddling = 0.35;
constexpr double kNarrow = 0.12;

/// A fifth of the picture, in squares that are the same in every round and frame, so that no fit ever sees a
/// held-out point or a patch that shares its pixels.
void hold_out(Overlap& overlap, const Camera& first) {
  if (overlap.matches.size() < 2 * kFewMatches) return;
  const double cell = radius_of(first) / 12;
  for (Match& match : overlap.matches) {
    if ((std::lround(match.in_first.x / cell) + 2 * std::lround(match.in_first.y / cell)) % 5 == 0)
      match.origin = PointOrigin::held_out;
  }
}

/// The mean brightness just inside a circular crop.
double rim_light(const Crop& crop, const Picture& picture) {
  constexpr int kSamples = 360;
  double sum = 0;
  for (int i = 0; i < kSamples; ++i) {
    const double angle = 2 * kernels::kPi * i / kSamples;
    const double x = (crop.left + crop.right - 1 + 0.997 * (crop.right - crop.left) * std::cos(angle)) / 2;
    const double y = (crop.top + crop.bottom - 1 + 0.997 * (crop.bottom - crop.top) * std::sin(angle)) / 2;
    const float value = picture.level_for(0).at(static_cast<float>(x), static_cast<float>(y));
    if (!std::isnan(value)) sum += value;
  }
  return sum / kSamples;
}

/// A crop from another unit of the camera moves with its lens, if that takes it out of the dark.
void move_crops(Rig& rig, const Shot& shot) {
  for (std::size_t i = 0; i < rig.size(); ++i) {
    RigCamera& camera = rig[i];
    const Crop& given = camera.given_crop;
    if (!camera.lens_known || given.shape != CropShape::circle) continue;
    const Point by = camera.values.lens.shift_pixels - camera.given_lens.shift_pixels;
    const Crop moved{given.shape, given.left + by.x, given.right + by.x, given.top + by.y,
                     given.bottom + by.y};
    camera.values.crop =
        rim_light(moved, shot.pictures[i]) > 1.05 * rim_light(given, shot.pictures[i]) ? moved : given;
  }
}

/// A fisheye's curve flattens at its rim, and the fitted one may fold back there, where it has no rays.
void keep_crop_inside_fold(Camera& camera) {
  const auto lens = lens_geometry(camera);
  const double last =
      std::min(lens.max_radius, lens.focal.x * distorted_radius(lens, lens_radius(lens, lens.max_angle)));
  const double fold = last * radial_scale(lens, last);
  Crop& crop = camera.crop;
  const Point middle{(crop.left + crop.right) / 2, (crop.top + crop.bottom) / 2};
  const Point half{(crop.right - crop.left) / 2, (crop.bottom - crop.top) / 2};
  const double off_axis = length(middle - Point{0.5, 0.5} - lens.centre - lens.shift);
  const double scale = (0.995 * fold - off_axis) / std::max(half.x, half.y);
  if (scale > 0.9 && scale < 1)
    crop = {crop.shape, middle.x - scale * half.x, middle.x + scale * half.x, middle.y - scale * half.y,
            middle.y + scale * half.y};
}

/// How far to look: `narrowing` of a wide search, or as far as the last round's matches missed.
double search_for(const Solution& solution, const OverlapMatcher& matcher, int first, int second,
                  double narrowing) {
  const double wide = matcher.wide_search(first, second);
  const auto last = std::ranges::find_if(
      solution.overlaps, [&](const Overlap& o) { return o.first == first && o.second == second; });
  // Much that is missing may have moved further, as near ground does between hand-held photos.
  if (last != solution.overlaps.end() && last->tally.agreement() < 0.3 && matcher.eyes()[first].reach() < 1)
    return 2 * wide;
  if (last == solution.overlaps.end() || last->matches.size() < kFewMatches)
    return std::min(1.0, 3 * narrowing) * wide;
  std::vector<double> misses;
  for (const Match& match : last->matches)
    misses.push_back(miss_of(solution.rig, matcher.eyes(), match).whole());
  return std::clamp(1.5 * quantile(misses, 0.92), narrowing * wide, wide);
}

/// Returns how far the fit moved the matches, as a share of a wide search.
double match_and_adjust(Solution& solution, const Material& material, double narrowing,
                        int patches_a_camera) {
  Rig& rig = solution.rig;
  const OverlapMatcher matcher(rig, material.shots);
  const std::span<const Eye> eyes = matcher.eyes();
  std::vector<Overlap> overlaps;
  for (int first = 0; first < std::ssize(rig); ++first) {
    for (int second = first + 1; second < std::ssize(rig); ++second) {
      if (rig[first].placed && rig[second].placed &&
          angle_between(rig[first].rotation[2], rig[second].rotation[2]) <
              eyes[first].reach() + eyes[second].reach())
        overlaps.push_back({first, second});
    }
  }
  const auto sharers =
      std::max<std::size_t>(1, solution.overlaps.empty() ? overlaps.size() : solution.overlaps.size());
  const int patches = std::max(16, patches_a_camera * solution.placed() / static_cast<int>(sharers));
  tbb::parallel_for(std::size_t{0}, overlaps.size(), [&](std::size_t i) {
    material.progress.check();
    const int first = overlaps[i].first;
    const int second = overlaps[i].second;
    overlaps[i] = matcher.match(first, second, transpose(rig[first].rotation) * rig[second].rotation,
                                search_for(solution, matcher, first, second, narrowing), patches);
    hold_out(overlaps[i], rig[first].values);
  });
  std::erase_if(overlaps, [](const Overlap& overlap) { return overlap.patches == 0; });
  solution.overlaps = std::move(overlaps);

  std::vector<Match> matches = solution.matches();
  matches.insert(matches.end(), material.given.begin(), material.given.end());
  if (matches.empty()) return 0;
  const Rig before = rig;
  std::vector<double> misfits;
  for (const auto& [cameras, own] : by_pair(matches)) {
    std::vector<double> misses;
    for (const Match& match : own) misses.push_back(miss_of(rig, eyes, match).without_parallax());
    misfits.push_back(std::min(quantile(misses, 0.6), matcher.wide_search(cameras.first, cameras.second)));
  }
  adjust(rig, matches, quantile(misfits, 0.8), material.progress);
  if (narrowing < kMiddling) settle_on_far_things(rig, matches, material.progress);

  const std::vector<Eye> new_eyes = eyes_of(rig);
  std::vector<double> moves;
  for (const Match& match : matches) {
    const Miss was = miss_of(before, eyes, match);
    const Miss now = miss_of(rig, new_eyes, match);
    moves.push_back(std::hypot(now.along - was.along, now.across - was.across) /
                    matcher.wide_search(match.first, match.second));
  }
  return quantile(moves, 0.97);
}

}  // namespace

std::vector<Match> Solution::matches() const {
  auto pairs = by_pair(features);
  for (const Overlap& overlap : overlaps) {
    std::vector<Match>& own = pairs[{overlap.first, overlap.second}];
    if (overlap.matches.size() >= kFewMatches ||
        (overlap.tally.contradicts() && own.size() < 2 * kFewMatches))
      own.clear();
    // Where most is missing, a few finds are chance.
    if (overlap.matches.size() >= kFewMatches || overlap.tally.agreement() > 0.3)
      own.insert(own.end(), overlap.matches.begin(), overlap.matches.end());
  }
  std::vector<Match> all;
  for (const auto& [cameras, own] : pairs) {
    if (rig[cameras.first].placed && rig[cameras.second].placed)
      all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

Tally Solution::tally(std::optional<int> camera) const {
  Tally sum;
  for (const Overlap& overlap : overlaps) {
    const bool counts = !camera || overlap.first == *camera || overlap.second == *camera;
    if (counts && rig[overlap.first].placed && rig[overlap.second].placed) sum.add(overlap.tally);
  }
  return sum;
}

int Solution::placed() const {
  return static_cast<int>(std::ranges::count(rig, true, &RigCamera::placed));
}

void survey(Solution& solution, const Material& material) {
  match_and_adjust(solution, material, 1, 90);
}

void refine(Solution& solution, const Material& material) {
  constexpr int kMostRounds = 4;
  for (int round = 0; round < kMostRounds; ++round) {
    simplify_lenses(solution.rig);
    move_crops(solution.rig, material.shots[0]);
    if (match_and_adjust(solution, material, kMiddling, 120) < 0.08) break;
  }
  simplify_lenses(solution.rig);
  choose_model_by_rims(solution.rig, solution.matches(), material.progress);
  match_and_adjust(solution, material, kNarrow, 300);
  move_crops(solution.rig, material.shots[0]);
  for (RigCamera& camera : solution.rig) {
    if (is_circular(camera) && !camera.lens_fixed) keep_crop_inside_fold(camera.values);
  }
}

void drop_unsupported(Solution& solution, const Material& material) {
  constexpr std::size_t kLeastMatches = 4;
  Rig& rig = solution.rig;
  const std::vector<Eye> eyes = eyes_of(rig);
  std::vector<Match> honoured;
  std::ranges::copy_if(material.given, std::back_inserter(honoured), [&](const Match& match) {
    return miss_of(rig, eyes, match).whole() < 0.03 * eyes[match.first].reach();
  });
  std::vector<std::pair<int, int>> vouched;
  for (const auto& [cameras, own] : by_pair(honoured)) {
    if (own.size() >= 2) vouched.push_back(cameras);
  }
  // One at a time, since a misplaced camera makes its neighbours look wrong too.
  for (bool dropped = true; dropped;) {
    const auto pairs = by_pair(solution.matches());
    std::optional<int> worst;
    for (int i = 0; i < std::ssize(rig); ++i) {
      const bool is_vouched =
          std::ranges::any_of(vouched, [&](const auto& pair) { return pair.first == i || pair.second == i; });
      // Chance does not match a camera with two neighbours at once.
      const auto neighbours = std::ranges::count_if(pairs, [&](const auto& pair) {
        return (pair.first.first == i || pair.first.second == i) && pair.second.size() >= kFewMatches;
      });
      if (!is_vouched && neighbours < 2 && solution.tally(i).contradicts() &&
          (!worst || solution.tally(i).agreement() <= solution.tally(worst).agreement()))
        worst = i;
    }
    dropped = worst.has_value();
    if (worst) rig[*worst].placed = false;
  }
  Groups groups(rig.size());
  for (const auto& [first, second] : vouched) {
    if (rig[first].placed && rig[second].placed) groups.join(first, second);
  }
  for (const auto& [cameras, own] : by_pair(solution.matches())) {
    if (own.size() >= kLeastMatches) groups.join(cameras.first, cameras.second);
  }
  const std::vector<bool> members = groups.largest();
  const bool any = std::ranges::count(members, true) > 1;
  for (std::size_t i = 0; i < rig.size(); ++i) rig[i].placed = any && members[i];
}

}  // namespace seamline::calib
