#include "compute/jobs/depth/depth_export.h"

#include <algorithm>

#include "compute/device/convert.h"
#include "compute/jobs/depth/depth_meter.h"
#include "compute/jobs/export/export_run.h"
#include "compute/media/write/depth_writers.h"
#include "compute/stereo/depth_painter.h"
#include "compute/stitch/parallax.h"

namespace seamline {
namespace {

using enum DepthContent;

constexpr int kLearntFrames = 5;

bool knows_metres(const Project& project) {
  return has_positions(project) || (project.depth.pair && !project.depth.calibration.empty());
}

std::string_view words_for(DepthContent content) {
  return content == disparity ? "disparity" : content == distance ? "distance" : "a colour map";
}

bool is_depth(const std::optional<PixelFormat>& pixels) {
  return pixels && describe(*pixels).model == ColourModel::depth;
}

DepthContent choose_content(const Project& project, const DepthExportOptions& options) {
  const std::filesystem::path& path = options.output.path;
  const std::vector<DepthContent> held = depth_contents(project, path);
  const std::optional<PixelFormat>& pixels = options.settings.pixels;
  const bool floats = !pixels || pixels == PixelFormat::grayf32;
  const DepthContent content = options.content.value_or(is_depth(pixels) ? distance
                                                        : floats         ? held.front()
                                                                         : colour);
  if (content == disparity && !project.depth.pair) {
    throw Error("{}: disparity is for a pair, and a rig has only distance; choose a pair", path.string());
  }
  const DepthFile file = depth_output(path).file;
  const bool whole_numbers = file == DepthFile::whole || file == DepthFile::video ||
                             (is_depth(pixels) && pixels != PixelFormat::depth_m);
  if (content == distance && whole_numbers && !knows_metres(project)) {
    throw Error(
        "{}: it would hold millimetres, and the cameras' positions are not known; give a calibration, or "
        "write relative distance to .pfm or .exr",
        path.string());
  }
  if (std::ranges::count(held, content) == 0) {
    throw Error("{}: this type of file cannot hold {}; write a {} file", path.string(), words_for(content),
                content == colour ? ".png, .jpg or .mp4" : ".pfm or .exr");
  }
  const bool suits = content == colour ? !is_depth(pixels)
                     : file == DepthFile::floats || file == DepthFile::points || content == disparity
                         ? floats || (content == distance && pixels == PixelFormat::depth_m)
                         : !pixels || is_depth(pixels) || (floats && file == DepthFile::bare);
  if (pixels && !suits) {
    throw Error("{}: it cannot hold {} as {}; leave the pixel format out", path.string(), words_for(content),
                describe(*pixels).name);
  }
  return content;
}

/// Cameras outside the pair are not decoded, unless they may set the timeline's start or rate.
Project with_cameras_in_use(Project project) {
  const std::optional<CameraPair>& pair = project.depth.pair;
  for (int i = 0; pair && i < std::ssize(project.cameras); ++i) {
    Camera& camera = project.cameras[i];
    const bool times = camera.enabled && (i == 0 || project.sources[camera.source].offset_seconds < 0);
    camera.enabled = i == pair->first || i == pair->second || times;
  }
  return project;
}

class DepthExport {
 public:
  DepthExport(const std::shared_ptr<Device>& device, const Project& project,
              const DepthExportOptions& options, const Progress& progress)
      : device_(device),
        project_(with_cameras_in_use(project)),
        options_(options),
        progress_(progress),
        output_(depth_output(options.output.path)),
        result_{.content = choose_content(project, options)},
        request_{.pictures = output_.file == DepthFile::points ||
                             (result_.content == colour && options.picture_share > 0),
                 .size = options.size},
        run_(device, project_, options.output, progress, output_.kind),
        meter_(device),
        painter_(device),
        queue_(device->make_queue()) {}

  DepthExportResult run() {
    run_.check_shapes();
    plan_ = meter_.plan(project_, run_.timeline().time_of(run_.first_frame()), request_);
    for (const std::string& note : plan_.notes) progress_.note(note);
    const std::unique_ptr<Writer> writer = open_writer();
    learn();
    result_.output = run_.run(*writer, [&](Rational time, std::span<const Image> frames,
                                           const Image& target) { draw(time, frames, target); });
    result_.output.format.size = plan_.size;
    result_.valid_fraction /= static_cast<double>(result_.output.frames);
    if (result_.output.format.pixels == PixelFormat::depth_m && result_.unit != "metres")
      result_.output.format.pixels = PixelFormat::grayf32;
    return std::move(result_);
  }

