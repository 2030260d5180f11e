#include "compute/layout/upright.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>

namespace seamline::layout {
namespace {

/// How well a region's edges suit a direction as the vertical, or its opposite: they stand upright, or lie
/// level near the horizon. Edges that run every way score about 0, and it grows ever more slowly.
float vote_of(std::span<const Edgelet> region, const glm::vec3& up) {
  constexpr float kHorizonBand = 0.3F;  // Radians.
  constexpr float kFewEdges = 20;
  float upright = 0;
  float level = 0;
  float total = kFewEdges;
  for (const Edgelet& edge : region) {
    const float height = glm::dot(edge.place, up);
    const float breadth = 1.0001F - height * height;
    const float lean =
        std::min(1.0F, std::pow(glm::dot(edge.normal, up), 2.0F) / breadth);  // A squared sine.
    const auto match = [&](float miss) {
      return std::pow(edge.spread * edge.spread / (edge.spread * edge.spread + miss), 2.0F) - edge.spread / 2;
    };
    const float sharpness = edge.weight * edge.sharpness;
    upright += sharpness * breadth * match(lean);
    level += 0.7F * sharpness * match(1 - lean) / (1 + height * height / (kHorizonBand * kHorizonBand));
    total += edge.weight;
  }
  const auto saturated = [&](float sum) {
    const float score = std::max(0.0F, sum) / std::sqrt(total);
    return score / std::sqrt(1 + 2 * score);
  };
  return saturated(upright) + saturated(level);
}

struct Candidate {
  glm::dvec3 up;
  double votes = 0;
};

Candidate judged(const SceneCues& cues, const glm::dvec3& up) {
  Candidate candidate{up};
  for (const std::vector<Edgelet>& region : cues.regions) candidate.votes += vote_of(region, up);
  return candidate;
}

/// Evenly over a hemisphere, about five degrees apart.
std::vector<Candidate> survey(const SceneCues& cues) {
  constexpr int kCount = 800;
  constexpr double kGoldenAngle = 2.399963;
  std::vector<Candidate> candidates;
  for (int i = 0; i < kCount; ++i) {
    const double height = (i + 0.5) / kCount;
    const double radius = std::sqrt(1 - height * height);
    candidates.push_back(
        judged(cues, {radius * std::cos(i * kGoldenAngle), -height, radius * std::sin(i * kGoldenAngle)}));
  }
  return candidates;
}

Candidate climbed(const SceneCues& cues, Candidate best) {
  for (int halvings = 0; halvings < 7;) {
    const double step = std::ldexp(0.04, -halvings);
    const glm::dvec3 one = glm::normalize(
        glm::cross(best.up, std::abs(best.up.x) < 0.7 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 0, 1)));
    const glm::dvec3 other = glm::cross(best.up, one);
    const double before = best.votes;
    for (const glm::dvec3& way : {one, -one, other, -other}) {
      const Candidate next = judged(cues, glm::normalize(best.up + step * way));
      if (next.votes > best.votes) best = next;
    }
    if (best.votes == before) ++halvings;
  }
  return best;
}

/// From -1 to 1: how much more of the sky is above the horizon than below. A little sky says little.
double sky_above(const SceneCues& cues, const glm::dvec3& up) {
  constexpr double kLittle = 0.06;  // Of what was seen.
  constexpr double kSoft = 0.15;    // Radians.
  double balance = 0;
  double total = kLittle;
  for (const SkyPatch& patch : cues.sky) {
    balance += patch.share * std::clamp(glm::dot(patch.direction, up) / kSoft, -1.0, 1.0);
    total += patch.share;
  }
  return balance / total;
}

/// Of the rig's six sides, the one that is nearest to being on top.
glm::dvec3 side_nearest(const Stance& stance, const glm::dvec3& up) {
  const glm::dvec3 right = glm::cross(stance.ahead, stance.up);
  return std::ranges::max(std::array{stance.up, -stance.up, right, -right, stance.ahead, -stance.ahead}, {},
                          [&](const glm::dvec3& side) { return glm::dot(side, up); });
}

/// Whether what was seen is wide and low, and so lies along the horizon.
bool is_band(const SceneCues& cues, const Stance& stance) {
  const auto variance = [&](const glm::dvec3& way) { return glm::dot(way, cues.spread * way); };
  return variance(stance.up) < 0.15 &&
         variance(stance.ahead) + variance(glm::cross(stance.ahead, stance.up)) > 0.3;
}

/// Like the logarithm of a probability. Edges alone cannot tell the vertical from the length of a street, so
/// they have little say in which side is on top.
double merit_of(const SceneCues& cues, const Stance& stance, const Candidate& candidate) {
  constexpr double kTurningOver = 0.9;
  constexpr double kLeaning = 0.5;
  constexpr double kUsualLean = 0.5;  // Radians.
  const glm::dvec3 side = side_nearest(stance, candidate.up);
  const bool expected = side == stance.up || (stance.reversible && side == -stance.up);
  // A blue sea is darker than a grey sky.
  if (!expected && glm::dot(cues.light, side - stance.up) < -0.3) return -HUGE_VAL;
  const double lean = glm::distance(side, candidate.up) / kUsualLean;
  // Having most of the sky above is one good sign, and having all of it another. Between the two lie water
  // that mirrors it, and openings to one side.
  const double sky = sky_above(cues, candidate.up);
  const double sky_merit = std::min(4 * sky, 1.0) + glm::smoothstep(0.5, 0.68, sky);
  return std::log(candidate.votes + 2) + sky_merit + 0.3 * glm::dot(cues.light, candidate.up) -
         kLeaning * lean * lean / (1 + lean * lean) - (expected ? 0 : kTurningOver) +
         (side == stance.up ? 0.03 : 0);
}

/// The most votes that one thing could account for, such as a slanted pole.
double votes_of_one_thing(const SceneCues& cues, const glm::dvec3& up) {
  constexpr std::size_t kRegionsToOneThing = 12;
  std::vector<double> votes;
  for (const std::vector<Edgelet>& region : cues.regions) {
    if (!region.empty()) votes.push_back(vote_of(region, up));
  }
  std::ranges::sort(votes, std::greater());
  votes.resize((votes.size() + kRegionsToOneThing / 2) / kRegionsToOneThing);
  return std::accumulate(votes.begin(), votes.end(), 0.0);
}

/// `merit` judges a Candidate.
Upright best_up(const SceneCues& cues, const Stance& stance, const auto& merit) {
  constexpr double kClear = 4.5;       // Votes above those of an arbitrary direction.
  constexpr double kWorthATurn = 1;    // Votes; a level landscape finds about half as many by leaning.
  constexpr double kDoubtRadians = 6;  // Over the square of the clarity.
  constexpr std::size_t kStarts = 8;
  std::vector<Candidate> candidates = survey(cues);
  const auto middle = candidates.begin() + std::ssize(candidates) / 2;
  std::ranges::nth_element(candidates, middle, {}, &Candidate::votes);
  const double arbitrary = middle->votes;

  std::vector<std::pair<double, Candidate>> ranked;
  for (const Candidate& candidate : candidates) {
    for (const Candidate& way : {candidate, Candidate{-candidate.up, candidate.votes}}) {
      ranked.emplace_back(merit(way), way);
    }
  }
  std::ranges::sort(ranked, std::greater(), &std::pair<double, Candidate>::first);
  std::vector starts{judged(cues, stance.up)};
  for (const auto& [worth, candidate] : ranked) {
    const auto near = [&, up = candidate.up](const Candidate& start) {
      return glm::distance(start.up, up) < 0.15;
    };
    if (starts.size() < kStarts && std::ranges::none_of(starts, near)) starts.push_back(candidate);
  }
  std::vector<Candidate> peaks = starts;
  for (Candidate& peak : peaks) peak = climbed(cues, peak);
  const Candidate best = std::ranges::max(peaks, {}, merit);

  const double clarity = std::max(0.0, best.votes - arbitrary);
  const double confidence = clarity / (clarity + kClear);
  Candidate side = judged(cues, side_nearest(stance, best.up));
  // Faint evidence is mostly the lie of the land, which may slope by several degrees.
  const bool leans = best.votes - side.votes > kWorthATurn &&
                     glm::distance(best.up, side.up) * clarity * clarity > kDoubtRadians;
  if (confidence >= 0.5 && leans && clarity - votes_of_one_thing(cues, best.up) > kClear / 2) {
    return {best.up, side.up != stance.up, confidence};
  }
  const bool confirmed = confidence >= 0.5 && !leans;
  if (!confirmed && merit({side.up, arbitrary}) < merit({stance.up, arbitrary})) {
    side.up = stance.up;
  }
  return {side.up, side.up != stance.up, confirmed ? confidence : std::min(confidence, 0.49)};
}

}  // namespace

