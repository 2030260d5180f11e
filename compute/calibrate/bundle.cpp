#include "compute/calibrate/bundle.h"

#include <ceres/cost_function.h>
#include <ceres/loss_function.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <algorithm>

#include "compute/calibrate/pair_cost.h"
#include "compute/core/geometry.h"
#include "compute/core/quantile.h"

namespace seamline::calib {
namespace {

/// How far matches may miss.
struct Leeway {
  double tolerance = 0;  ///< Radians, on top of each match's own sigma.
  double knee = 1;       ///< In tolerances. A larger miss on the near side is put down to nearness.
  /// A near point then pulls not at all, which is right only once the rig nearly is.
  bool levels_off = false;
  Direction far_side{0};  ///< Matches on this side of the rig are taken to be far.
};

/// A prior: `offset`, plus each block times its matrix.
template <int Size>
class LinearCost : public ceres::CostFunction {
 public:
  LinearCost(std::vector<Matrix<Size, Size>> matrices, const Matrix<Size, 1>& offset)
      : matrices_(std::move(matrices)), offset_(offset) {
    set_num_residuals(Size);
    mutable_parameter_block_sizes()->assign(matrices_.size(), Size);
  }

  bool Evaluate(const double* const* blocks, double* residuals, double** jacobians) const override {
    Matrix<Size, 1> sum = offset_;
    for (std::size_t i = 0; i < matrices_.size(); ++i) {
      sum += matrices_[i] * Matrix<Size, 1>(blocks[i]);
      if (jacobians != nullptr && jacobians[i] != nullptr)
        std::copy_n(matrices_[i].data(), Size * Size, jacobians[i]);
    }
    std::copy_n(sum.data(), Size, residuals);
    return true;
  }

 private:
  std::vector<Matrix<Size, Size>> matrices_;
  Matrix<Size, 1> offset_;
};

class Adjustment : ceres::IterationCallback {
 public:
  Adjustment(Rig& rig, const Progress& progress)
      : rig_(rig),
        progress_(progress),
        poses_(rig.size(), Pose::Zero()),
        own_(rig.size(), Terms::Zero()),
        kinds_(2 * rig.size(), Terms::Zero()),
        problem_(problem_options()) {
    std::vector<int> members(kinds_.size());
    for (const RigCamera& camera : rig) {
      if (camera.placed)
        kinds_[camera.kind] += (terms_of(camera) - kinds_[camera.kind]) / ++members[camera.kind];
    }
    for (std::size_t i = 0; i < rig.size(); ++i) {
      poses_[i].tail<3>() = vector_of(rig[i].rotation * rig[i].seat);
      if (!rig[i].placed) continue;
      own_[i] = terms_of(rig[i]) - kinds_[rig[i].kind];
      add_lens_prior(rig[i], own_[i], false);
      if (std::exchange(members[rig[i].kind], 0) > 0) add_lens_prior(rig[i], kinds_[rig[i].kind], true);
      add_pose_priors(i);
    }
  }

  void add_matches(std::span<const Match> matches, const Leeway& leeway) {
    for (const auto& [cameras, own] : by_pair(matches)) add_pair(own, leeway);
  }

  [[nodiscard]] double cost() {
    double cost = 0;
    problem_.Evaluate({}, &cost, nullptr, nullptr, nullptr);
    return cost;
  }

