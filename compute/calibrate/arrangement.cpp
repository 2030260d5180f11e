#include "compute/calibrate/arrangement.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>

#include "compute/calibrate/bundle.h"
#include "compute/calibrate/lens_guess.h"
#include "compute/core/quantile.h"

namespace seamline::calib {
namespace {

constexpr double kHonoured = glm::radians(12.0);

/// The links as one choice of lens sees them.
struct Reading {
  std::vector<Rotation> first_from_second;
  double misfit = 0;
};

Reading reading_of(const Rig& rig, std::span<const Link> links) {
  const std::vector<Eye> eyes = eyes_of(rig);
  Reading reading;
  std::vector<RayPair> rays;
  std::vector<Point> pixels;
  for (const Link& link : links) {
    rays.clear();
    pixels.clear();
    for (const Match& match : link.matches) {
      const auto to = eyes[link.first].ray(match.in_first);
      const auto from = eyes[link.second].ray(match.in_second);
      if (!to || !from) continue;
      rays.push_back({*to, *from});
      pixels.push_back(match.in_first);
    }
    const Rotation rotation =
        rays.empty() ? Rotation(1) : fit_rotation(rays, 0.01 * eyes[link.first].reach());
    constexpr double kLost = 8;
    const double tolerance = 0.005 * radius_of(rig[link.first].values);
    double sum = kLost * static_cast<double>(link.matches.size() - rays.size());
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const auto pixel = eyes[link.first].pixel(rotation * rays[i].from);
      sum += pixel ? std::log1p(std::pow(length(*pixel - pixels[i]) / tolerance, 2)) : kLost;
    }
    reading.first_from_second.push_back(rotation);
    reading.misfit += link.weight * sum / static_cast<double>(link.matches.size());
  }
  return reading;
}

/// Links that join the largest group without a loop, in an order in which each adds one camera.
struct Tree {
  struct Branch {
    int link;
    bool adds_second;
  };
  std::vector<Branch> branches;
  std::vector<bool> placed;

  /// It takes links by `preference`.
  Tree(std::size_t cameras, std::span<const Link> links, std::span<const double> preference) {
    std::vector<int> order(links.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int link) { return preference[link]; });
    Groups groups(cameras);
    std::vector<int> taken;
    for (const int link : order) {
      if (groups.join(links[link].first, links[link].second)) taken.push_back(link);
    }
    const std::vector<bool> members = groups.largest();
    placed.resize(cameras);
    placed[std::find(members.begin(), members.end(), true) - members.begin()] = true;
    for (std::size_t round = 0; round < cameras; ++round) {
      for (const int link : taken) {
        if (placed[links[link].first] == placed[links[link].second]) continue;
        branches.push_back({link, placed[links[link].first]});
        placed[links[link].first] = placed[links[link].second] = true;
      }
    }
  }
};

struct Candidate {
  std::size_t choice = 0;
  std::vector<Rotation> rotations;
  std::vector<bool> placed, honoured;
  double score = -INFINITY;
};

Candidate candidate_of(const Tree& tree, std::span<const Link> links, const Reading& reading) {
  constexpr double kClosureWorth = 4;
  constexpr double kClosure = glm::radians(6.0);
  Candidate candidate{.rotations = std::vector(tree.placed.size(), Rotation(1)),
                      .placed = tree.placed,
                      .score = -reading.misfit};
  std::vector<Rotation>& rotations = candidate.rotations;
  for (const auto& [index, adds_second] : tree.branches) {
    const Link& link = links[index];
    if (adds_second) {
      rotations[link.second] = rotations[link.first] * reading.first_from_second[index];
    } else {
      rotations[link.first] = rotations[link.second] * transpose(reading.first_from_second[index]);
    }
  }
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Link& link = links[i];
    const Rotation left =
        transpose(rotations[link.second]) * rotations[link.first] * reading.first_from_second[i];
    const double square = 3 - left[0].x - left[1].y - left[2].z;  // Of its angle, while that is small.
    candidate.honoured.push_back(tree.placed[link.first] && square < kHonoured * kHonoured);
    if (tree.placed[link.first])
      candidate.score += kClosureWorth * link.weight / (1 + square / (kClosure * kClosure));
  }
  return candidate;
}

int commonest_kind(const Rig& rig) {
  return std::ranges::max(rig, {},
                          [&](const RigCamera& camera) {
                            return camera.lens_fixed ? 0
                                                     : std::ranges::count(rig, camera.kind, &RigCamera::kind);
                          })
      .kind;
}

}  // namespace

