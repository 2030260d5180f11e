#include "tests/show/stage.h"

#include <algorithm>
#include <glm/glm.hpp>

#include "compute/media/write/writer.h"
#include "tests/support/room.h"

namespace seamline::test {
namespace {

constexpr int kFlashFrames = 6;

/// The times at which `values` rise above `level`, having stayed below for between a half and a whole second.
template <class Sample>
std::vector<double> onsets(const std::vector<Sample>& values, double rate, double level) {
  std::vector<double> times;
  double last = -0.4;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] <= level) continue;
    const double time = static_cast<double>(i) / rate;
    if (time - last > 0.4 && time - last < 1) times.push_back(time);
    last = time;
  }
  return times;
}

}  // namespace

glm::vec3 backdrop(const glm::vec3& direction) {
  return Room{}.colour({}, direction);
}

Project ring_rig(int shrink) {
  Project rig = benchmark_rig(3, shrink);
  rig.output.size = {4096 / shrink / 4 * 4, 4096 / shrink / 4 * 2};
  return rig;
}

Project film_stage(Project rig, const Workspace& folder, int seconds) {
  const std::shared_ptr<Device> device = Device::open(DeviceChoice::cpu);
  for (int i = 0; i < std::ssize(rig.cameras); ++i) {
    const auto beep = [sample = 0](std::span<float> samples) mutable {
      for (float& value : samples) {
        const int since = (sample++ + 24'000) % 48'000;
        value =
            since < kFlashFrames * 48'000 / kStageRate ? 0.5F * std::sin(static_cast<float>(since) / 8) : 0;
      }
    };
    rig.sources[i].files = {folder.path(QString("cam%1.mp4").arg(i)).toStdString()};
    const auto writer =
        Writer::open(device, {.path = rig.sources[i].files[0],
                              .size = rig.cameras[i].size,
                              .rate = kStageRate,
                              .sound = i == 0 ? std::optional(SoundTrack{48'000, 1, beep}) : std::nullopt,
                              .fastest = true,
                              .keyframe_interval = kStageRate / 2});
    const ImageFormat format = writer->format();
    const Image still = film(rig, i, backdrop, format.pixels, format.colour);
    const Image flash = paint(format, [](int, int) { return glm::vec3(1); });
    for (int frame = 0; frame < seconds * kStageRate; ++frame)
      writer->write(i == 0 && (frame + kStageRate / 2) % kStageRate < kFlashFrames ? flash : still);
    writer->finish();
  }
  return rig;
}

std::vector<std::uint8_t> middle_brightness(const Workspace& folder, const QString& file) {
  return samples_of<std::uint8_t>(folder.ffmpeg(
      QString(R"(-i "file:%1" -map 0:v -vf fps=%2:start_time=0,crop=8:8,scale=1:1,format=gray -f rawvideo -)")
          .arg(file, QString::number(kStageRate))));
}

std::vector<Beep> beeps_in(const Workspace& folder, const QString& file) {
  constexpr int kWhite = 235;
  const std::vector<std::uint8_t> brightness = middle_brightness(folder, file);
  std::vector<double> flashes = onsets(brightness, kStageRate, kWhite);
  std::erase_if(flashes, [&](double time) {
    const auto first = brightness.begin() + std::lround(time * kStageRate);
    return std::find_if(first, brightness.end(), [](int value) { return value <= kWhite; }) - first !=
           kFlashFrames;
  });
  const QByteArray sound = folder.ffmpeg(
      QString(
          R"(-i "file:%1" -map 0:a -af aresample=8000:min_comp=0.001:min_hard_comp=0.002:first_pts=0 -ac 1 -f s16le -)")
          .arg(file));
  std::vector<Beep> beeps;
  for (const double time : onsets(samples_of<std::int16_t>(sound), 8000, 4000)) {
    const auto flash = std::ranges::lower_bound(flashes, time - 0.45);
    if (flash != flashes.end() && *flash < time + 0.45) beeps.push_back({time, time - *flash});
  }
  return beeps;
}

}  // namespace seamline::test