  void solve(bool patient) {
    ceres::Solver::Options options;
    // Eigen on one thread gives the same sums on every run.
    options.linear_solver_type = ceres::SPARSE_NORMAL_CHOLESKY;
    options.sparse_linear_algebra_library_type = ceres::EIGEN_SPARSE;
    options.max_num_iterations = patient ? 20 : 10;
    options.function_tolerance = patient ? 1e-4 : 1e-3;
    options.initial_trust_region_radius = 1e7;
    options.logging_type = ceres::SILENT;
    options.callbacks = {this};
    ceres::Solver::Summary summary;
    ceres::Solve(options, &problem_, &summary);
    progress_.check();
    for (std::size_t i = 0; i < rig_.size(); ++i) {
      RigCamera& camera = rig_[i];
      const Pose& pose = poses_[i];
      if (!camera.seat_known) camera.seat = glm::dvec3(pose[3], pose[4], pose[5]) * camera.rotation;
      camera.rotation = rotation_by({pose[0], pose[1], pose[2]}) * camera.rotation;
      if (!camera.lens_fixed)
        camera.values.lens = changed(camera.expected_lens, own_[i] + kinds_[camera.kind]);
    }
  }

 private:
  static ceres::Problem::Options problem_options() {
    ceres::Problem::Options options;
    options.cost_function_ownership = options.loss_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
    return options;
  }

  ceres::CallbackReturnType operator()(const ceres::IterationSummary& /*summary*/) override {
    return progress_.stop.stop_requested() ? ceres::SOLVER_TERMINATE_SUCCESSFULLY : ceres::SOLVER_CONTINUE;
  }

  void add(std::unique_ptr<ceres::CostFunction> cost, ceres::LossFunction* loss,
           const std::vector<double*>& blocks) {
    problem_.AddResidualBlock(cost.get(), loss, blocks);
    costs_.push_back(std::move(cost));
  }

  void add_pair(std::span<const Match> matches, const Leeway& leeway) {
    // Matches share their errors, so past this many, more of them tell no more.
    constexpr double kIndependent = 60;
    const int i = matches[0].first;
    const int j = matches[0].second;
    const Trial second(rig_[j], poses_[j], terms_of(rig_[j]));
    const double share = std::sqrt(std::min(1.0, kIndependent / static_cast<double>(matches.size())));
    std::vector<Observation> observations;
    for (const Match& match : matches) {
      const auto ray = unproject(second.lens, match.in_second);
      if (!ray) continue;
      const Direction local(ray->x, ray->y, ray->z);
      const Rotation frame = looking_along(local);
      const Matrix<2, 2> to_pixels = second.slopes(vector_of(local)).by_ray * matrix_of(frame).leftCols<2>();
      if (!(std::abs(to_pixels.determinant()) > 1e-6)) continue;
      // A user's point is meant to line up, however near it is, and is given up only if it is far off.
      const bool by_user = match.origin == PointOrigin::user;
      const double sigma = std::hypot(match.sigma, leeway.tolerance) * (by_user ? 3 : 1);
      const double weight = by_user ? 9 : match.origin == PointOrigin::imported ? 2 * share : share;
      observations.push_back(
          {match.in_first, match.in_second, to_pixels.inverse() / sigma,
           matrix_of(rig_[j].rotation * frame).leftCols<2>().transpose(), weight,
           by_user || dot(rig_[j].rotation * local, leeway.far_side) > 0.6 ? INFINITY : leeway.knee,
           leeway.levels_off});
    }
    if (observations.empty()) return;
    std::vector blocks{poses_[i].data(), own_[i].data(), poses_[j].data(), own_[j].data(),
                       kinds_[rig_[i].kind].data()};
    if (rig_[j].kind != rig_[i].kind) blocks.push_back(kinds_[rig_[j].kind].data());
    add(std::make_unique<PairCost>(rig_[i], rig_[j], std::move(observations)), nullptr, blocks);
  }

