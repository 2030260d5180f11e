#include "compute/jobs/ring_fit.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <glm/trigonometric.hpp>
#include <numeric>

#include "compute/core/geometry.h"

namespace seamline {
namespace {

using Direction = kernels::Vec3<float>;
using Values = std::vector<float>;
using Details = std::vector<Thumbnail>;  ///< For each camera.

constexpr std::array kDetailDegrees{2.5, 1.3, 0.7};

/// Evenly over the sphere.
std::vector<Direction> lattice(int count) {
  constexpr double kGoldenAngle = 2.399963229728653;
  std::vector<Direction> directions;
  for (int i = 0; i < count; ++i) {
    const double y = (2.0 * i + 1) / count - 1;
    const glm::vec2 level =
        std::sqrt(1 - y * y) * glm::dvec2(std::sin(i * kGoldenAngle), std::cos(i * kGoldenAngle));
    directions.push_back({level.x, static_cast<float>(y), level.y});
  }
  return directions;
}

/// What a camera shows in each direction; NaN where it shows nothing.
Values look(const Camera& camera, const Thumbnail& picture, std::span<const Direction> directions) {
  const auto geometry = camera_geometry<float>({.cameras = {camera}}, 0, 0);
  Values values;
  values.reserve(directions.size());
  for (const Direction& direction : directions) {
    kernels::Vec2<float> pixel;
    values.push_back(project(geometry, direction, pixel) ? picture.at(pixel) : NAN);
  }
  return values;
}

/// The correlation of two cameras' detail where both see any. It shrinks for an overlap of under a hundredth
/// of the sphere, in which chance does as well.
double agreement(const Values& a, const Values& b) {
  double product = 0;
  double squares = 0.01 * static_cast<double>(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (std::isnan(a[i] + b[i])) continue;
    product += 2 * a[i] * b[i];
    squares += a[i] * a[i] + b[i] * b[i];
  }
  return product / squares;
}

struct Candidate {
  std::vector<Camera> cameras;
  std::vector<int> order;  ///< Clockwise from camera 0.
  double mean_agreement = -1;
  double least_agreement = 1;

