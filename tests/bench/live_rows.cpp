// The show's own delay. Cameras write numbered frames into pipes, and the recording says which frame each
// packet held, so the figure does not rest on the show's own account.
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "compute/jobs/show/show.h"
#include "compute/media/live/live_source.h"
#include "tests/bench/bench.h"
#include "tests/show/stage.h"

namespace seamline::bench {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using test::kStageRate;

constexpr int kSeconds = 6;
/// A frame's number, modulo this, is the brightness of the middle of camera 0.
constexpr int kNumbers = 30;
constexpr double kFrameMs = 1000.0 / kStageRate;

std::string bytes_of(const Image& image) {
  std::string bytes;
  for (int plane = 0; plane < 3; ++plane) {
    const Size size = image.format().component_size(plane);
    const Plane& rows = image.view().planes.at(plane);
    for (int y = 0; y < size.height; ++y)
      bytes.append(reinterpret_cast<const char*>(rows.data + y * rows.stride), size.width);
  }
  return bytes;
}

void stamp(std::string& frame, Size size, int number) {
  for (int y = size.height * 2 / 5; y < size.height * 3 / 5; ++y)
    std::fill_n(&frame[y * size.width + size.width * 2 / 5], size.width / 5,
                static_cast<char>(23 + 7 * (number % kNumbers)));
}

void measure(const std::shared_ptr<Device>& device, const std::string& name, int shrink) {
  if (!wanted(name)) return;
  const test::Workspace folder;
  Project project = test::ring_rig(shrink);
  project.blend = Blend::multiband;
  project.live.destinations = {{folder.path("show.mkv").toStdString()}};
  const Size size = project.cameras[0].size;
  const auto began = Clock::now() + 1500ms;
  std::array<std::vector<Clock::time_point>, 4> written;
  std::vector<std::jthread> cameras;
  for (int i = 0; i < 4; ++i) {
    const std::string pipe = folder.path(QString("pipe%1").arg(i)).toStdString();
    require(mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR) == 0, "a pipe could not be made");
    project.sources[i] =
        live_source(pipe, {.pixels = PixelFormat::yuv420p, .size = size, .rate = kStageRate});
    std::vector<std::string> scene;
    for (const float phase : {0.F, 0.3F, 0.6F})
      scene.push_back(bytes_of(test::film(project, i, test::waves(40, phase), PixelFormat::yuv420p)));
    cameras.emplace_back([&, i, pipe, scene](const std::stop_token& stop) mutable {
      std::ofstream file(pipe, std::ios::binary);
      for (int number = 0; !stop.stop_requested(); ++number) {
        std::string& frame = scene[number % scene.size()];
        if (i == 0) stamp(frame, size, number);
        std::this_thread::sleep_until(began + std::chrono::nanoseconds(1s) * number / kStageRate);
        file << frame << std::flush;
        written.at(i).push_back(Clock::now());
      }
    });
  }

  const auto rig = std::make_shared<LiveRig>(device);
  rig->follow(project);
  const bool connected = rig->wait_for_pictures(20);
  std::vector<std::pair<std::int64_t, Clock::time_point>> packets;
  Show show(rig,
            {.on_packet = [&](std::int64_t frame, Rational) { packets.emplace_back(frame, Clock::now()); },
             .duration_seconds = kSeconds});
  show.follow(std::make_shared<Project>(project));
  show.set_streaming(connected);
  while (show.status().streaming) std::this_thread::sleep_for(100ms);
  show.finish();
  cameras.clear();
  const ShowStatus status = show.status();
  require(connected && !packets.empty(), "the cameras gave no picture");

  const std::vector<std::uint8_t> brightness = test::middle_brightness(folder, "show.mkv");
  require(std::ssize(brightness) == kSeconds * kStageRate, "the recording has another length");
  std::vector<double> delays;
  for (const auto& [frame, sent] : packets) {
    if (frame < kStageRate) continue;
    // The latest frame with that number, which is right for any delay under a second.
    const auto shown = std::lround((brightness.at(frame) * 219.0 / 255 - 7) / 7);
    auto number = std::ranges::upper_bound(written[0], sent) - written[0].begin() - 1;
    number -= (number - shown + kNumbers) % kNumbers;
    require(number >= 0, "a packet shows a frame that had not been written");
    Clock::time_point last;
    for (const auto& times : written) last = std::max(last, times.at(number));
    delays.push_back(std::chrono::duration<double, std::milli>(sent - last).count() -
                     1000 * project.live.buffer_seconds);
  }
  std::ranges::sort(delays);
  const Size panorama = project.output.size;
  report({name + ": last camera's frame to packet, median", median(delays) / kFrameMs, "frames", at_most(2),
          fmt::format("{:.1f} ms; four {}x{} to {}x{}, {}", median(delays), size.width, size.height,
                      panorama.width, panorama.height, status.outputs.at(0).encoder)});
  report({name + ": the same, 95th percentile", delays[delays.size() * 95 / 100] / kFrameMs, "frames",
          at_most(2)});
  report({name + ": stitch and encoding alone, mean",
          1000 * status.delay_seconds,
          "ms",
          {},
          "the rest is the cameras' phase, within half a frame"});
  report({name + ": dropped", static_cast<double>(status.dropped), "frames", at_most(0),
          fmt::format("of {}", status.frames)});
}

void run(const std::shared_ptr<Device>& device) {
  measure(device, "small", 8);
  measure(device, "large", device->is_cuda() ? 1 : 3);
}

const Group kGroup("live", &run);

}  // namespace
}  // namespace seamline::bench
