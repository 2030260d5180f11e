// A steady frame of DepthMeter: from the sources' pictures in the device's memory to vetted distances there.
#include "compute/core/error.h"
#include "compute/jobs/depth/depth_meter.h"
#include "tests/bench/bench.h"
#include "tests/stereo/pairs.h"
#include "tests/support/scene.h"

namespace seamline::bench {
namespace {

void measure(const std::shared_ptr<Device>& device, Size size, bool rectified) {
  const std::string name =
      fmt::format("pair {}x{}{}", size.width, size.height, rectified ? "" : " with a warp");
  if (!wanted(name)) return;
  constexpr double kDisparity = 12.3;
  const test::StereoPair pair = test::random_pair(size, kDisparity, 40);
  const ColourSpec full{.range = ColourRange::full};
  const std::vector frames{test::image_of(device, pair.left, PixelFormat::gray8).with_colour(full),
                           test::image_of(device, pair.right, PixelFormat::gray8).with_colour(full)};
  Camera camera = test::camera_of(LensModel::brown_conrady, size, 60);
  camera.lens.k[0] = 1e-6;
  Project project = test::project_of({camera, camera}, {64, 32});
  project.cameras[1].position_metres.x = 0.1;
  project.depth = {.pair = CameraPair{}, .rectified = rectified};

  DepthMeter meter(device);
  DepthMap map;
  const double first = time_ms([&] { map = meter.measure(project, 0, frames); });
  const double found = test::median_of(test::floats_of(device, map.disparity));
  require(std::abs(found - kDisparity) < 0.3 && map.valid_fraction > 0.9,
          fmt::format("the median disparity is {:.2f}", found));
  const double steady = median_ms(15, [&](int /*i*/) { map = meter.measure(project, 0, frames); });
  report({name,
          steady,
          "ms",
          {},
          fmt::format("SGM over {}:{}; the first frame takes {:.0f}", map.range.min, map.range.max, first)});
}

void run(const std::shared_ptr<Device>& device) {
  for (const Size size : {Size{640, 480}, Size{1920, 1080}}) {
    for (const bool rectified : {true, false}) measure(device, size, rectified);
  }
}

const Group kGroup("depth", &run);

}  // namespace
}  // namespace seamline::bench