Upright find_up(const SceneCues& cues, const Stance& stance) {
  const auto merit = [&](const Candidate& candidate) { return merit_of(cues, stance, candidate); };
  if (!is_band(cues, stance)) return best_up(cues, stance, merit);

  // In a band, ice, water or paving passes for sky, so only edges say how it leans. It may hang upside down,
  // but hardly so as to look upwards.
  const SceneCues none;
  const Upright found = best_up(cues, stance, [&](const Candidate& candidate) {
    return side_nearest(stance, candidate.up) == stance.up ? merit_of(none, stance, candidate) : -HUGE_VAL;
  });
  const bool hangs = glm::dot(cues.gaze, found.up) > -0.04 && merit({-found.up}) > merit({found.up});
  return hangs ? Upright{-found.up, true, found.confidence} : found;
}

Upright usual_of(std::span<const Upright> frames) {
  constexpr double kAgreeing = 0.1;  // Radians.
  const auto distance_to_others = [&](const Upright& frame) {
    double sum = 0;
    for (const Upright& other : frames) sum += (other.confidence + 0.1) * glm::distance(frame.up, other.up);
    return sum;
  };
  Upright usual = std::ranges::min(frames, {}, distance_to_others);
  glm::dvec3 pull(0);
  for (const Upright& frame : frames) {
    if (glm::distance(frame.up, usual.up) < kAgreeing)
      pull += (frame.up - usual.up) / static_cast<double>(frames.size());
  }
  if (pull != glm::dvec3(0)) usual.up = glm::normalize(usual.up + pull);
  return usual;
}

}  // namespace seamline::layout
