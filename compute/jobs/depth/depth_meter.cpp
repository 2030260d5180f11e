#include "compute/jobs/depth/depth_meter.h"

#include <algorithm>

#include "compute/core/error.h"
#include "compute/core/geometry.h"
#include "compute/jobs/depth/pair_project.h"
#include "compute/stereo/pair_meter.h"
#include "compute/stereo/rig_meter.h"
#include "compute/stitch/parallax.h"

namespace seamline {
namespace {

double scale_for(Size size, const DepthRequest& request) {
  const double pixels = static_cast<double>(size.width) * size.height;
  return request.most_pixels > 0 ? std::min(1.0, std::sqrt(static_cast<double>(request.most_pixels) / pixels))
                                 : 1;
}

Size rig_size(const Project& project, const DepthRequest& request, double& scale) {
  const Size size = request.size.value_or(rig_map_size(project));
  scale = scale_for(size, request);
  if (scale == 1) return size;
  const int height = std::max(1, static_cast<int>(size.height * scale));
  return {std::max(1, size.width * height / size.height), height};
}

Rectification rectify(const Project& project, CameraPair pair, Rational time) {
  if (project.depth.rectified && project.depth.calibration.empty()) return as_they_are(project, pair);
  if (auto rectification = rectification_of(project, pair, time)) return std::move(*rectification);
  const bool together = has_positions(project) && length(project.cameras[pair.first].position_metres -
                                                         project.cameras[pair.second].position_metres) < 1e-6;
  throw Error("cameras {} and {} {}, so they give no depth; choose another pair, or check the calibration",
              pair.first, pair.second, together ? "are at the same place" : "do not overlap");
}

}  // namespace

class DepthMeter::Work {
 public:
  explicit Work(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  void forget() {
    if (pair_) pair_->forget();
    if (rig_) rig_->forget();
  }

  DepthPlan plan(const Project& project, Rational time, const DepthRequest& request) {
    follow(project, time);
    double scale = 1;
    if (!rectification_) {
      const Size size = rig_size(project, request, scale);
      return {size, has_positions(project) ? DepthUnit::metres : DepthUnit::relative, rig_map_view(size)};
    }
    const Rectification shown = scaled(*rectification_, scale_for(rectification_->size, request));
    return {shown.size, shown.in_metres ? DepthUnit::metres : DepthUnit::relative, shown.view, notes_};
  }

  void learn(const Project& project, Rational time, std::span<const Image> frames) {
    follow(project, time);
    if (!rectification_) return made(rig_).learn(project, time, frames);
    check_frames(*rectification_, frames);
    made(pair_).learn(*rectification_, project.depth, time, frames);
  }

  DepthMap measure(const Project& project, Rational time, std::span<const Image> frames,
                   const DepthRequest& request) {
    follow(project, time);
    if (!rectification_) {
      double scale = 1;
      DepthMap map =
          made(rig_).measure(project, rig_size(project, request, scale), time, frames, request.pictures);
      map.scale = scale;
      return map;
    }
    check_frames(*rectification_, frames);
    DepthMap map = made(pair_).measure(*rectification_, project.depth, time, frames,
                                       scale_for(rectification_->size, request), request.pictures);
    if (const CameraPair pair = rectification_->pair; pair != project.depth.pair) {
      map.hints.push_back(
          {DepthTrouble::reordered,
           fmt::format("camera {} sits on the left of camera {}, so the depth is for its picture", pair.first,
                       pair.second)});
    }
    return map;
  }

 private:
  template <class Meter>
  Meter& made(std::optional<Meter>& meter) {
    return meter ? *meter : meter.emplace(device_);
  }

  static void check_frames(const Rectification& rectification, std::span<const Image> frames) {
    for (const int side : {0, 1}) {
      if (frames[rectification.cameras.at(side).source]) continue;
      throw Error("camera {} has no picture; switch it on, or check its footage",
                  side == 0 ? rectification.pair.first : rectification.pair.second);
    }
  }

  [[nodiscard]] bool knows(const Project& project) const {
    const DepthSettings& depth = project.depth;
    return known_ && known_->cameras == project.cameras && known_->sources == project.sources &&
           known_->horizon == project.horizon && known_->depth.pair == depth.pair &&
           known_->depth.rectified == depth.rectified && known_->depth.calibration == depth.calibration &&
           known_->depth.nearest_metres == depth.nearest_metres;
  }

  void follow(const Project& project, Rational time) {
    const std::optional<CameraPair>& pair = project.depth.pair;
    if (!knows(project)) {
      known_.reset();
      rectification_.reset();
      notes_.clear();
      forget();
      Project geometry{.sources = project.sources,
                       .cameras = project.cameras,
                       .horizon = project.horizon,
                       .depth = project.depth};
      calibrated_ = geometry;
      if (pair && !project.depth.calibration.empty())
        notes_ = apply_pair_calibration(calibrated_, project.depth.calibration);
      known_ = std::move(geometry);
    }
    if (!pair) return;
    const std::array turns{rotation_of(calibrated_.cameras[pair->first].orientation, time),
                           rotation_of(calibrated_.cameras[pair->second].orientation, time)};
    if (rectification_ && turns == turns_) return;
    rectification_ = rectify(calibrated_, *pair, time);
    turns_ = turns;
  }

  std::shared_ptr<Device> device_;
  std::optional<Project> known_;  ///< What the rest follows from.
  Project calibrated_;
  std::vector<std::string> notes_;
  std::array<glm::dmat3, 2> turns_{};
  std::optional<Rectification> rectification_;  ///< Absent for the rig.
  std::optional<PairMeter> pair_;
  std::optional<RigMeter> rig_;
};

DepthMeter::DepthMeter(std::shared_ptr<Device> device) : work_(std::make_unique<Work>(std::move(device))) {}

DepthMeter::~DepthMeter() = default;

DepthMap DepthMeter::measure(const Project& project, Rational time, std::span<const Image> frames,
                             const DepthRequest& request) {
  return work_->measure(project, time, frames, request);
}

DepthPlan DepthMeter::plan(const Project& project, Rational time, const DepthRequest& request) {
  return work_->plan(project, time, request);
}

void DepthMeter::learn(const Project& project, Rational time, std::span<const Image> frames) {
  work_->learn(project, time, frames);
}

void DepthMeter::forget() {
  work_->forget();
}

std::optional<CameraPair> best_pair(const Project& project) {
  // Cameras whose axes are nearest overlap most, unless their lenses differ, so only a few are tried.
  constexpr std::size_t kMostTried = 6;
  std::vector<std::pair<double, CameraPair>> pairs;
  const auto axis = [&](int camera) { return rotation_of(project.cameras[camera].orientation, 0)[2]; };
  for (int b = 0; b < std::ssize(project.cameras); ++b) {
    for (int a = 0; a < b; ++a) {
      if (project.cameras[a].enabled && project.cameras[b].enabled)
        pairs.emplace_back(-glm::dot(axis(a), axis(b)), CameraPair{a, b});
    }
  }
  std::ranges::stable_sort(pairs, {}, [](const auto& entry) { return entry.first; });
  pairs.resize(std::min(pairs.size(), kMostTried));

  std::optional<CameraPair> best;
  double most = 0;
  for (const auto& [apart, pair] : pairs) {
    const std::optional<Rectification> view = rectification_of(project, pair, 0, 100);
    // A pair that is level is the easier to read.
    const double worth =
        view ? view->size.width * view->size.height * (2 - std::abs(view->view_from_rig.x.y)) : 0;
    if (!view || worth <= 1.05 * most) continue;
    most = worth;
    best = view->pair;
  }
  return best;
}

}  // namespace seamline