  void add_lens_prior(const RigCamera& camera, Terms& terms, bool of_kind) {
    Matrix<kTermCount, kTermCount> information =
        likely_change(camera, of_kind).cwiseAbs2().cwiseInverse().asDiagonal();
    if (of_kind && is_circular(camera)) information.block<3, 3>(kA, kA) += curve_information(camera.values);
    Matrix<kTermCount, kTermCount> weights = information.llt().matrixU();
    if (!of_kind) {
      Matrix<kTermCount, kTermCount> zoom = Matrix<kTermCount, kTermCount>::Zero();
      std::swap(zoom(kFocal, kFocal), weights(kFocal, kFocal));
      add(std::make_unique<LinearCost<kTermCount>>(std::vector{zoom}, Terms::Zero()), &odd_one_out_,
          {terms.data()});
    }
    add(std::make_unique<LinearCost<kTermCount>>(std::vector{weights}, Terms::Zero()), nullptr,
        {terms.data()});
    if (camera.lens_fixed) problem_.SetParameterBlockConstant(terms.data());
  }

  void add_pose_priors(std::size_t i) {
    const RigCamera& camera = rig_[i];
    // Without an expectation, this only keeps the rig as a whole from turning.
    const double sigma = glm::radians(camera.expected_rotation ? 3.0 : 60.0);
    const glm::dvec3 off =
        turn_of(camera.rotation * transpose(camera.expected_rotation.value_or(camera.rotation)));
    // Cameras sit near their own axes, and look outwards: otherwise far things could pass for near.
    const Matrix<3, 1> firmness = camera.seat_known ? Matrix<3, 1>::Constant(1000) : Matrix<3, 1>(4, 4, 30);
    Matrix<6, 6> weights = Matrix<6, 6>::Identity() / sigma;
    weights.bottomRightCorner<3, 3>() = firmness.asDiagonal() * matrix_of(camera.rotation).transpose();
    Pose offset;
    offset << vector_of(off / sigma),
        -firmness.cwiseProduct(vector_of(camera.seat_known ? camera.seat : glm::dvec3(0, 0, 1)));
    add(std::make_unique<LinearCost<6>>(std::vector{weights}, offset), nullptr, {poses_[i].data()});

    for (std::size_t j = 0; j < i; ++j) {
      constexpr double kTilt = glm::radians(0.5);
      const Direction a = camera.rotation[2];
      const Direction b = rig_[j].rotation[2];
      const bool one_body = rig_.size() == 2 || rig_[j].values.source == camera.values.source;
      if (!one_body || !rig_[j].placed || angle_between(a, -b) > glm::radians(10.0)) continue;
      std::vector<Matrix<6, 6>> slopes(2, Matrix<6, 6>::Zero());
      slopes[0].topLeftCorner<3, 3>() = crossing(vector_of(-a / kTilt));
      slopes[1].topLeftCorner<3, 3>() = crossing(vector_of(-b / kTilt));
      offset << vector_of((a + b) / kTilt), 0, 0, 0;
      add(std::make_unique<LinearCost<6>>(slopes, offset), nullptr, {poses_[i].data(), poses_[j].data()});
    }
  }

