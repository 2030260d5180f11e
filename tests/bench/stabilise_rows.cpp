// Stabilisation: how much of a known shake goes, how fast it is measured, and how fast an hour is re-baked.
#include <fmt/core.h>

#include "compute/jobs/analyses/stabilise_job.h"
#include "compute/steady/path.h"
#include "tests/bench/bench.h"
#include "tests/frame/shaky.h"
#include "tests/support/scratch.h"

namespace seamline::bench {
namespace {

using namespace test;

void run_rows(const std::shared_ptr<Device>& device) {
  constexpr int kFrames = 300;
  const Shake shake{.seed = 77, .pan_degrees_per_second = 20};
  const Scratch folder;
  Project project = film_shaken(folder.path(), two_fisheyes(480), shake, blotches(), kFrames);
  project.stabilisation.mode = Steadying::lock;
  Steadied steadied;
  const double ms = median_ms(3, [&](int) { steadied = stabilise(device, project); });
  project.stabilisation = steadied.stabilisation;
  const double left = share_left(project, shake, kFrames);
  require(left < 0.5, "the motion is wrong");
  report({"shake removed over 10 s, drift included", 100 * (1 - left), "%", at_least(90),
          fmt::format("{:.3f}° is left", unsteadiness(project, shake, kFrames))});
  report({"measuring two 480x480 fisheyes", 1000 * kFrames / ms, "frames/s", at_least(90)});

  steady::Path path;
  std::vector<Rational> times;
  for (int frame = 0; frame < 3600 * kShakyRate; ++frame)
    path.push_back(glm::quat_cast(shake.attitude(times.emplace_back(frame, kShakyRate).to_double())));
  Stabilisation hour{
      .mode = Steadying::smooth, .lock_horizon = true, .motion = steady::curves_of(path, times)};
  report({"new settings for an hour of video", median_ms(5, [&](int) { steady::bake(hour); }), "ms",
          at_most(50)});
}

const Group kGroup("stabilise", &run_rows);

}  // namespace
}  // namespace seamline::bench
