// Going backwards through footage with few keyframes, as the preview does.
#include <algorithm>
#include <numeric>
#include <thread>

#include "compute/jobs/footage/footage.h"
#include "tests/bench/bench.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

namespace seamline::bench {
namespace {

constexpr int kFrames = 480;
constexpr int kRate = 30;

void run(const std::shared_ptr<Device>& device) {
  if (!test::has_program("ffmpeg")) return;
  const test::Scratch scratch;
  const QString folder = QString::fromStdString(scratch.path().string());
  test::ffmpeg(QString("-f lavfi -i testsrc2=s=1920x1080:r=30:d=4 -c:v libx264 -preset veryfast -g 120 "
                       "-sc_threshold 0 group.mp4")
                   .split(' '),
               folder);
  test::ffmpeg(QString("-stream_loop 3 -i group.mp4 -c copy long.mp4").split(' '), folder);
  const Project project{.sources = {{.files = {scratch / "long.mp4"}}}};
  Footage footage(device);
  footage.set_cache_bytes(kDefaultCacheBytes / 4);  // One camera's share in a rig of four.
  footage.follow(project);
  std::vector<Image> frames;
  const auto wait_ms = [&](int frame, const ReadAhead& ahead) {
    const std::uint64_t before = frames.empty() ? 0 : frames[0].serial();
    const double ms = time_ms([&] { footage.read({frame, kRate}, frames, ahead); });
    require(frames[0] && frames[0].serial() != before, "a step gave no new picture");
    return ms;
  };

  for (const bool plays : {false, true}) {
    footage.read({kFrames - 1, kRate}, frames);
    std::vector<double> waits;
    for (int frame = kFrames - 2; frame > kFrames / 4; --frame) {
      const auto next = std::chrono::steady_clock::now() + std::chrono::microseconds(1'000'000 / kRate);
      waits.push_back(wait_ms(frame, {.step_seconds = {plays ? -1 : 0, kRate}, .retreating = true}));
      std::this_thread::sleep_until(next);
    }
    const auto late = std::ranges::count_if(waits, [](double ms) { return ms > 1000.0 / kRate; });
    report(
        {plays ? "1080p H.264, keyframes 4 s apart: playing back, mean wait"
               : "1080p H.264, keyframes 4 s apart: stepping back, mean wait",
         std::reduce(waits.begin(), waits.end()) / static_cast<double>(waits.size()), "ms", at_most(5),
         fmt::format("{} of {} late, the longest {:.0f} ms", late, waits.size(), std::ranges::max(waits))});
  }
}

const Group kGroup("scrub", &run);

}  // namespace
}  // namespace seamline::bench
