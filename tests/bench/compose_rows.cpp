// What overlays and a look add to a stitch, from the device's memory to the device's memory.
#include "compute/compose/composer.h"
#include "compute/compose/placement.h"
#include "tests/bench/bench.h"
#include "tests/compose/overlay_files.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

namespace seamline::bench {
namespace {

const glm::vec3 kInk(0.8, 0.3, 0.2);

void run(const std::shared_ptr<Device>& device) {
  const int rig = device->is_cuda() ? 1 : 2;
  const PixelFormat pixels = device->is_cuda() ? PixelFormat::nv12 : PixelFormat::yuv420p;
  Project bare = test::benchmark_rig(rig);
  bare.output.sampling = Sampling::bilinear;
  const test::Scene scene = test::waves(40);
  const std::vector<Image> frames = test::film_all(device, bare, scene, pixels);
  const Image target = Image::allocate(device, {bare.output.size, pixels});

  const test::Scratch files;
  const auto ink = test::write_png(files / "ink.png", {kInk, 1}, {1024, 1024});
  Project branded = bare;
  branded.overlays = {nadir_patch(ink), {.file = ink}};
  Project graded = bare;
  graded.look = {test::write_cube(files / "look.cube", 33, test::swapped_and_lifted)};

  Composer composer(device, ComposeUse::render);
  const auto row = [&](const std::string& work, Project project, bool moves = false) {
    const std::string name = fmt::format("R{} {}", rig, work);
    if (!wanted(name)) return;
    const auto stitch = [&](int i) {
      if (moves) project.overlays.back().place.yaw_degrees = 0.01 * i;
      composer.stitch(project, project.output, {}, frames, target);
      composer.queue().wait();
    };
    stitch(0);
    const auto truth = [&](int x, int y) -> std::optional<glm::vec3> {
      if (x % 16 != 0 || y % 16 != 0) return {};
      const glm::vec3 ray = test::equirect_direction(bare.output.size, x, y);
      if (!project.overlays.empty() && (ray.y > 0.85 || ray.z > 0.92))
        return ray.y > 0.93 || ray.z > 0.97 ? std::optional(kInk) : std::nullopt;
      return project.look.file.empty() ? scene(ray) : test::swapped_and_lifted(scene(ray));
    };
    const double psnr_db = test::difference({device, target}, truth).psnr_db;
    require(psnr_db > 43, fmt::format("{} is {:.1f} dB from its scene", name, psnr_db));
    report({name, median_ms(device->is_cuda() ? 30 : 7, stitch), "ms"});
  };
  row("with nothing over it", bare);
  row("with a nadir patch and a logo", branded);
  row("with those, the logo moving", branded, true);
  row("with a 33-point LUT", graded);
}

const Group kGroup("compose", &run);

}  // namespace
}  // namespace seamline::bench
