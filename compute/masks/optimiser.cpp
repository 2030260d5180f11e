#include "compute/masks/optimiser.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>

#include "compute/core/quantile.h"
#include "compute/masks/cost_meter.h"
#include "compute/masks/mask_maker.h"
#include "compute/masks/order_search.h"
#include "compute/masks/seam_cut.h"

namespace seamline {

using kernels::first_of;

/// Each update_ function brings a stage up to date, after those that it needs, and returns its version.
struct Optimiser::State {
  explicit State(std::shared_ptr<Device> device) : bench{std::move(device)} {}

  [[nodiscard]] const SeamSettings& settings() const { return project.seams.settings; }
  int update_coverage() { return sight.update_coverage(project, time); }
  int update_look();
  void look_aside(Rational at, std::span<const Image> pictures) {
    update_coverage();
    ++other_looks;
    meter.look(project, at, pictures);
  }
  int update_cost();
  int update_prices();
  int update_search();
  [[nodiscard]] kernels::Reach reach() const { return blend_reach(project, sight.coverage()->grid); }
  /// Who gives way in the masks. It cannot be the best order, which is not saved and needs pictures.
  [[nodiscard]] std::vector<int> precedence() const {
    return settings().order.empty() ? numbered_order(project.cameras.size()) : settings().order;
  }
  /// Each point's worst value(point, other camera) over the cameras that do not own it.
  template <class Value>
  std::vector<float> worst_against_owner(const Owners& owners, const Value& value);

  Workbench bench;
  Sight sight{bench};
  CostMeter meter{bench, sight};
  MaskMaker maker{bench, sight};

  Project project;
  Rational time;
  /// What the seams are judged by: pictures or a sum. The version counts changes of either.
  std::vector<Image> frames;
  Rational frames_time;
  StitchCost given_cost;
  int evidence_version = 0;
  /// Counts the pictures that have taken the place of `frames` in the meter.
  int other_looks = 0;

