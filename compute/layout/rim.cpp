#include "compute/layout/rim.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/constants.hpp>
#include <numeric>
#include <random>

#include "compute/core/quantile.h"
#include "compute/layout/field_stop.h"

namespace seamline::layout {
namespace {

constexpr int kRays = 720;

double angle_of(int ray) {
  return (ray + 0.5) * glm::two_pi<double>() / kRays;
}

float mean_of(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0F) / static_cast<float>(values.size());
}

/// Where a ray from the middle of the cell steps down most clearly into darkness that lasts.
std::optional<glm::dvec2> last_light(const SmallPicture& small, const Box& cell, double angle) {
  constexpr float kLeastRatio = 1.2F;
  constexpr std::size_t kSide = 3;  // Blocks on each side of a step.
  const glm::dvec2 step = glm::normalize(cell.size() * glm::dvec2(std::cos(angle), std::sin(angle))) *
                          static_cast<double>(small.reduction());
  const glm::dvec2 start =
      cell.middle() + step * (0.25 * std::min(cell.size().x, cell.size().y) / small.reduction());
  std::vector<float> light;
  for (glm::dvec2 place = start; cell.holds(place); place += step)
    light.push_back(small.at(place) + kShadows);

  std::optional<glm::dvec2> best;
  float best_ratio = kLeastRatio;
  float beyond = 0;
  for (std::size_t count = 1; count + kSide <= light.size(); ++count) {
    const std::size_t first_dark = light.size() - count;
    beyond += light[first_dark];
    if (count < 2) continue;
    const float near = mean_of(std::span(light).subspan(first_dark, std::min(kSide, count)));
    const float inside = mean_of(std::span(light).subspan(first_dark - kSide, kSide));
    // The square root prefers the picture's edge to that of a faint ring of flare outside it.
    const float outside = std::max(near, beyond / static_cast<float>(count));
    const float ratio = inside / outside;
    if (ratio < kLeastRatio) continue;
    if (const float score = 1 + (ratio - 1) * std::sqrt(inside / kShadows); score > best_ratio) {
      best_ratio = score;
      best = start + step * (static_cast<double>(first_dark) - 0.5);
    }
  }
  return best;
}

bool suits(const Box& cell, const Ellipse& ellipse) {
  const glm::dvec2 off = glm::abs(ellipse.centre - cell.middle()) / cell.size();
  const glm::dvec2 fill = 2.0 * ellipse.radii / cell.size();
  const double aspect = ellipse.radii.y / ellipse.radii.x;
  return std::max(off.x, off.y) < 0.16 && std::max(fill.x, fill.y) > 0.6 && aspect > 0.45 && aspect < 2.2 &&
         ellipse.scale_of(cell.low) + ellipse.scale_of(cell.high) > 2.04;
}

struct Consensus {
  Ellipse ellipse;
  Roundness roundness = Roundness::circle;
  double votes = 0;
};

/// The shape through the most points, of those that are unlit outside.
Consensus consensus_of(std::span<const glm::dvec2> points, const SmallPicture& small, const Box& cell,
                       Roundness roundness, double tolerance) {
  constexpr int kTries = 2000;
  constexpr double kCertain = 12;
  const auto votes_for = [&](const Ellipse& ellipse) {
    double votes = 0;
    for (const glm::dvec2& point : points) {
      const double off = ellipse.distance_to(point) / tolerance;
      // The scene explains an edge inside the circle, but only flare one outside it.
      votes += off > 2 ? -0.5 : std::max(0.0, 1 - off * off);
    }
    return votes;
  };
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same picture gives the same circle.
  std::vector<glm::dvec2> few(roundness == Roundness::circle ? 3 : 4);
  Consensus best{.roundness = roundness};
  for (int attempt = 0; attempt < kTries; ++attempt) {
    for (glm::dvec2& point : few) point = points[random() % points.size()];
    const std::optional<Ellipse> drawn = fit_ellipse(few, roundness);
    // The more of the points agree, the sooner a better shape would have turned up.
    if (attempt * std::pow(best.votes / static_cast<double>(points.size()), few.size()) > kCertain) break;
    if (!drawn || !suits(cell, *drawn) || votes_for(*drawn) <= 0.8 * best.votes ||
        !is_unlit_outside(small, cell, *drawn))
      continue;
    const Ellipse ellipse = refit_ellipse(*drawn, points, roundness, tolerance);
    const double votes = votes_for(ellipse);
    if (votes > 1.01 * best.votes && suits(cell, ellipse) && is_unlit_outside(small, cell, ellipse)) {
      best = {ellipse, roundness, votes};
    }
  }
  return best;
}

/// The share of the ellipse within the cell on which the points lie; 0 if they are too few, or too close
/// together, to place it.
double support_of(const Ellipse& ellipse, std::span<const glm::dvec2> points, const Box& cell,
                  double tolerance) {
  constexpr int kFewest = 24;
  int visible = 0;
  const Ellipse filling{cell.middle(), cell.size()};
  for (int ray = 0; ray < kRays; ++ray) {
    const glm::dvec2 towards = (filling.at(angle_of(ray)) - cell.middle()) / ellipse.radii;
    visible += cell.holds(ellipse.at(std::atan2(towards.y, towards.x)), tolerance) ? 1 : 0;
  }
  int seen = 0;
  glm::dvec2 lean(0);
  for (const glm::dvec2& point : points) {
    if (std::abs(ellipse.distance_to(point)) > tolerance) continue;
    ++seen;
    lean += (point - ellipse.centre) / ellipse.radii;
  }
  // An arc of 100 degrees leans by 0.88.
  if (seen < kFewest || glm::length(lean) > 0.88 * seen) return 0;
  return static_cast<double>(seen) / std::max(seen, visible);
}

/// The steepest fall within `reach` pixels of the ellipse, on each ray that has a clear one.
std::vector<glm::dvec2> edges_near(const ImageView& rgba, const Box& cell, const Ellipse& ellipse,
                                   double reach) {
  constexpr float kLeastFall = 3;
  const double radius = ellipse.mean_radius();
  const double step = std::max(0.5, radius / 1500);
  const auto side = static_cast<std::size_t>(std::max(1.5, 0.004 * radius) / step);
  const std::size_t half = static_cast<std::size_t>(reach / step) + side + 1;
  const auto scale_at = [&](double index) { return 1 + (index - static_cast<double>(half)) * step / radius; };

  std::vector<glm::dvec2> edges;
  std::vector<float> light(2 * half + 1);
  std::vector<float> falls(light.size() - 2 * side);
  for (int ray = 0; ray < kRays; ++ray) {
    const double angle = angle_of(ray);
    if (!cell.holds(ellipse.at(angle, scale_at(2.0 * static_cast<double>(half))))) continue;
    std::ranges::fill(light, 0);
    for (const double aside : {-1.0, 0.0, 1.0}) {
      const glm::dvec2 spoke = ellipse.at(angle + aside * angle_of(0) * 2 / 3) - ellipse.centre;
      for (std::size_t i = 0; i < light.size(); ++i) {
        light[i] +=
            brightness_of(colour_at(rgba, ellipse.centre + spoke * scale_at(static_cast<double>(i)))) / 3;
      }
    }
    for (std::size_t i = 0; i < falls.size(); ++i) {
      falls[i] =
          mean_of(std::span(light).subspan(i, side)) - mean_of(std::span(light).subspan(i + side + 1, side));
    }
    const auto peak = std::ranges::max_element(falls);
    if (*peak < kLeastFall || peak == falls.begin() || peak + 1 == falls.end()) continue;
    const double past = 0.5 * (peak[-1] - peak[1]) / (peak[-1] - 2 * peak[0] + peak[1]);
    edges.push_back(ellipse.at(
        angle, scale_at(static_cast<double>(peak - falls.begin()) + static_cast<double>(side) + past)));
  }
  return edges;
}

/// Walks in from the rim for as long as the picture there is, on most rays, still much darker than a little
/// further in, or of another colour.
double clear_share(const ImageView& rgba, const Box& cell, const Ellipse& rim) {
  constexpr double kStep = 0.002;
  constexpr double kFurtherIn = 0.015;
  constexpr double kLeast = 0.965;  // Lenses that are back to back have little overlap to spare.
  constexpr float kDarker = 0.1F;
  constexpr float kTinted = 0.05F;
  // The sampler's taps reach two pixels, and subsampled chroma further.
  double share = 1 - std::min(3 / rim.mean_radius(), 0.015);
  for (; share - kStep > kLeast; share -= kStep) {
    std::vector<float> falls;
    std::vector<float> tints;
    for (int ray = 0; ray < kRays; ++ray) {
      const glm::dvec2 place = rim.at(angle_of(ray), share);
      const glm::vec3 inner = colour_at(rgba, rim.at(angle_of(ray), share - kFurtherIn)) + kShadows;
      if (!cell.holds(place, 1) || brightness_of(inner) < 3 * kShadows) continue;
      const glm::vec3 ratio = (colour_at(rgba, place) + kShadows) / inner;
      falls.push_back(1 - brightness_of(ratio));
      tints.push_back(ratio.b - ratio.r);
    }
    if (quantile(falls, 0.5) < kDarker && std::abs(quantile(tints, 0.5)) < kTinted) break;
  }
  return share;
}

/// With `allowed_share` of the light inside counting as flare.
bool is_dark_outside(const SmallPicture& small, const Box& cell, const Ellipse& ellipse,
                     float allowed_share) {
  constexpr int kGrid = 48;
  std::vector<float> inside;
  std::vector<float> outside;
  std::vector<float> detail;
  for (int row = 0; row < kGrid; ++row) {
    for (int column = 0; column < kGrid; ++column) {
      const glm::dvec2 place = cell.low + cell.size() * (glm::dvec2(column, row) + 0.5) / double{kGrid};
      const double scale = ellipse.scale_of(place);
      if (scale < 0.97) inside.push_back(small.at(place));
      if (scale < 1.02) continue;
      outside.push_back(small.at(place));
      // Flare runs round the circle.
      const glm::dvec2 spoke = glm::normalize(place - ellipse.centre) * (2.0 * small.reduction());
      detail.push_back(std::abs(small.at(place + glm::dvec2(-spoke.y, spoke.x)) - outside.back()));
    }
  }
  constexpr float kBlack = 12;
  constexpr float kSmooth = 4;
  const float dark = quantile(outside, 0.7);
  return !outside.empty() && quantile(detail, 0.8) < kSmooth &&
         (dark < kBlack || dark < allowed_share * quantile(inside, 0.75));
}

}  // namespace

