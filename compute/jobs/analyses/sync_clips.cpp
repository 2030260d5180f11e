#include "compute/jobs/analyses/sync_clips.h"

#include <cstdio>

#include "compute/device/host_converter.h"
#include "compute/jobs/footage/mono_sound.h"
#include "compute/jobs/footage/timeline.h"
#include "compute/media/read/find_sources.h"

namespace seamline {
namespace {

bool recorded_together(const Source& first, const Source& second) {
  if (first.files == second.files) return first.track != second.track;
  try {
    const auto found = find_sources(std::array{first.files.front(), second.files.front()}).sources;
    return found.size() == 2 && found[0].layout == LensLayout::front && found[1].layout == LensLayout::back;
  } catch (const Error&) {
    return false;  // Such as half of a pair whose other half was left out.
  }
}

}  // namespace

std::vector<SyncClip> sync_clips_of(const Project& project, const Progress& progress) {
  std::vector<SyncClip> clips;
  for (int i = 0; i < std::ssize(project.sources); ++i) {
    progress.check();
    if (!is_used(project, i)) continue;
    const Source& source = project.sources[i];
    const SourceInfo info = probe(source);
    if (info.kind == SourceKind::still) continue;
    // Importing puts the lenses of a pair next to each other.
    if (clips.empty() || !recorded_together(clips.back().source, source)) {
      clips.push_back({{i}, source, info});
      continue;
    }
    SyncClip& clip = clips.back();
    clip.sources.push_back(i);
    if (info.sound && !clip.info.sound) std::tie(clip.source, clip.info) = std::pair(source, info);
  }
  return clips;
}

std::optional<double> timecode_seconds(const SourceInfo& info) {
  int hours = 0, minutes = 0, seconds = 0, frames = 0;
  char mark = 0;
  if (std::sscanf(info.timecode.c_str(), "%2d:%2d:%2d%c%3d", &hours, &minutes, &seconds, &mark, &frames) != 5)
    return std::nullopt;
  const std::int64_t nominal = info.detected_rate.round();
  minutes += 60 * hours;
  // Drop-frame timecode skips two of every 30 numbers in nine minutes out of ten.
  const std::int64_t skipped = mark == ':' ? 0 : nominal / 30 * 2 * (minutes - minutes / 10);
  const std::int64_t count = (60 * minutes + seconds) * nominal + frames - skipped;
  if (count <= 0) return std::nullopt;
  return (Rational(count) / info.rate).to_double();
}

analysis::SoundPrint listen_to(const SyncClip& clip, double start_seconds, double seconds,
                               const Progress& progress) {
  constexpr int kRate = analysis::SoundPrint::kRate;
  seconds = std::min(seconds, clip.info.duration_seconds.to_double() - start_seconds);
  if (!clip.info.sound || seconds <= 0) return {};
  SoundReader reader(clip.source, kRate);
  reader.seek(Rational::from_seconds(start_seconds));
  analysis::Signal sound(static_cast<std::size_t>(seconds * kRate));
  for (std::size_t at = 0; at < sound.size(); at += kRate) {
    progress.check();
    read_mono(reader, std::span(sound).subspan(at, std::min<std::size_t>(kRate, sound.size() - at)));
  }
  return analysis::sound_print_of(std::move(sound), progress);
}

ClipWatcher::ClipWatcher(const std::shared_ptr<Device>& device, const SyncClip& clip, double start_seconds)
    : device_(device),
      clip_(clip),
      first_frame_(std::llround(start_seconds * clip.info.rate.to_double())),
      trace_(clip.info.rate.to_double()) {}

double ClipWatcher::start_seconds() const {
  return (Rational(first_frame_) / clip_.info.rate).to_double();
}

std::int64_t ClipWatcher::frames_until(double seconds) const {
  const std::int64_t wanted = std::llround(seconds * clip_.info.rate.to_double());
  return std::max<std::int64_t>(std::min(wanted, clip_.info.frame_count() - first_frame_) - trace_.frames(),
                                0);
}

void ClipWatcher::watch(double seconds, const std::stop_token& stop, const std::function<void()>& on_frame) {
  if (frames_until(seconds) == 0) return;
  // Opened anew each time, so that only the clips being read hold a decoder's memory.
  SourceReader reader(device_, clip_.source);
  HostConverter converter(device_);
  while (frames_until(seconds) > 0) {
    const Image picture = reader.read(Rational(first_frame_ + trace_.frames()) / clip_.info.rate, stop).image;
    trace_.add(converter.grey(picture).view());
    on_frame();
  }
}

}  // namespace seamline
