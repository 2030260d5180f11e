#include "compute/jobs/analyses/level_job.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "compute/jobs/footage/footage.h"
#include "compute/layout/upright.h"
#include "compute/stitch/stitcher.h"

namespace seamline {
namespace {

/// The way up that holds unless the scene is against it. Someone may have levelled the project, or given
/// cameras that are level; only a rig that was found from nothing has no more to go by than its shape.
layout::Stance expected_stance(const Project& project) {
  const bool given = std::ranges::any_of(project.cameras, [](const Camera& camera) {
    return camera.enabled && camera.provenance == Provenance::given;
  });
  return given || project.horizon != Orientation{} ? layout::stance_of_horizon(project)
                                                   : layout::stance_of_rig(project);
}

/// Makes the soft stitch transparent where the hard one is far from it. Cameras that differ so much make an
/// edge of their seam, which is no part of the scene.
void hide_seams(const ImageView& soft, const ImageView& hard) {
  constexpr int kCodes = 24;
  const auto [width, height] = soft.format.size;
  for (int y = 0; y < height; ++y) {
    std::uint8_t* pixel = soft.row(0, y);
    const std::uint8_t* other = hard.row(0, y);
    for (int x = 0; x < width; ++x, pixel += 4, other += 4) {
      if (std::abs(pixel[1] - other[1]) > kCodes) pixel[3] = 0;
    }
  }
}

std::vector<layout::Upright> look_up(const std::shared_ptr<Device>& device, Project project,
                                     const layout::Stance& stance, std::optional<Rational> only_time,
                                     const Progress& progress) {
  constexpr std::int64_t kFrames = 3;
  // In the rig's frame as stabilisation leaves it, and with soft seams: hard ones pass for upright edges.
  project.horizon = {};
  project.blend = Blend::feather;
  project.feather_degrees = Project().feather_degrees;
  project.seams.keys.clear();
  const Output cube = cube_output(layout::kCueFaceSize, Sampling::bilinear);
  const ImageFormat format{cube.size, PixelFormat::rgba, {.range = ColourRange::full}};
  const Image stitched = Image::allocate(device, format);
  const Image on_host = Image::allocate(device, format, Memory::host);
  const Image hard_on_host = Image::allocate(device, format, Memory::host);
  Project hard = project;
  hard.blend = Blend::hard;

  Footage footage(device, {.use = FootageUse::render, .on_note = progress.on_note});
  footage.follow(project);
  const Timeline timeline = footage.timeline(progress.stop);
  if (timeline.frame_count == 0) throw Error("the cameras share no span of time; check their offsets");
  const std::int64_t count = only_time ? 1 : std::min(kFrames, timeline.frame_count);
  Stitcher stitcher(device);
  std::vector<Image> frames;
  std::vector<layout::Upright> found;
  for (std::int64_t i = 0; i < count; ++i) {
    progress.step(i, count);
    // Clear of the ends, where someone is handling the rig.
    const Rational time = only_time.value_or(timeline.time_of((i + 1) * timeline.frame_count / (count + 1)));
    footage.read(time, frames, {}, progress.stop);
    stitcher.stitch(project, cube, time, frames, stitched);
    stitcher.queue().copy(stitched.view(), on_host.view());
    stitcher.stitch(hard, cube, time, frames, stitched);
    stitcher.queue().copy(stitched.view(), hard_on_host.view());
    stitcher.queue().wait();
    hide_seams(on_host.view(), hard_on_host.view());
    found.push_back(find_up(layout::cues_of(on_host.view()), stance));
  }
  progress.step(count, count);
  return found;
}

}  // namespace

Levelling find_level(const std::shared_ptr<Device>& device, const Project& project,
                     const LevelOptions& options, const Progress& progress) {
  validate(project);
  if (std::ranges::none_of(project.cameras, &Camera::enabled)) {
    throw Error("there is nothing to level: no camera is switched on");
  }
  const layout::Upright upright =
      usual_of(look_up(device, project, expected_stance(project), options.time, progress));
  const layout::Stance before = layout::stance_of_horizon(project);
  const glm::dvec3 front = options.keep_front ? before.ahead : layout::front_of_rig(project, upright.up);
  return {
      .horizon = layout::horizon_for(upright.up, front),
      .evidence = upright.confidence >= 0.5 ? LevelEvidence::lines
                  : upright.turned_over     ? LevelEvidence::sky
                                            : LevelEvidence::rig,
      .confidence = upright.confidence,
      .turn_degrees = glm::degrees(2 * std::asin(std::min(1.0, glm::distance(before.up, upright.up) / 2)))};
}

std::string summary_of(const Levelling& levelling) {
  const bool turned = levelling.turn_degrees >= 0.05;
  const std::string turn = fmt::format("turned by {:.1f}°", levelling.turn_degrees);
  switch (levelling.evidence) {
    case LevelEvidence::lines:
      return turned ? turn + " to suit upright edges and the horizon"
                    : "level already, by its edges and horizon";
    case LevelEvidence::sky: return turn + " to put the sky on top";
    case LevelEvidence::rig: break;
  }
  return (turned ? turn + " to suit the rig's shape" : "left as it was") +
         "; the scene shows no clear vertical";
}

}  // namespace seamline