  /// `between(i, j)` is the agreement of camera i with camera j on its right.
  template <class Between>
  void judge(const Between& between) {
    mean_agreement = 0;
    least_agreement = 1;
    for (std::size_t i = 0; i < order.size(); ++i) {
      const double pair = between(order[i], order[(i + 1) % order.size()]);
      mean_agreement += pair / static_cast<double>(order.size());
      least_agreement = std::min(least_agreement, pair);
    }
  }
};

Candidate in_given_order(std::span<const Camera> cameras) {
  Candidate ring{{cameras.begin(), cameras.end()}, std::vector<int>(cameras.size())};
  std::iota(ring.order.begin(), ring.order.end(), 0);
  return ring;
}

/// The even ring of these cameras whose neighbours agree best.
Candidate best_order(std::vector<Camera> cameras, const Details& details,
                     std::span<const Direction> directions) {
  const double step_degrees = 360.0 / static_cast<double>(cameras.size());
  std::vector<Values> ahead;
  std::vector<Values> beside;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    cameras[i].orientation.yaw_degrees = 0.0;
    ahead.push_back(look(cameras[i], details[i], directions));
    cameras[i].orientation.yaw_degrees = step_degrees;
    beside.push_back(look(cameras[i], details[i], directions));
  }
  std::vector<double> pairs;
  for (const Values& left : ahead) {
    for (const Values& right : beside) pairs.push_back(agreement(left, right));
  }
  Candidate tried = in_given_order(cameras);
  Candidate best = tried;
  do {
    tried.judge([&](int left, int right) { return pairs[left * cameras.size() + right]; });
    if (tried.mean_agreement > best.mean_agreement) best = tried;
  } while (std::next_permutation(tried.order.begin() + 1, tried.order.end()));
  for (int place = 0; const int camera : best.order) {
    best.cameras[camera].orientation.yaw_degrees = place++ * step_degrees;
  }
  return best;
}

/// A few thousand directions that more than one camera sees.
std::vector<Direction> overlaps(std::span<const Camera> cameras, const Details& details) {
  constexpr std::size_t kEnough = 2500;
  const std::vector<Direction> all = lattice(30'000);
  std::vector<int> seen(all.size());
  for (std::size_t camera = 0; camera < cameras.size(); ++camera) {
    const Values values = look(cameras[camera], details[camera], all);
    for (std::size_t i = 0; i < all.size(); ++i) seen[i] += std::isnan(values[i]) ? 0 : 1;
  }
  const std::size_t stride = 1 + std::ranges::count_if(seen, [](int count) { return count > 1; }) / kEnough;
  std::vector<Direction> shared;
  for (std::size_t i = 0, found = 0; i < all.size(); ++i) {
    if (seen[i] > 1 && found++ % stride == 0) shared.push_back(all[i]);
  }
  return shared;
}

/// The unknowns of one camera, each in steps that move its picture by about a degree. The first two are
/// shared by all.
enum Unknown { kFocal, kDistortion, kYaw, kPitch, kRoll, kShiftX, kShiftY, kUnknowns };
/// How far each is expected to stray from the guess.
constexpr std::array<double, kUnknowns> kSpread{10, 1, 5, 5, 5, 0.5, 0.5};

std::size_t index_of(std::size_t camera, int unknown) {
  return unknown + (unknown < kYaw ? 0 : camera * (kUnknowns - kYaw));
}

Camera moved(Camera camera, std::size_t number, std::span<const double> moves) {
  const auto move = [&](Unknown unknown) { return moves[index_of(number, unknown)]; };
  const Point shift = Point{move(kShiftX), move(kShiftY)} * glm::radians(camera.lens.focal_pixels);
  camera.lens.shift_pixels = camera.lens.shift_pixels + shift;
  camera.lens.focal_pixels *= std::exp(move(kFocal) / 90);
  camera.lens.radial[1] += move(kDistortion) / 50;
  if (Crop& crop = camera.crop; crop.shape != CropShape::none) {
    crop = {crop.shape, crop.left + shift.x, crop.right + shift.x, crop.top + shift.y, crop.bottom + shift.y};
  }
  const Orientation& pose = camera.orientation;
  camera.orientation = {pose.yaw_degrees.at(0) + move(kYaw), pose.pitch_degrees.at(0) + move(kPitch),
                        pose.roll_degrees.at(0) + move(kRoll)};
  return camera;
}

/// Rows of a positive definite matrix, each followed by its right-hand side.
using Equations = std::vector<std::vector<double>>;

std::vector<double> solve(Equations rows) {
  for (std::size_t pivot = 0; pivot < rows.size(); ++pivot) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const double share = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
      for (std::size_t column = pivot; column <= rows.size(); ++column) {
        rows[row][column] -= share * rows[pivot][column];
      }
    }
  }
  std::vector<double> solution;
  for (const auto& row : rows) solution.push_back(row.back() / row[solution.size()]);
  return solution;
}

/// A camera's values, and how they change with each of its unknowns.
struct Linearised {
  Values values;
  std::array<Values, kUnknowns> slopes;
};

Linearised linearise(const Camera& start, std::size_t number, std::vector<double> moves,
                     const Thumbnail& detail, std::span<const Direction> directions) {
  constexpr float kNudge = 0.1F;
  Linearised result{look(moved(start, number, moves), detail, directions)};
  for (int unknown = 0; unknown < kUnknowns; ++unknown) {
    moves[index_of(number, unknown)] += kNudge;
    Values& slopes = result.slopes.at(unknown) = look(moved(start, number, moves), detail, directions);
    moves[index_of(number, unknown)] -= kNudge;
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      slopes[i] = (slopes[i] - result.values[i]) / kNudge;
      if (std::isnan(slopes[i])) result.values[i] = NAN;
    }
  }
  return result;
}