  Rig& rig_;
  const Progress& progress_;
  std::vector<Pose> poses_;
  std::vector<Terms> own_, kinds_;
  std::vector<std::unique_ptr<ceres::CostFunction>> costs_;
  ceres::CauchyLoss odd_one_out_{8};  ///< Lets a lens go that was zoomed otherwise.
  ceres::Problem problem_;
};

std::vector<Match> fitted_of(const Rig& rig, std::span<const Match> matches) {
  std::vector<Match> fitted;
  std::ranges::copy_if(matches, std::back_inserter(fitted), [&](const Match& match) {
    return match.origin != PointOrigin::held_out && rig[match.first].placed && rig[match.second].placed;
  });
  return fitted;
}

void solve(Rig& rig, std::span<const Match> matches, const Leeway& leeway, const Progress& progress) {
  Adjustment adjustment(rig, progress);
  adjustment.add_matches(matches, leeway);
  adjustment.solve(leeway.knee < 1);  // Priors pull gently, against a floor of far points.
}

std::vector<Miss> misses_of(const Rig& rig, std::span<const Match> matches) {
  const std::vector<Eye> eyes = eyes_of(rig);
  std::vector<Miss> misses;
  misses.reserve(matches.size());
  for (const Match& match : matches) misses.push_back(miss_of(rig, eyes, match));
  return misses;
}

double scatter_of(const Rig& rig, std::span<const Match> matches) {
  std::vector<double> across;
  for (const Miss& miss : misses_of(rig, matches)) across.push_back(std::abs(miss.across));
  std::vector<double> sigmas;
  for (const Match& match : matches) sigmas.push_back(match.sigma);
  return std::max(1.48 * quantile(across, 0.5), quantile(sigmas, 0.5));
}

}  // namespace

double adjust(Rig& rig, std::span<const Match> matches, double misfit, const Progress& progress) {
  constexpr int kMostPasses = 6;
  const std::vector<Match> fitted = fitted_of(rig, matches);
  if (fitted.empty()) return misfit;
  double tolerance = misfit;
  for (int pass = 1;; ++pass) {
    solve(rig, fitted, {tolerance}, progress);
    const double scatter = scatter_of(rig, fitted);
    if (tolerance < 1.6 * scatter || pass == kMostPasses) return scatter;
    tolerance = std::max(scatter, tolerance / 5);
  }
}

void settle_on_far_things(Rig& rig, std::span<const Match> matches, const Progress& progress) {
  const std::vector<Match> fitted = fitted_of(rig, matches);
  if (fitted.empty()) return;
  const double scatter = scatter_of(rig, fitted);
  const auto sigma_of = [&](std::size_t i) { return std::hypot(scatter, fitted[i].sigma); };
  std::size_t displaced = 0;
  std::vector<double> beyond;
  const std::vector<Miss> misses = misses_of(rig, fitted);
  for (std::size_t i = 0; i < fitted.size(); ++i) {
    if (std::abs(misses[i].along) > 5 * fitted[i].sigma) ++displaced;
    if (-misses[i].along > 4 * std::max(sigma_of(i), std::abs(misses[i].across)))
      beyond.push_back(-misses[i].along);
  }
  if (12 * displaced < fitted.size()) return;

  // With near things all but free, the priors straighten what they bent, and what lay beyond infinity pulls
  // the rig out to itself. One ring of overlap says so little that each side of it is tried as the far one
  // too.
  const double reach = std::max(3 * scatter, 20 * beyond.size() > fitted.size() ? quantile(beyond, 0.5) : 0);
  std::vector<Direction> far_sides{Direction(0)};
  for (int i = 0; rig.size() == 2 && i < 6; ++i)
    far_sides.push_back(rig[0].rotation * rotation_by({0, 0, i * kernels::kPi / 3})[0]);
  std::vector<Match> some;
  for (const auto& [cameras, own] : by_pair(fitted))
    std::ranges::copy(thinned(own, 24 + 160 / rig.size()), std::back_inserter(some));

  const Rig start = rig;
  double least_cost = 0.85 * cost_of(rig, fitted, scatter);
  for (const Direction& far_side : far_sides) {
    Rig trial = start;
    solve(trial, some, {reach, 0.05, true, far_side}, progress);
    solve(trial, fitted, {scatter, 1, true}, progress);
    // Any rig fits if everything may be near, so a fair share must line up as it is.
    std::size_t lined_up = 0;
    for (std::size_t i = 0; const Miss& miss : misses_of(trial, fitted))
      lined_up += miss.whole() < 2 * sigma_of(i++) ? 1 : 0;
    const double cost = cost_of(trial, fitted, scatter);
    if (4 * lined_up < fitted.size() || cost >= least_cost) continue;
    least_cost = cost;
    rig = std::move(trial);
  }
}

double cost_of(Rig rig, std::span<const Match> matches, double tolerance) {
  const Progress unwatched;
  Adjustment adjustment(rig, unwatched);
  adjustment.add_matches(fitted_of(rig, matches), {tolerance, 1, true});
  return adjustment.cost();
}

}  // namespace seamline::calib
