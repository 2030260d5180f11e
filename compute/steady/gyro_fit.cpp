#include "compute/steady/gyro_fit.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <opencv2/core.hpp>

#include "compute/calibrate/rotation.h"

namespace seamline::steady {
namespace {

/// Calls `use` with each sample between two times, and for how much of that span it holds.
void each_sample(const GyroLog& log, double from, double to, const auto& use) {
  for (auto sample = std::ranges::upper_bound(log, from, {}, &GyroSample::seconds);
       sample != log.end() && from < to; ++sample) {
    const double end = std::min(to, sample->seconds);
    use(*sample, end - std::exchange(from, end));
  }
}

struct Trial {
  GyroFit fit;
  double miss = 0;      ///< Squared, for each turn.
  glm::dvec3 spread{};  ///< Likewise the turns themselves, about their three main axes.
};

Trial try_delay(const GyroLog& log, std::span<const SeenTurn> turns, double delay) {
  std::vector<glm::dvec3> felt;
  glm::dvec3 mean_felt(0);
  glm::dvec3 mean_seen(0);
  double seconds = 0;
  for (const SeenTurn& seen : turns) {
    glm::dvec3& sum = felt.emplace_back(0);
    each_sample(
        log, seen.from_seconds + delay, seen.to_seconds + delay,
        [&](const GyroSample& sample, double span) { sum += glm::dvec3(sample.radians_per_second) * span; });
    mean_felt += sum;
    mean_seen += seen.turn;
    seconds += seen.to_seconds - seen.from_seconds;
  }
  const auto count = static_cast<double>(turns.size());
  mean_felt /= count;
  mean_seen /= count;
  glm::dmat3 products(0);
  for (std::size_t i = 0; i < turns.size(); ++i)
    products += outerProduct(turns[i].turn - mean_seen, felt[i] - mean_felt) / count;

  // OpenCV reads GLM's columns as rows, and the transposes cancel.
  cv::Matx31d values;
  cv::Matx33d left;
  cv::Matx33d right;
  cv::SVD::compute(cv::Matx33d(glm::value_ptr(products)), values, left, right);
  const auto judge = [&](double third) {
    const cv::Matx33d axes = left * cv::Matx33d::diag({1, 1, third}) * right;
    Trial trial{.fit = {glm::make_mat3(&axes.val[0]), delay}, .spread = {values(0), values(1), values(2)}};
    trial.fit.bias = (trial.fit.rig_from_sensor * mean_felt - mean_seen) * (count / seconds);
    for (std::size_t i = 0; i < turns.size(); ++i) {
      const glm::dvec3 miss = turns[i].turn - mean_seen - trial.fit.rig_from_sensor * (felt[i] - mean_felt);
      trial.miss += dot(miss, miss) / count;
    }
    return trial;
  };
  const Trial best = judge(1);
  // Turns about two axes cannot show a mirror.
  const bool doubtful = best.spread.z < best.miss / 4 && determinant(best.fit.rig_from_sensor) < 0;
  return doubtful ? judge(-1) : best;
}

}  // namespace

std::optional<GyroFit> fit_gyro(const GyroLog& log, std::span<const SeenTurn> turns, double tolerance) {
  constexpr int kFewestTurns = 15;
  if (std::ssize(turns) < kFewestTurns) return std::nullopt;
  Trial best = try_delay(log, turns, 0);
  for (const auto& [step, steps] : {std::pair(0.005, 50), std::pair(0.0002, 25)}) {
    const double middle = best.fit.delay_seconds;
    for (int i = -steps; i <= steps; ++i) {
      if (const Trial next = try_delay(log, turns, middle + i * step); next.miss < best.miss) best = next;
    }
  }
  const bool agrees = best.miss < tolerance * tolerance * (best.spread.x + best.spread.y + best.spread.z);
  return agrees && best.spread.y > 4 * best.miss ? std::optional(best.fit) : std::nullopt;
}

GyroPath follow_gyro(const GyroLog& log, const GyroFit& fit, std::span<const double> seconds) {
  GyroPath result;
  glm::dquat attitude(1, 0, 0, 0);
  double last = seconds.front();
  for (const double time : seconds) {
    glm::dvec3& pushed = result.accelerations.emplace_back(0);
    each_sample(log, std::exchange(last, time) + fit.delay_seconds, time + fit.delay_seconds,
                [&](const GyroSample& sample, double span) {
                  const glm::dvec3 rate =
                      fit.rig_from_sensor * glm::dvec3(sample.radians_per_second) - fit.bias;
                  attitude = normalize(attitude * glm::quat_cast(calib::rotation_by(rate * span)));
                  pushed += attitude * (fit.rig_from_sensor * glm::dvec3(sample.acceleration)) * span;
                });
    result.path.push_back(attitude);
  }
  return result;
}

}  // namespace seamline::steady
