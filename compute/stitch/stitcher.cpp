#include "compute/stitch/stitcher.h"

#include <algorithm>
#include <cassert>

#include "compute/device/convert.h"
#include "compute/device/launch.h"
#include "compute/stitch/multiband.h"
#include "compute/stitch/parallax.h"
#include "compute/stitch/planner.h"
#include "compute/stitch/response_tables.h"
#include "compute/stitch/sampled_source.h"
#include "compute/stitch/shading.h"
#include "compute/stitch/target.h"

namespace seamline {
namespace {

template <int kTaps, bool kSubsampled>
void launch_stitch(Queue& queue, const kernels::Frame& frame, Extent tiles) {
  launch(queue, kernels::StitchTiles<kTaps, kSubsampled>{frame}, tiles);
}

}  // namespace

struct Stitcher::State {
  explicit State(std::shared_ptr<Device> on)
      : device(std::move(on)),
        planner(device),
        greys(device),
        parallax(device),
        multiband(device),
        staging(device) {}

  void stitch(const Project& project, const Output& output, Rational time, std::span<const Image> frames,
              const ImageFormat& format, const kernels::Target& target);
  std::vector<Participant> take_frames(const Project& project, std::span<const Image> frames,
                                       const ImageFormat& format);

  std::shared_ptr<Device> device;
  Planner planner;
  kernels::Plan plan;
  RecentGreys greys;
  ParallaxCorrector parallax;
  Multiband multiband;
  std::vector<SampledSource> sources;
  std::vector<float> health;
  ImagePool staging;
  ResponseTables responses;
  Buffer<kernels::Shading> shadings;
  std::vector<kernels::Shading> uploaded_shadings;
  Buffer<kernels::Planes> planes;
  /// Last, so that its work ends before the memory above goes.
  std::unique_ptr<Queue> queue = device->make_queue();
};

std::vector<Participant> Stitcher::State::take_frames(const Project& project, std::span<const Image> frames,
                                                      const ImageFormat& format) {
  assert(frames.size() == project.sources.size());
  while (sources.size() < frames.size()) sources.emplace_back(device);
  std::vector<Participant> participants;
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    const Camera& camera = project.cameras[i];
    if (!camera.enabled || !frames[camera.source]) continue;
    assert(frames[camera.source].on_gpu() == device->is_cuda());
    SampledSource& source = sources[camera.source];
    source.take(*queue, frames[camera.source],
                {format.colour.transfer, format.colour.primaries, is_subsampled(format.pixels)});
    participants.push_back({i,
                            {source.density(0, camera.size), source.density(1, camera.size)},
                            source.top_level(),
                            gamma_of(camera.correction, format.colour.transfer),
                            camera.source < std::ssize(health) ? health[camera.source] : 1});
  }
  return participants;
}

void Stitcher::State::stitch(const Project& project, const Output& output, Rational time,
                             std::span<const Image> frames, const ImageFormat& format,
                             const kernels::Target& target) {
  const std::vector<Participant> participants = take_frames(project, frames, format);
  const bool subsampled = is_subsampled(format.pixels);
  std::optional<kernels::Vec2<float>> cell_origin;
  if (subsampled) {
    const glm::vec2 origin = chroma_origin(format.pixels, format.colour);
    cell_origin = {origin.x, origin.y};
  }
  plan = planner.update(*queue, project, output, time, participants, cell_origin);
  kernels::OffsetMaps displacements;
  if (project.parallax.corrected && participants.size() > 1) {
    greys.add(*queue, project, time, frames, sources);
    displacements = parallax.apply(*queue, project, planner, participants, greys, plan);
  }

  responses.update(*device, *queue, project.cameras);
  std::vector<kernels::Shading> all_shadings;
  std::vector<kernels::Planes> all_planes;
  for (const Participant& participant : participants) {
    const Camera& camera = project.cameras[participant.camera];
    SampledSource& source = sources[camera.source];
    kernels::Shading& shading = all_shadings.emplace_back(shading_of(camera.correction, time, source.format(),
                                                                     format, responses.of(participant.camera),
                                                                     project.blend == Blend::multiband));
    for (int set = 0; set < 2; ++set) {
      shading.first_planes[set] = static_cast<int>(all_planes.size());
      for (int level = 0; level < planner.levels(set) && level <= participant.top_level; ++level) {
        all_planes.push_back(source.planes(*queue, set, level, camera.size));
      }
    }
  }
  if (all_shadings != uploaded_shadings) {
    uploaded_shadings.clear();
    shadings.assign(*device, *queue, all_shadings);
    uploaded_shadings = all_shadings;
  }
  kernels::Frame frame{plan, shadings.data(), target};
  if (all_planes.size() <= kernels::Frame::kFewPlanes) {
    std::ranges::copy(all_planes, frame.few_planes);
  } else {
    planes.assign(*device, *queue, all_planes);
    frame.many_planes = planes.data();
  }
  if (project.blend == Blend::multiband) multiband.apply(*queue, project, planner, displacements, frame);

  const auto run = output.sampling == Sampling::bilinear
                       ? (subsampled ? launch_stitch<2, true> : launch_stitch<2, false>)
                       : (subsampled ? launch_stitch<4, true> : launch_stitch<4, false>);
  run(*queue, frame, planner.tiles());
  for (SampledSource& source : sources) source.release();
}

Output cube_output(int face_size, Sampling sampling) {
  return {.size = {3 * face_size, 2 * face_size}, .projection = Projection::cubemap, .sampling = sampling};
}

Stitcher::Stitcher(std::shared_ptr<Device> device) : state_(std::make_unique<State>(std::move(device))) {}

Stitcher::~Stitcher() = default;

void Stitcher::stitch(const Project& project, const Output& output, Rational time,
                      std::span<const Image> frames, const Image& target) {
  assert(target.size() == output.size);
  const ImageFormat format = stitched_format(target.format(), blended_colour(frames, target.format().colour));
  const bool direct = format == target.format();
  if (!direct) check_conversion(format, target.format());
  const Image stitched = direct ? target : state_->staging.acquire(format);
  state_->stitch(project, output, time, frames, format, target_of(stitched.view()));
  if (!direct) convert(queue(), stitched, target);
}

void Stitcher::stitch(const Project& project, Sampling sampling, Rational time, std::span<const Image> frames,
                      const CubeSurfaces& target) {
  assert(state_->device->is_cuda() && target.face_size % kFaceSizeStep == 0);
  const Output output = cube_output(target.face_size, sampling);
  state_->stitch(project, output, time, frames, {output.size, target.pixels}, target_of(target));
}

void Stitcher::remember(const Project& project, Rational time, std::span<const Image> frames,
                        const ImageFormat& target) {
  if (state_->take_frames(project, frames, stitched_format(target, blended_colour(frames, target.colour)))
          .size() > 1)
    state_->greys.add(queue(), project, time, frames, state_->sources);
  for (SampledSource& source : state_->sources) source.release();
}

void Stitcher::set_health(std::span<const float> health) {
  state_->health.assign(health.begin(), health.end());
}

void Stitcher::advance() {
  state_->greys.advance();
}

void Stitcher::forget() {
  state_->greys.clear();
}

int frames_to_remember(const Project& project) {
  return project.parallax.corrected ? kernels::kPastFrames : 0;
}

const kernels::Plan& Stitcher::plan() const {
  return state_->plan;
}

Queue& Stitcher::queue() {
  return *state_->queue;
}

}  // namespace seamline
