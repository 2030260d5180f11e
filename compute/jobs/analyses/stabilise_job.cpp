#include "compute/jobs/analyses/stabilise_job.h"

#include <fmt/format.h>

#include <algorithm>

#include "compute/calibrate/rotation.h"
#include "compute/core/geometry.h"
#include "compute/core/limits.h"
#include "compute/jobs/analyses/level_job.h"
#include "compute/jobs/footage/footage.h"
#include "compute/media/gyro/gyro_reader.h"
#include "compute/steady/gyro_fit.h"
#include "compute/steady/sphere_tracker.h"
#include "compute/stitch/stitcher.h"

namespace seamline {
namespace {

constexpr glm::dvec3 kUp{0, -1, 0};

/// The rig as cheaply as it can be stitched, at the footage's own rate, and with no turn that changes.
Project bare_rig(const Project& project) {
  Project rig{.sources = project.sources,
              .cameras = project.cameras,
              .stitch_distance_metres = project.stitch_distance_metres.at(0),
              .output = {.size = steady::kTrackedSize, .sampling = Sampling::bilinear}};
  const glm::dvec3 angles = angles_of(rotation_of(project.horizon, 0));
  rig.horizon = {angles.x, angles.y, angles.z};
  return rig;
}

/// Stitches small grey spheres, and tracks them.
class Watcher {
 public:
  Watcher(const std::shared_ptr<Device>& device, const Project& rig, const Progress& progress)
      : device_(device),
        rig_(rig),
        stop_(progress.stop),
        footage_(device, {.use = FootageUse::render, .on_note = progress.on_note}),
        stitcher_(device),
        grey_(Image::allocate(device,
                              {steady::kTrackedSize, PixelFormat::gray8, {.range = ColourRange::full}})),
        on_host_(grey_.on_gpu() ? Image::allocate(device, grey_.format(), Memory::host) : grey_) {
    footage_.follow(rig);
    timeline_ = footage_.timeline(stop_);
  }

  [[nodiscard]] const Timeline& timeline() const { return timeline_; }

  /// Of the camera whose frames set the rate.
  [[nodiscard]] Rational leading_offset() const {
    const std::vector<SourceState> states = footage_.states();
    const auto leader = std::ranges::find_if(rig_.cameras, [&](const Camera& camera) {
      const std::optional<SourceInfo>& info = states[camera.source].info;
      return camera.enabled && info && info->kind != SourceKind::still;
    });
    return rig_.sources[leader->source].offset_seconds;
  }

  /// The rig's attitude at a frame, in its own frame at the one before. Nothing unless that was the last to
  /// be asked for, or if it cannot be told.
  [[nodiscard]] std::optional<glm::dmat3> turn_at(std::int64_t frame) {
    const Rational time = timeline_.time_of(frame);
    footage_.read(time, frames_, {Rational(1) / timeline_.rate, timeline_.time_of(timeline_.frame_count - 1)},
                  stop_);
    if (!tracker_) {
      const Image cover = Image::allocate(device_, {steady::kTrackedSize, PixelFormat::rgba});
      stitcher_.stitch(rig_, rig_.output, time, frames_, cover);
      stitcher_.queue().wait();
      tracker_.emplace(to_host(device_, cover).view());
    }
    stitcher_.stitch(rig_, rig_.output, time, frames_, grey_);
    if (grey_.on_gpu()) stitcher_.queue().copy(grey_.view(), on_host_.view());
    stitcher_.queue().wait();

    if (std::exchange(last_frame_, frame) != frame - 1) tracker_->forget();
    const std::optional<glm::dmat3> scene_turn = tracker_->next(on_host_.view());
    if (!scene_turn) return std::nullopt;
    const glm::dmat3 horizon = rotation_of(rig_.horizon, 0);
    return transpose(horizon) * transpose(*scene_turn) * horizon;
  }