bool is_unlit_outside(const SmallPicture& small, const Box& cell, const Ellipse& ellipse) {
  return is_dark_outside(small, cell, ellipse, 0.6F);
}

std::optional<ImageCircle> find_circle(const ImageView& rgba, const SmallPicture& small, const Box& cell) {
  constexpr double kLeastSupport = 0.25;
  std::vector<glm::dvec2> points;
  for (int ray = 0; ray < kRays; ++ray) {
    if (const auto point = last_light(small, cell, angle_of(ray))) points.push_back(*point);
  }
  if (points.empty()) return std::nullopt;

  const double tolerance = std::max(1.5 * small.reduction(), 0.011 * std::min(cell.size().x, cell.size().y));
  const Consensus round = consensus_of(points, small, cell, Roundness::circle, tolerance);
  const Consensus squeezed = consensus_of(points, small, cell, Roundness::any, tolerance);
  const bool is_squeezed = squeezed.votes > 1.2 * round.votes &&
                           std::abs(std::log(squeezed.ellipse.radii.y / squeezed.ellipse.radii.x)) > 0.03;
  const Consensus& best = is_squeezed ? squeezed : round;
  if (best.votes == 0) return std::nullopt;
  const double support = support_of(best.ellipse, points, cell, tolerance);
  if (support < kLeastSupport) return std::nullopt;
  // Straight edges touch some ellipse here and there, so a rim that is only partly seen needs real darkness.
  if (support < 0.6 && !is_dark_outside(small, cell, best.ellipse, 0.25F)) return std::nullopt;

  const auto refined = [&](Ellipse rim, double share) {
    const double reach = std::max(1.5, share * rim.mean_radius());
    for (int pass = 0; pass < 2; ++pass) {
      const Ellipse finer = refit_ellipse(rim, edges_near(rgba, cell, rim, reach), best.roundness, reach);
      if (suits(cell, finer)) rim = finer;
    }
    return rim;
  };
  Ellipse rim = refined(best.ellipse, 0.012);
  const Ellipse stop = field_stop_within(rgba, cell, rim);
  if (rim.mean_radius() - stop.mean_radius() + glm::distance(rim.centre, stop.centre) >
      0.01 * rim.mean_radius()) {
    rim = refined(stop, 0.004);
  }
  return ImageCircle{rim, clear_share(rgba, cell, rim), support};
}

}  // namespace seamline::layout