 private:
  std::unique_ptr<Writer> open_writer() {
    const bool coloured = result_.content == colour;
    WriterOptions writing = run_.writer_options(plan_.size, coloured);
    writing.settings = options_.settings;
    writing.part.reset();  // Its recipe is the stitch's.
    writing.footage = {.pixels = PixelFormat::rgb24};
    if (coloured) {
      result_.unit = "colour";
      if (!project_.depth.pair) writing.sphere_degrees = 360;
      if (output_.file == DepthFile::whole && !writing.settings.pixels)
        writing.settings.pixels = PixelFormat::rgb24;
      return Writer::open(device_, writing);
    }

    if (!is_depth(writing.settings.pixels)) {
      writing.settings.pixels = output_.file == DepthFile::whole   ? PixelFormat::depth_mm
                                : output_.file == DepthFile::video ? PixelFormat::depth_yuv420
                                                                   : PixelFormat::depth_m;
    }
    result_.unit = result_.content == disparity                      ? "pixels"
                   : plan_.unit == DepthUnit::relative               ? "relative"
                   : writing.settings.pixels == PixelFormat::depth_m ? "metres"
                                                                     : "millimetres";
    if (result_.unit == "relative" && writing.settings.pixels != PixelFormat::depth_m) {
      throw Error("{}: it would hold millimetres, and the calibration has no positions",
                  writing.path.string());
    }
    if (output_.file == DepthFile::points) return open_ply_writer(device_, writing, plan_.view, result_.unit);
    // These are measurements, so as little is lost as the file allows.
    if (ExportSettings& settings = writing.settings; output_.kind == OutputKind::video) {
      if (!settings.codec && !settings.quality &&
          std::ranges::count(codecs_for(writing.path), Codec::ffv1) > 0)
        settings.codec = Codec::ffv1;
      if (settings.codec != Codec::ffv1 &&
          (settings.quality || settings.kilobits_per_second || settings.codec == Codec::av1 ||
           settings.codec == Codec::prores)) {
        progress_.note("this coding is lossy, so distances and invalid pixels change along edges");
      }
    }
    return open_depth_writer(device_, writing);
  }

  void learn() {
    const Timeline& timeline = run_.timeline();
    const bool needed = project_.depth.pair || (result_.content == colour && !options_.scale);
    if (!needed || timeline.frame_count == 1) return;
    const std::int64_t count = std::min<std::int64_t>(timeline.frame_count, kLearntFrames);
    std::vector<Image> frames;
    for (std::int64_t i = 0; i < count; ++i) {
      const Rational time = timeline.time_of((2 * i + 1) * timeline.frame_count / (2 * count));
      run_.footage().read(time, frames, {}, progress_.stop);
      meter_.learn(project_, time, frames);
    }
  }

  void draw(Rational time, std::span<const Image> frames, const Image& target) {
    const DepthMap map = meter_.measure(project_, time, frames, request_);
    if (map.size() != plan_.size) {
      throw Error(
          "{}: the pair's cameras turn at {:.3f} s, which changes the size of its depth; export the parts "
          "one by one",
          options_.output.path.string(), time.to_double());
    }
    const bool by_distance = coloured_quantity(project_) == DepthQuantity::distance;
    result_.scale = options_.scale.value_or(by_distance ? map.distance_scale : map.disparity_scale);
    record(map, time);
    if (result_.content == colour) return painter_.paint(map, result_.scale, options_.picture_share, target);

    const Image& values = result_.content == disparity ? map.disparity : map.distance;
    const auto copy = [&](const Image& from, int top) {
      queue_->copy_rows(from.view().row(0, 0), from.view().planes[0].stride, target.view().row(0, top),
                        target.view().planes[0].stride, from.format().row_bytes(0), plan_.size.height);
    };
    if (target.format().pixels == PixelFormat::depth_m) {
      copy(values, 0);
      if (output_.file == DepthFile::points) copy(map.left, plan_.size.height);
    } else {
      convert(*queue_, values, target);
    }
    queue_->wait();
  }

  void record(const DepthMap& map, Rational time) {
    std::vector<DepthHint> hints = std::move(result_.last.hints);
    for (DepthHint hint : map.hints) {
      if (std::ranges::count(hints, hint.trouble, &DepthHint::trouble) > 0) continue;
      if (run_.timeline().frame_count > 1 && hint.trouble != DepthTrouble::reordered)
        hint.text = fmt::format("frame {}: {}", run_.timeline().frame_at(time), hint.text);
      hints.push_back(std::move(hint));
    }
    result_.valid_fraction += map.valid_fraction;
    DepthMap& last = result_.last = map;
    last.left = last.right = last.disparity = last.distance = last.confidence = {};
    last.hints = std::move(hints);
  }

  const std::shared_ptr<Device>& device_;
  const Project project_;
  const DepthExportOptions& options_;
  const Progress& progress_;
  const DepthOutput output_;
  DepthExportResult result_;
  const DepthRequest request_;
  DepthPlan plan_;
  ExportRun run_;
  DepthMeter meter_;
  DepthPainter painter_;
  std::unique_ptr<Queue> queue_;
};

}  // namespace

std::vector<DepthContent> depth_contents(const Project& project, const std::filesystem::path& path) {
  std::vector<DepthContent> held;
  switch (depth_output(path).file) {
    case DepthFile::floats: held = {disparity, distance}; break;
    case DepthFile::bare: held = {disparity, distance, colour}; break;
    case DepthFile::points: return {distance};
    case DepthFile::picture: return {colour};
    case DepthFile::whole: return knows_metres(project) ? std::vector{distance, colour} : std::vector{colour};
    case DepthFile::video: return knows_metres(project) ? std::vector{colour, distance} : std::vector{colour};
  }
  if (!project.depth.pair) std::erase(held, disparity);
  return held;
}

DepthQuantity coloured_quantity(const Project& project) {
  return project.depth.pair && !knows_metres(project) ? DepthQuantity::disparity : DepthQuantity::distance;
}

DepthExportResult export_depth(const std::shared_ptr<Device>& device, const Project& project,
                               const DepthExportOptions& options, const Progress& progress) {
  validate(project);
  if (project.cameras.size() < 2) throw Error("{}: depth needs two cameras", options.output.path.string());
  if (options.size) check_size(*options.size, "the depth map");
  if (options.scale && options.scale->quantity == DepthQuantity::disparity && !project.depth.pair) {
    throw Error("{}: a rig's colours stand for distance, and not for disparity",
                options.output.path.string());
  }
  return DepthExport(device, project, options, progress).run();
}

}  // namespace seamline