  Memo<int, int, int, std::vector<Correction>> look_memo;
  Memo<int, int, int, std::vector<Correction>> cost_memo;
  StitchCost cost;
  Memo<int, int, kernels::Reach> prices_memo;
  std::vector<float> bands;
  std::optional<SeamPrices> prices;
  double noise_pull = 0;
  Memo<int, int> search_memo;
  std::optional<OrderSearch> search;
  Memo<int> order_memo;
  std::vector<int> best_order;
  Memo<int, std::vector<int>, bool> solution_memo;
  SeamSolution solution;
};

namespace {

std::vector<Correction> corrections_of(const Project& project) {
  std::vector<Correction> corrections(project.cameras.size());
  std::ranges::transform(project.cameras, corrections.begin(), &Camera::correction);
  return corrections;
}

/// What a seam costs even where the pictures agree well is mostly noise, and varies by chance in proportion.
double pull_against_noise(const std::vector<float>& bands) {
  constexpr double kSharePerDegree = 0.02;
  std::vector<float> some;
  for (std::size_t i = 0; i < bands.size(); i += bands.size() / 4096 + 1) some.push_back(bands[i]);
  return kSharePerDegree * quantile(std::move(some), 0.25);
}

}  // namespace

int Optimiser::State::update_look() {
  return look_memo.update(update_coverage(), evidence_version, other_looks, corrections_of(project),
                          [&] { meter.look(project, frames_time, frames); });
}

int Optimiser::State::update_cost() {
  return cost_memo.update(
      update_coverage(), evidence_version, settings().search_radius, corrections_of(project), [&] {
        const auto& given = given_cost.coverage;
        if (!frames.empty()) {
          update_look();
          cost = meter.compare(settings().search_radius);
        } else {
          const bool fits =
              given && (given == sight.coverage() || given->cameras == sight.coverage()->cameras);
          cost = fits ? given_cost : StitchCost{};
        }
      });
}

int Optimiser::State::update_prices() {
  const int allowed = sight.update_allowed(project, time);
  return prices_memo.update(allowed, update_cost(), reach(), [&] {
    meter.price_bands(cost, reach(), bands);
    prices.emplace(*sight.coverage(), bands);
    noise_pull = pull_against_noise(bands);
  });
}

int Optimiser::State::update_search() {
  const int contenders = sight.update_contenders(project, time);
  return search_memo.update(contenders, update_prices(), [&] {
    search.emplace(*prices, sight.contenders(), static_cast<int>(project.cameras.size()));
  });
}

template <class Value>
std::vector<float> Optimiser::State::worst_against_owner(const Owners& owners, const Value& value) {
  const std::vector<CameraSet>& cameras = sight.coverage()->cameras;
  std::vector<float> map(cameras.size());
  for (int point = 0; point < std::ssize(map); ++point) {
    if (owners[point] == kNobody || !kernels::has(cameras[point], owners[point])) continue;
    for (CameraSet rest = cameras[point] & ~kernels::only(owners[point]); rest != 0; rest &= rest - 1)
      map[point] = std::max(map[point], value(point, first_of(rest)));
  }
  return map;
}

Optimiser::Optimiser(std::shared_ptr<Device> device) : state_(std::make_unique<State>(std::move(device))) {}

Optimiser::~Optimiser() = default;

void Optimiser::follow(const Project& project, Rational time) {
  State& s = *state_;
  if (project.sources.size() != s.frames.size() && !s.frames.empty()) set_frames({});
  s.project = {.cameras = project.cameras,
               .stitch_distance_metres = project.stitch_distance_metres,
               .feather_degrees = project.feather_degrees,
               .seams = {project.seams.settings}};
  s.time = time;
}

void Optimiser::set_frames(std::span<const Image> frames) {
  State& s = *state_;
  const auto same = [](const Image& a, const Image& b) {
    return a.serial() == b.serial() && a.format() == b.format();
  };
  if (s.frames_time == s.time && !s.given_cost.coverage && std::ranges::equal(frames, s.frames, same)) return;
  s.frames.assign(frames.begin(), frames.end());
  s.frames_time = s.time;
  s.given_cost = {};
  ++s.evidence_version;
}

void Optimiser::set_cost(StitchCost cost) {
  state_->frames.clear();
  state_->given_cost = std::move(cost);
  ++state_->evidence_version;
}

bool Optimiser::has_cost() {
  state_->update_cost();
  return state_->cost.frames > 0;
}

const std::shared_ptr<const Coverage>& Optimiser::coverage() {
  state_->update_coverage();
  return state_->sight.coverage();
}

const std::vector<CameraSet>& Optimiser::allowed() {
  state_->sight.update_allowed(state_->project, state_->time);
  return state_->sight.allowed();
}

std::vector<std::string> Optimiser::remarks() {
  State& s = *state_;
  s.sight.update_allowed(s.project, s.time);
  CameraSet overlapping = 0;
  for (const CameraSet set : s.sight.coverage()->cameras) overlapping |= kernels::has_several(set) ? set : 0;
  std::vector<int> alone;
  for (int i = 0; i < std::ssize(s.project.cameras); ++i) {
    if (s.project.cameras[i].enabled && !kernels::has(overlapping, i)) alone.push_back(i);
  }

  std::vector<std::string> remarks;
  if (overlapping == 0) {
    remarks.emplace_back(alone.size() > 1
                             ? "no two cameras overlap, so there are no seams to place; check the calibration"
                             : "there are no seams to place with fewer than two cameras");
  } else if (!alone.empty()) {
    remarks.push_back(
        fmt::format("{} {} no other, and so {} no seams to place",
                    fmt::format("camera{} {}", alone.size() > 1 ? "s" : "", fmt::join(alone, ", ")),
                    alone.size() > 1 ? "overlap" : "overlaps", alone.size() > 1 ? "have" : "has"));
  }
  if (s.sight.contradictions().claimed_twice > 0)
    remarks.emplace_back("some places are painted to be taken from several cameras, which blend there");
  if (s.sight.contradictions().excluded_from_all > 0)
    remarks.emplace_back("some places are excluded from every camera that sees them, and stay empty");
  return remarks;
}

StitchCost Optimiser::measure(Rational time, std::span<const Image> frames) {
  State& s = *state_;
  s.look_aside(time, frames);
  return s.meter.compare(s.settings().search_radius);
}

std::vector<kernels::Appearance> Optimiser::appearances() {
  state_->update_cost();
  return state_->meter.appearances();
}

std::vector<kernels::Appearance> Optimiser::appearances(Rational time, std::span<const Image> frames) {
  state_->look_aside(time, frames);
  return state_->meter.appearances();
}

double Optimiser::order_cost(std::span<const int> order) {
  assert(order.size() == state_->project.cameras.size());
  state_->update_search();
  return state_->search->cost(order);
}

const std::vector<int>& Optimiser::best_order(const Progress& progress) {
  State& s = *state_;
  s.order_memo.update(s.update_search(), [&] { s.best_order = s.search->best(progress); });
  return s.best_order;
}

Owners Optimiser::lay_down(std::span<const int> order) {
  assert(order.size() == state_->project.cameras.size());
  state_->sight.update_contenders(state_->project, state_->time);
  return owners_in_order(state_->sight.contenders(), order);
}

const SeamSolution& Optimiser::solve(const Progress& progress) {
  State& s = *state_;
  const std::vector<int>& order = s.settings().order.empty() ? best_order(progress) : s.settings().order;
  s.solution_memo.update(s.update_search(), order, s.settings().cut, [&] {
    s.solution = {order, lay_down(order), s.search->cost(numbered_order(order.size())),
                  s.search->cost(order)};
    s.solution.cost_after = s.solution.cost_in_order;
    if (!s.settings().cut) return;
    s.solution.owners = reroute(s.solution.owners, kGentlePull + s.noise_pull, progress);
    s.solution.cost_after = s.prices->score(s.solution.owners).cost;
  });
  return s.solution;
}

Owners Optimiser::reroute(const Owners& earlier, double pull, const Progress& progress) {
  State& s = *state_;
  s.update_prices();
  assert(earlier.size() == s.sight.allowed().size());
  return cut_seams({*s.prices, s.sight.allowed(), earlier, pull}, progress);
}

Owners Optimiser::honour_paint(const Owners& earlier, const Progress& progress) {
  State& s = *state_;
  s.update_prices();
  assert(earlier.size() == s.sight.allowed().size());
  const int band_points = static_cast<int>(s.reach().widest);
  return cut_seams(
      {*s.prices, s.sight.allowed(), earlier, kFirmPull + s.noise_pull, s.sight.painted_out(), band_points},
      progress);
}

SeamScore Optimiser::score(const Owners& owners) {
  state_->update_prices();
  assert(owners.size() == state_->sight.allowed().size());
  return state_->prices->score(owners);
}

std::vector<Raster> Optimiser::masks(const Owners& owners) {
  State& s = *state_;
  s.update_coverage();
  assert(owners.size() == s.sight.coverage()->cameras.size());
  return s.maker.masks(s.project, s.time, owners, s.precedence());
}

Owners Optimiser::owners_of(std::span<const Raster> masks) {
  state_->update_coverage();
  return state_->sight.owners_of(masks);
}

std::vector<float> Optimiser::map(SeamMap kind, const Owners& owners) {
  State& s = *state_;
  const Coverage& seen = *coverage();
  const kernels::Overlaps overlaps = seen.overlaps();
  std::vector<float> values(seen.cameras.size());
  assert(kind == SeamMap::coverage_count || owners.size() == values.size());
  switch (kind) {
    case SeamMap::coverage_count:
      std::ranges::transform(seen.cameras, values.begin(),
                             [](CameraSet set) { return static_cast<float>(kernels::count_of(set)); });
      break;
    case SeamMap::overlap_count: return s.maker.sharers(s.project, owners, s.precedence());
    case SeamMap::distortion: {
      std::vector<kernels::Sample> samples;
      s.bench.download(s.sight.device_samples(), seen.first_sample.back(), samples);
      const auto exponent = static_cast<float>(s.settings().distortion_exponent);
      for (int point = 0; point < std::ssize(values); ++point) {
        const int sample = owners[point] == kNobody ? -1 : overlaps.sample(point, owners[point]);
        if (sample >= 0)
          values[point] = std::pow(samples[sample].distortion / s.sight.worst_distortion(), exponent);
      }
      break;
    }
    case SeamMap::cost:
      if (!has_cost()) break;
      return s.worst_against_owner(owners, [&](int point, int other) {
        return s.cost.values[overlaps.pair(point, owners[point], other)] / static_cast<float>(s.cost.frames);
      });
    case SeamMap::difference: {
      const std::vector<kernels::Appearance> shown = appearances();
      if (shown.empty()) break;
      return s.worst_against_owner(owners, [&](int point, int other) {
        const kernels::Appearance& own = shown[overlaps.sample(point, owners[point])];
        const kernels::Appearance& theirs = shown[overlaps.sample(point, other)];
        return own.gradient < 0 || theirs.gradient < 0 ? 0 : colour_difference(own, theirs);
      });
    }
  }
  return values;
}

}  // namespace seamline