void add_pair(Equations& equations, std::span<const Linearised> cameras, std::size_t a, std::size_t b) {
  for (std::size_t i = 0; i < cameras[a].values.size(); ++i) {
    const double error = cameras[a].values[i] - cameras[b].values[i];
    if (std::isnan(error)) continue;
    std::array<std::pair<std::size_t, double>, std::size_t{2} * kUnknowns> slopes;
    for (int unknown = 0; unknown < kUnknowns; ++unknown) {
      slopes.at(unknown) = {index_of(a, unknown), cameras[a].slopes.at(unknown)[i]};
      slopes.at(kUnknowns + unknown) = {index_of(b, unknown), -cameras[b].slopes.at(unknown)[i]};
    }
    // Near objects never agree, and must not pull.
    const double weight = 1 / (1 + 2 * error * error);
    for (const auto& [row, slope] : slopes) {
      for (const auto& [column, other] : slopes) equations[row][column] += weight * slope * other;
      equations[row].back() -= weight * slope * error;
    }
  }
}

/// Gauss-Newton on the differences between the cameras' detail, from coarse to fine.
void refine(std::vector<Camera>& cameras, std::span<const Details> levels) {
  constexpr int kSteps = 8;
  constexpr double kSamplesPerEvidence = 10;  // Neighbouring samples tell much the same.
  constexpr double kBoldness = 1.7;           // Detail that only one camera has shortens every step.
  const std::vector<Camera> start = cameras;
  std::vector<double> moves(index_of(cameras.size(), kYaw));
  for (const Details& details : levels) {
    const std::vector<Direction> directions = overlaps(cameras, details);
    for (int step = 0; step < kSteps; ++step) {
      Equations equations(moves.size(), std::vector<double>(moves.size() + 1));
      std::vector<Linearised> linear;
      for (std::size_t camera = 0; camera < cameras.size(); ++camera) {
        linear.push_back(linearise(start[camera], camera, moves, details[camera], directions));
        for (std::size_t other = 0; other < camera; ++other) add_pair(equations, linear, camera, other);
        for (int unknown = camera == 0 ? 0 : kYaw; unknown < kUnknowns; ++unknown) {
          const std::size_t i = index_of(camera, unknown);
          const double weight = kSamplesPerEvidence / std::pow(kSpread.at(unknown), 2);
          equations[i][i] += weight;
          equations[i].back() -= weight * moves[i];
        }
      }
      for (std::size_t i = 0; const double change : solve(std::move(equations)))
        moves[i++] += kBoldness * change;
    }
    for (std::size_t i = 0; i < cameras.size(); ++i) cameras[i] = moved(start[i], i, moves);
  }
}