std::vector<Rig> arrange(const Rig& rig, std::span<const Link> links, const Progress& progress) {
  constexpr std::size_t kMostRigs = 4;
  if (links.empty()) return {};
  std::vector<Link> brief(links.begin(), links.end());
  std::vector<double> weights;
  for (Link& link : brief) {
    link.matches = thinned(std::move(link.matches), links.size() > 30 ? 10 : 20);
    weights.push_back(link.weight);
  }
  const int kind = commonest_kind(rig);
  const std::vector<LensChoice> choices = lens_choices(*std::ranges::find(rig, kind, &RigCamera::kind));
  const auto with_choice = [&](std::size_t choice) {
    Rig trial = rig;
    choose_lens(trial, kind, choices[choice]);
    return trial;
  };
  std::vector<Reading> readings(choices.size());
  tbb::parallel_for(std::size_t{0}, choices.size(), [&](std::size_t i) {
    progress.check();
    readings[i] = reading_of(with_choice(i), brief);
    readings[i].misfit += 0.15 * choices[i].unlikeliness * std::reduce(weights.begin(), weights.end());
  });

  // The best of each set of honoured links, over the lenses and over some trees.
  std::map<std::vector<bool>, Candidate> distinct;
  const auto try_tree = [&](const Tree& tree) {
    progress.check();
    Candidate best;
    Candidate fullest;
    for (std::size_t i = 0; i < readings.size(); ++i) {
      Candidate candidate = candidate_of(tree, brief, readings[i]);
      candidate.choice = i;
      const auto closure = [&](const Candidate& c) { return c.score + 0.7 * readings[c.choice].misfit; };
      if (i == 0 || closure(candidate) > closure(fullest)) fullest = candidate;
      if (i == 0 || candidate.score > best.score) best = std::move(candidate);
    }
    for (const Candidate& candidate : {best, fullest}) {
      Candidate& kept = distinct[candidate.honoured];
      if (kept.rotations.empty() || candidate.score > kept.score) kept = candidate;
    }
    return best;
  };
  const Tree strongest(rig.size(), brief, weights);
  const Candidate first = try_tree(strongest);
  if (std::ranges::count(first.honoured, false) > 0) {
    // Either the links that it leaves out are false, or one that it rests on is.
    std::vector<double> preference = weights;
    for (std::size_t i = 0; i < links.size(); ++i) preference[i] += first.honoured[i] ? 0 : 10;
    try_tree(Tree(rig.size(), brief, preference));
    for (const Tree::Branch& branch : strongest.branches) {
      preference = weights;
      preference[branch.link] = -1;
      try_tree(Tree(rig.size(), brief, preference));
    }
  }

  std::vector<const Candidate*> ranked;
  ranked.reserve(distinct.size());
  for (const auto& [honoured, candidate] : distinct) ranked.push_back(&candidate);
  // The strongest links' own rig is always tried, since false links can outnumber them.
  std::ranges::stable_sort(ranked, std::greater(), [&](const Candidate* c) {
    return std::pair(c->honoured == first.honoured, c->score);
  });
  std::vector<Rig> rigs;
  for (const Candidate* candidate : std::span(ranked).first(std::min(kMostRigs, ranked.size()))) {
    Rig& arranged = rigs.emplace_back(with_choice(candidate->choice));
    for (std::size_t i = 0; i < rig.size(); ++i) {
      arranged[i].rotation = candidate->rotations[i];
      arranged[i].placed = candidate->placed[i];
      arranged[i].expected_rotation.reset();
    }
  }
  return rigs;
}

std::vector<Link> tighten(Rig& rig, std::span<const Link> links, const Progress& progress) {
  std::vector<bool> fitted;
  std::vector<Link> honoured;
  // Once the lens is fitted, a loop may close that did not, and a link that was nearly right shows as false.
  for (const double limit : {kHonoured, kHonoured, kHonoured / 2}) {
    const std::vector<Eye> eyes = eyes_of(rig);
    std::vector<bool> chosen;
    std::vector<Match> matches;
    double worst = 0;
    honoured.clear();
    for (const Link& link : links) {
      std::vector<double> misses;
      for (const Match& match : link.matches) misses.push_back(miss_of(rig, eyes, match).whole());
      const double miss = quantile(misses, 0.5);
      chosen.push_back(rig[link.first].placed && rig[link.second].placed &&
                       miss < limit * std::min(1.0, 2 * eyes[link.first].reach()));
      if (!chosen.back()) continue;
      worst = std::max(worst, miss);
      honoured.push_back(link);
      std::ranges::copy(thinned(link.matches, 24), std::back_inserter(matches));
    }
    if (chosen == fitted) continue;
    fitted = chosen;
    adjust(rig, matches, worst / 2, progress);
    simplify_lenses(rig);
  }
  return honoured;
}

}  // namespace seamline::calib