 private:
  std::shared_ptr<Device> device_;
  const Project& rig_;
  std::stop_token stop_;
  Footage footage_;
  Timeline timeline_;
  Stitcher stitcher_;
  Image grey_, on_host_;
  std::vector<Image> frames_;
  std::optional<steady::SphereTracker> tracker_;
  std::int64_t last_frame_ = -1;
};

/// When each frame starts to be the nearest, so that an output at any rate gives a picture its own
/// correction.
std::vector<Rational> key_times(const Timeline& timeline, Rational offset) {
  const Rational first = timeline.start_seconds + offset;
  // Of two frames as near, the earlier shows.
  const std::int64_t nearest = -(Rational(1, 2) - first * timeline.rate).floor();
  const Rational lead = first - (Rational(nearest) - Rational(1, 2)) / timeline.rate;
  const Rational rounded = Rational(((lead - Rational(1, 100'000)) * 10'000).floor(), 10'000);
  std::vector<Rational> times;
  for (std::int64_t frame = 0; frame < timeline.frame_count; ++frame)
    times.push_back(timeline.time_of(frame) - std::max<Rational>(rounded, 0));
  return times;
}

/// The first that has a log for the whole shot, on the project's clock.
GyroLog gyro_of(const Project& project, const Timeline& timeline, const Progress& progress) {
  constexpr double kSlackSeconds = 0.25;
  for (int i = 0; i < std::ssize(project.sources); ++i) {
    GyroLog log = is_used(project, i) ? read_gyro(project.sources[i], progress) : GyroLog();
    for (GyroSample& sample : log) sample.seconds -= project.sources[i].offset_seconds.to_double();
    if (!log.empty() && log.front().seconds < timeline.start_seconds.to_double() + kSlackSeconds &&
        log.back().seconds > timeline.time_of(timeline.frame_count - 1).to_double() - kSlackSeconds) {
      return log;
    }
  }
  return {};
}

/// From a few stretches of the shot.
std::optional<steady::GyroFit> line_up(const GyroLog& log, Watcher& watcher, double tolerance,
                                       const Progress& progress) {
  constexpr std::int64_t kStretches = 4;
  constexpr std::int64_t kStretchFrames = 90;
  const Timeline& timeline = watcher.timeline();
  const std::int64_t count = std::min(timeline.frame_count, kStretches * kStretchFrames);
  const std::int64_t gap = (timeline.frame_count - count) / (kStretches + 1);
  std::vector<steady::SeenTurn> turns;
  for (std::int64_t i = 0; i < count; ++i) {
    progress.step(i, count);
    const std::int64_t frame = i + (i / kStretchFrames + 1) * gap;
    if (const auto turn = watcher.turn_at(frame)) {
      turns.push_back({timeline.time_of(frame - 1).to_double(), timeline.time_of(frame).to_double(),
                       calib::turn_of(*turn)});
    }
  }
  return steady::fit_gyro(log, turns, tolerance);
}

/// Everything that the two ways of measuring work with.
struct Measuring {
  const std::shared_ptr<Device>& device;
  const Project& rig;
  const Timeline& timeline;
  glm::dvec3 up;  ///< In the rig's frame.
  Steadied& result;
};

/// Takes the rig to lean no way in the long run, which also stops the picture's drift from tilting it.
void level_by_habit(const Measuring& work, steady::Path& path) {
  constexpr double kSeconds = 60;
  std::vector<glm::dvec3> ups;
  for (const glm::dquat& attitude : path) ups.push_back(attitude * work.up);
  steady::level(path, std::move(ups), kSeconds * work.timeline.rate.to_double());
}

/// Looks for upright edges in a few frames, each stood up as well as is known so far.
void level_by_edges(const Measuring& work, steady::Path& path, const Progress& progress) {
  constexpr double kSecondsApart = 8;
  constexpr double kMostDegrees = 25;
  const double seconds = static_cast<double>(path.size()) / work.timeline.rate.to_double();
  const auto looks = std::clamp<std::int64_t>(std::lround(seconds / kSecondsApart), 1, 60);
  std::vector<glm::dvec3> ups(path.size());
  Project upright = work.rig;
  int found = 0;
  for (std::int64_t look = 0; look < looks; ++look) {
    const std::int64_t frame = (2 * look + 1) * std::ssize(path) / (2 * looks);
    const glm::dvec3 angles = angles_of(glm::mat3_cast(path[frame]));
    upright.horizon = {angles.x, angles.y, angles.z};
    const Levelling level =
        find_level(work.device, upright, {.time = work.timeline.time_of(frame)}, {progress.stop});
    if (level.evidence != LevelEvidence::lines || level.turn_degrees > kMostDegrees) continue;
    ups[frame] = path[frame] * (kUp * rotation_of(level.horizon, 0));
    ++found;
  }
  // A lone find in a long shot says nothing about the rest of it.
  work.result.knows_up = 3 * found >= looks;
  if (work.result.knows_up)
    steady::level(path, std::move(ups), 3.0 * static_cast<double>(path.size()) / found);
}

steady::Path path_by_pictures(const Measuring& work, Watcher& watcher, const Progress& progress) {
  const std::int64_t count = work.timeline.frame_count;
  steady::Path path;
  glm::dquat attitude(1, 0, 0, 0);
  for (std::int64_t frame = 0; frame < count; ++frame) {
    progress.step(frame, count);
    const std::optional<glm::dmat3> turn = watcher.turn_at(frame);
    if (turn) attitude = normalize(attitude * glm::quat_cast(*turn));
    if (!turn && frame > 0) ++work.result.lost_frames;
    path.push_back(attitude);
  }
  if (work.result.lost_frames == count - 1) {
    throw Error("the pictures are too dark or too plain to show how the rig moved");
  }
  if (work.result.lost_frames > 0) {
    work.result.notes.push_back(
        fmt::format("{} of {} frames were too dark, plain or blurred to follow, and keep their shake",
                    work.result.lost_frames, count));
  }
  level_by_habit(work, path);
  level_by_edges(work, path, progress);
  return path;
}

steady::Path path_by_gyro(const Measuring& work, const GyroLog& log, const steady::GyroFit& fit) {
  constexpr double kGravitySeconds = 4;
  std::vector<double> seconds;
  for (std::int64_t frame = 0; frame < work.timeline.frame_count; ++frame)
    seconds.push_back(work.timeline.time_of(frame).to_double());
  auto [path, ups] = steady::follow_gyro(log, fit, seconds);
  double upward = 0;
  double all = 0;
  for (std::size_t i = 0; i < path.size(); ++i) {
    upward += dot(ups[i], path[i] * work.up);
    all += length(ups[i]);
  }
  work.result.knows_up = all > 0;
  if (!work.result.knows_up) {
    level_by_habit(work, path);
    return std::move(path);
  }
  // Some sensors give the pull of gravity, and some the push against it.
  if (upward < -0.3 * all) std::ranges::transform(ups, ups.begin(), std::negate());
  steady::level(path, std::move(ups), kGravitySeconds * work.timeline.rate.to_double());
  return std::move(path);
}

}  // namespace

Steadied stabilise(const std::shared_ptr<Device>& device, const Project& project,
                   const StabiliseOptions& options, const Progress& progress) {
  validate(project);
  if (std::ranges::none_of(project.cameras, &Camera::enabled))
    throw Error("there is nothing to stabilise: no camera is switched on");
  if (std::ranges::any_of(project.sources, [](const Source& source) { return source.live.has_value(); }))
    throw Error("live inputs cannot be stabilised; record the cameras, and stabilise the recordings");
  const Project rig = bare_rig(project);
  Watcher watcher(device, rig, progress);
  const Timeline& timeline = watcher.timeline();
  if (timeline.frame_count == 0) throw Error("the cameras share no span of time; check their offsets");
  if (timeline.frame_count == 1) throw Error("there is nothing to stabilise: the footage is one frame long");
  if (timeline.frame_count > kMaxCurveKeys)
    throw Error("the footage has {} frames, and at most {} can be stabilised", timeline.frame_count,
                kMaxCurveKeys);

  Steadied result{.stabilisation = project.stabilisation, .frames = timeline.frame_count};
  const Measuring work{device, rig, timeline, kUp * rotation_of(rig.horizon, 0), result};
  const GyroLog log = options.origin == MotionOrigin::picture ? GyroLog() : gyro_of(rig, timeline, progress);
  // Unasked, a gyro must be about as good as the pictures.
  const double tolerance = options.origin ? 0.3 : 0.08;
  const std::optional<steady::GyroFit> fit =
      log.empty() ? std::nullopt : line_up(log, watcher, tolerance, progress);
  if (!fit) {
    const std::string why = log.empty() ? "no file has a gyro record of the whole shot"
                                        : "the gyro could not be lined up with the pictures";
    if (options.origin == MotionOrigin::gyro) throw Error("{}; measure the motion from the pictures", why);
    if (!log.empty()) result.notes.push_back(why + ", so it was not used");
  }
  const steady::Path path = fit ? path_by_gyro(work, log, *fit) : path_by_pictures(work, watcher, progress);
  if (const auto& [yaw, pitch, roll] = project.horizon;
      yaw.keys().size() + pitch.keys().size() + roll.keys().size() > 0)
    result.notes.emplace_back("the horizon has keys, which still turn the steadied picture");

  Stabilisation& made = result.stabilisation;
  made.origin = fit ? MotionOrigin::gyro : MotionOrigin::picture;
  made.up = {work.up.x, work.up.y, work.up.z};
  made.motion = steady::curves_of(path, key_times(timeline, watcher.leading_offset()));
  if (made.mode == Steadying::off) made.mode = Steadying::smooth;
  steady::bake(made);
  result.shake_degrees = steady::shake_degrees(made);
  progress.step(timeline.frame_count, timeline.frame_count);
  return result;
}

std::string summary_of(const Steadied& steadied) {
  return fmt::format(
      "{} {:.2f}° of shake over {} frames",
      steadied.stabilisation.origin == MotionOrigin::gyro ? "the gyro shows" : "the pictures show",
      steadied.shake_degrees, steadied.frames);
}

}  // namespace seamline