void judge(Candidate& ring, const Details& details) {
  const std::vector<Direction> directions = lattice(30'000);
  std::vector<Values> values;
  for (std::size_t i = 0; i < details.size(); ++i)
    values.push_back(look(ring.cameras[i], details[i], directions));
  ring.judge([&](int left, int right) { return agreement(values[left], values[right]); });
}

/// The even rings that are worth refining: the best few over fields of view, upright or on their sides.
std::vector<Candidate> starting_points(std::span<const Camera> ring, const Details& details) {
  constexpr std::size_t kKept = 3;
  const bool pair = ring.size() == 2;
  const std::vector<Direction> directions = lattice(pair ? 15'000 : 4000);
  std::vector<Candidate> candidates;
  for (double roll_degrees = 0; roll_degrees <= (pair ? 0 : 90); roll_degrees += 90) {
    for (int step = pair ? -7 : -4; step <= 14; ++step) {
      std::vector<Camera> cameras(ring.begin(), ring.end());
      for (Camera& camera : cameras) {
        camera.lens.focal_pixels /= std::pow(pair ? 1.012 : 1.05, step);
        camera.orientation.roll_degrees = camera.orientation.roll_degrees.at(0) + roll_degrees;
      }
      candidates.push_back(best_order(std::move(cameras), details, directions));
    }
  }
  std::ranges::sort(candidates, std::greater(), &Candidate::mean_agreement);
  candidates.resize(kKept);
  return candidates;
}

/// Camera 0 looks ahead, and no number has more digits than it deserves.
void tidy(std::span<Camera> cameras) {
  const auto rounded = [](double value, double steps = 100) {
    return std::round(value * steps) / steps + 0.0;
  };
  const double front = cameras[0].orientation.yaw_degrees.at(0);
  for (Camera& camera : cameras) {
    const auto angle = [&](const Curve& curve, double less = 0) {
      return rounded(std::remainder(curve.at(0) - less, 360));
    };
    const Orientation& pose = camera.orientation;
    camera.orientation = {angle(pose.yaw_degrees, front), angle(pose.pitch_degrees),
                          angle(pose.roll_degrees)};
    Lens& lens = camera.lens;
    lens.radial[1] = rounded(lens.radial[1], 1e4);
    for (double* pixels : {&lens.focal_pixels, &lens.shift_pixels.x, &lens.shift_pixels.y, &camera.crop.left,
                           &camera.crop.right, &camera.crop.top, &camera.crop.bottom}) {
      *pixels = rounded(*pixels);
    }
  }
}

}  // namespace

std::optional<std::vector<Camera>> fit_ring(std::span<const Camera> ring,
                                            std::span<const Thumbnail> pictures) {
  const bool pair = ring.size() == 2;
  // Pictures that do not belong together reach about 0.35 along a pair's narrow overlap, and 0.1 in a ring.
  const double least_agreement = pair ? 0.45 : 0.2;
  constexpr int kLeastPixels = 128 * 128;
  constexpr double kClearGain = 0.03;
  const bool alike = std::ranges::all_of(ring, [&](const Camera& camera) {
    return camera.size == ring[0].size && camera.lens.model == LensModel::equidistant &&
           std::ssize(pictures[camera.source].values) >= kLeastPixels;
  });
  if (ring.size() < 2 || ring.size() > 8 || !alike) return std::nullopt;

  std::vector<Details> levels;
  // Coarse detail is wider than the overlap of two lenses back to back.
  for (const double degrees : std::span(kDetailDegrees).subspan(pair ? 1 : 0)) {
    Details& details = levels.emplace_back();
    for (const Camera& camera : ring)
      details.push_back(detail_of(pictures[camera.source], camera, degrees, pair));
  }
  std::vector<std::future<Candidate>> attempts;
  for (Candidate& start : starting_points(ring, levels.front())) {
    attempts.push_back(std::async(std::launch::async, [&levels, tried = std::move(start)]() mutable {
      refine(tried.cameras, levels);
      judge(tried, levels.back());
      return tried;
    }));
  }
  Candidate guess = in_given_order(ring);
  judge(guess, levels.back());
  Candidate best;
  for (std::future<Candidate>& attempt : attempts) {
    if (Candidate tried = attempt.get(); tried.mean_agreement > best.mean_agreement) best = std::move(tried);
  }
  if (best.least_agreement < least_agreement || best.mean_agreement < guess.mean_agreement + kClearGain) {
    return std::nullopt;
  }
  const auto roll_of = [](const Camera& camera) { return camera.orientation.roll_degrees.at(0); };
  if (roll_of(best.cameras[0]) > roll_of(ring[0]) + 45) turn_sky_up(best.cameras, pictures);
  tidy(best.cameras);
  return std::move(best.cameras);
}

void turn_sky_up(std::span<Camera> cameras, std::span<const Thumbnail> pictures) {
  const std::vector<Direction> directions = lattice(1000);
  double downwards = 0;
  for (const Camera& camera : cameras) {
    const Values greys = look(camera, pictures[camera.source], directions);
    const glm::vec3 axis = rotation_of(camera.orientation, 0)[2];
    for (std::size_t i = 0; i < greys.size(); ++i) {
      const bool ahead = dot(directions[i], Direction{axis.x, axis.y, axis.z}) > 0.5F;
      if (ahead && !std::isnan(greys[i])) downwards += greys[i] * directions[i].y;
    }
  }
  if (downwards <= 0) return;
  for (Camera& camera : cameras) {
    const Orientation& pose = camera.orientation;
    camera.orientation = {0 - pose.yaw_degrees.at(0), 0 - pose.pitch_degrees.at(0),
                          std::remainder(pose.roll_degrees.at(0) + 180, 360)};
  }
}

}  // namespace seamline
