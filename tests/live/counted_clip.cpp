#include "tests/live/counted_clip.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/support/scene.h"
#include "tests/support/tools.h"

namespace seamline::test {

void write_counted_clip(const QString& file, int seconds, const QString& size, int b_frames) {
  ffmpeg(QStringList{"-f", "lavfi", "-i",
                     "color=s=16x16:r=20,geq=lum='20+2*mod(N,100)':cb=128:cr=128,scale=" + size, "-f",
                     "lavfi", "-i", "aevalsrc='0.5*lt(mod(t,0.5),0.01)*sin(2000*PI*t)':s=48000", "-bf",
                     QString::number(b_frames), "-t", QString::number(seconds)} +
         QString("-pix_fmt yuv420p -c:v libx264 -preset superfast -qp 1 -g 10 -c:a aac -aac_coder fast")
             .split(' ') +
         QStringList{file});
}

int count_in(const LiveRig& rig, const Image& picture) {
  if (!picture) return -1;
  const Image host = to_host(rig.device(), picture);
  return static_cast<int>(std::lround((host.view().row(0, 4)[4] - 20) / 2.0));
}

int frames_behind(const LiveRig& rig, int first, int second) {
  const LiveFrame frame = rig.read(rig.now());
  const int gap = count_in(rig, frame.pictures[first]) - count_in(rig, frame.pictures[second]);
  return static_cast<int>(std::remainder(gap, kCountedCycle));
}

std::optional<double> click_lag_seconds(const LiveRig& rig, int source, bool programme) {
  // The instant at which a tenth picture takes over, which is half a frame before its own.
  const Rational step(1, 500);
  Rational time = rig.now();
  const Rational end = time + 1;
  for (int last = -1; time < end; time = time + step) {
    rig.wait_until(time, {});
    const int count = count_in(rig, rig.read(time).pictures[source]);
    if (rig.now() - time > Rational(1, 5)) return std::nullopt;
    if (count % 10 == 0 && last % 10 == 9) break;
    last = count;
  }
  if (time >= end) return std::nullopt;
  const Rational start = time + Rational(1, 2 * kCountedRate) - Rational(1, 4);
  rig.wait_until(start + Rational(1, 2), {});
  std::vector<float> samples(kLiveSampleRate);
  programme ? rig.read_sound(start, samples) : rig.read_sound_of(source, start, samples);
  const auto click = std::ranges::find_if(samples, [](float sample) { return sample > 0.15F; });
  if (click == samples.end()) return std::nullopt;
  return static_cast<double>(click - samples.begin()) / kLiveChannels / kLiveSampleRate - 0.25;
}

Project project_with(std::vector<Source> sources) {
  std::vector<Camera> cameras;
  for (int i = 0; i < std::ssize(sources); ++i)
    cameras.push_back(camera_of(LensModel::equidistant, {64, 48}, 150, {60.0 * i, 0, 0}));
  Project project = project_of(cameras, {128, 64});
  project.sources = std::move(sources);
  return project;
}

bool all_are(const LiveRig& rig, InputPhase phase) {
  return std::ranges::all_of(rig.states(), [&](const InputState& state) { return state.phase == phase; });
}

std::string summary_of(const LiveRig& rig) {
  std::string text;
  for (const InputState& state : rig.states()) {
    text += fmt::format("\n{}: phase {}, {:.1f} fps, delay {:.3f}, {} dropped, {} late, {} reconnections; {}",
                        state.name, static_cast<int>(state.phase), state.frames_per_second,
                        state.delay_seconds, state.dropped, state.late, state.reconnections, state.error);
  }
  return text;
}

}  // namespace seamline::test
