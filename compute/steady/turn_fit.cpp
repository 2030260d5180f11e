#include "compute/steady/turn_fit.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <random>
#include <vector>

#include "compute/calibrate/rotation.h"
#include "compute/core/quantile.h"

namespace seamline::steady {
namespace {

using calib::Rotation;

constexpr int kFewest = 8;

struct Consensus {
  Rotation turn{1};
  double score = 0;
  int count = 0;
  double weight = 0;
  glm::dvec3 place{0};  ///< The weighted sum of their directions.
};

Consensus judged(const Rotation& turn, std::span<const Move> moves, double pixel) {
  // A rolling shutter and a lens's errors grow with the speed.
  const double tolerance = 0.25 * pixel + 0.04 * length(calib::turn_of(turn));
  Consensus found{turn};
  for (const Move& move : moves) {
    const glm::dvec3 miss = (move.after - turn * move.before) / tolerance;
    if (dot(miss, miss) >= 1) continue;
    found.score += move.weight * (1 - dot(miss, miss));
    ++found.count;
    found.weight += move.weight;
    found.place += move.weight * move.before;
  }
  return found;
}

Consensus consensus_of(std::span<const Move> moves, double pixel) {
  constexpr int kTrials = 120;
  std::minstd_rand random(moves.size());
  Consensus best = judged(Rotation(1), moves, pixel);
  for (int trial = 0; trial < kTrials && 3 * best.count < 2 * std::ssize(moves); ++trial) {
    const Move& a = moves[random() % moves.size()];
    const Move& b = moves[random() % moves.size()];
    if (std::abs(dot(a.before, b.before)) > 0.97) continue;
    const Rotation turn =
        calib::looking_along(normalize(a.after + b.after), a.after - b.after) *
        transpose(calib::looking_along(normalize(a.before + b.before), a.before - b.before));
    if (const Consensus next = judged(turn, moves, pixel); next.score > best.score) best = next;
  }
  return best;
}

/// The line along which the rig travelled, if the misses of `turn` are parallax.
glm::dvec3 heading_of(std::span<const Move> moves, const Rotation& turn, double pixel) {
  cv::Matx33d spread;
  for (const Move& move : moves) {
    const glm::dvec3 normal = cross(turn * move.before, move.after);
    const cv::Vec3d n(normal.x, normal.y, normal.z);
    spread += n * n.t() * (move.weight / (dot(normal, normal) + 0.1 * pixel * pixel));
  }
  cv::Vec3d values;
  cv::Matx33d vectors;
  cv::eigen(spread, values, vectors);
  return {vectors(2, 0), vectors(2, 1), vectors(2, 2)};
}

/// Travel moves a point only along the great circle through the heading, so the miss across that circle is
/// free of parallax. The miss along it counts for as much as it is as small.
Rotation refined(std::span<const Move> moves, Rotation turn, double pixel) {
  constexpr int kRounds = 8;
  glm::dvec3 heading = heading_of(moves, turn, pixel);
  struct Miss {
    glm::dvec3 across, along;  // Unit directions.
    double aside, ahead, sine;
  };
  std::vector<Miss> misses(moves.size());
  std::vector<double> asides(moves.size());
  std::vector<double> aheads(moves.size());
  for (int round = 0; round < kRounds; ++round) {
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const glm::dvec3 place = turn * moves[i].before;
      const glm::dvec3 normal = cross(heading, place);
      const double sine = length(normal) + 1e-12;
      const glm::dvec3 across = normal / sine;
      const glm::dvec3 along = cross(across, place);
      misses[i] = {across, along, dot(across, moves[i].after), dot(along, moves[i].after), sine};
      asides[i] = std::abs(misses[i].aside);
      aheads[i] = std::abs(misses[i].ahead);
    }
    // Less than the median, since most points may be strays.
    const double usual_aside = quantile(asides, 0.3) + 0.005 * pixel;
    const double usual_ahead = quantile(aheads, 0.3) + 0.005 * pixel;
    const double scale = std::max(7 * usual_aside, 0.08 * pixel);
    const double trust_ahead = std::clamp(std::pow(usual_aside / usual_ahead, 2), 0.01, 1.0);

    cv::Matx66d stiffness =
        cv::Matx66d::diag({1e-6, 1e-6, 1e-6, pixel * pixel, pixel * pixel, pixel * pixel});
    cv::Vec6d pull;
    const auto add = [&](glm::dvec3 by_turn, glm::dvec3 by_heading, double miss, double weight) {
      const cv::Vec6d row(by_turn.x, by_turn.y, by_turn.z, by_heading.x, by_heading.y, by_heading.z);
      const double fade = 1 / (1 + miss * miss / (scale * scale));
      stiffness += row * row.t() * (weight * fade * fade);
      pull += row * (miss * weight * fade * fade);
    };
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const auto& [across, along, aside, ahead, sine] = misses[i];
      add(-along, across * (-ahead / std::max(sine, 0.2)), aside, moves[i].weight);
      add(across, {}, ahead, moves[i].weight * trust_ahead);
    }
    const cv::Vec6d step = stiffness.solve(pull, cv::DECOMP_CHOLESKY);
    turn = calib::rotation_by({step[0], step[1], step[2]}) * turn;
    heading = normalize(heading + glm::dvec3(step[3], step[4], step[5]));
  }
  return turn;
}

}  // namespace

std::optional<glm::dmat3> fit_turn(std::span<const Move> moves, double pixel) {
  if (std::ssize(moves) < kFewest) return std::nullopt;
  const Consensus most = consensus_of(moves, pixel);
  if (most.count < std::max<std::ptrdiff_t>(kFewest, std::ssize(moves) / 20)) return std::nullopt;

  // What stands still may be the operator or the vehicle. Only the scene turns as one all round the rig.
  std::vector<Move> moving;
  std::ranges::copy_if(moves, std::back_inserter(moving),
                       [&](const Move& move) { return distance(move.before, move.after) > 0.3 * pixel; });
  if (length(calib::turn_of(most.turn)) < 0.25 * pixel && std::ssize(moving) >= 2 * kFewest) {
    const Consensus rest = consensus_of(moving, pixel);
    const bool all_round = length(rest.place) < 0.65 * rest.weight;
    if (all_round && rest.weight > 0.25 * most.weight && 2 * rest.count > std::ssize(moving))
      return refined(moving, rest.turn, pixel);
  }
  return refined(moves, most.turn, pixel);
}

}  // namespace seamline::steady
