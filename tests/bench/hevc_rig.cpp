#include "tests/bench/hevc_rig.h"

#include <algorithm>
#include <future>
#include <random>

#include "compute/media/write/writer.h"
#include "tests/bench/ffmpeg_peer.h"
#include "tests/support/scene.h"

namespace seamline::bench {
namespace {

namespace fs = std::filesystem;

void write_grainy_clip(const fs::path& path, const Image& picture, Codec codec) {
  constexpr int kGrain = 4;  // Codes, each way.
  constexpr int kGrainSide = 4;
  const auto cpu = Device::open(DeviceChoice::cpu);
  const auto writer = Writer::open(cpu, {.path = path,
                                         .size = picture.size(),
                                         .settings = {.codec = codec},
                                         .footage = picture.format(),
                                         .fastest = true});
  std::minstd_rand random(1);
  const Size size = picture.size();
  std::vector<int> grain(size.width / kGrainSide + 1);
  for (int i = 0; i < kHevcClipFrames; ++i) {
    const Image frame = Image::allocate(cpu, picture.format());
    cpu->make_queue()->copy(picture.view(), frame.view());
    for (int y = 0; y < size.height; ++y) {
      if (y % kGrainSide == 0) {
        for (int& change : grain) change = static_cast<int>(random() % (2 * kGrain + 1)) - kGrain;
      }
      std::uint8_t* luma = frame.view().row(0, y);
      for (int x = 0; x < size.width; ++x) luma[x] = std::clamp(luma[x] + grain[x / kGrainSide], 0, 255);
    }
    writer->write(frame);
  }
  writer->finish();
}

}  // namespace

Project film_rig(const fs::path& folder, int frames, Codec codec, int shrink) {
  Project project = test::benchmark_rig(1, shrink);
  for (int i = 0; Source & source : project.sources)
    source.files = {folder / ("camera-" + std::to_string(i++) + ".mp4")};
  std::vector<std::future<void>> filming;
  for (int camera = 0; camera < std::ssize(project.cameras); ++camera) {
    filming.push_back(std::async(std::launch::async, [=, &project] {
      const fs::path& file = project.sources[camera].files.front();
      const fs::path clip = fs::path(file).replace_extension("clip.mp4");
      write_grainy_clip(clip,
                        test::film(project, camera, test::waves(kHevcCycles / static_cast<float>(shrink)),
                                   PixelFormat::yuv420p),
                        codec);
      repeat_video(clip, file, frames / kHevcClipFrames);
    }));
  }
  for (std::future<void>& camera : filming) camera.get();
  return project;
}

}  // namespace seamline::bench
