#include "compute/jobs/footage/sound.h"

#include <algorithm>

#include "compute/core/error.h"
#include "compute/media/read/sound_reader.h"

namespace seamline {
namespace {

std::optional<Source> first_with_sound(const Project& project) {
  for (const Camera& camera : project.cameras) {
    const Source& source = project.sources.at(camera.source);
    try {
      if (camera.enabled && probe_sound(source)) return source;
    } catch (const Error&) {
      continue;  // Footage reports a camera that cannot be opened.
    }
  }
  return std::nullopt;
}

Source with_sound(Source source) {
  if (!probe_sound(source)) {
    throw Error("{}: it has no sound; choose another source of sound, or none",
                source.files.front().string());
  }
  return source;
}

}  // namespace

std::optional<Source> sound_source(const Project& project) {
  const Sound& sound = project.sound;
  switch (sound.choice) {
    case SoundChoice::automatic: return first_with_sound(project);
    case SoundChoice::camera: return with_sound(project.sources.at(project.cameras.at(sound.camera).source));
    case SoundChoice::file:
      return with_sound({.files = {sound.file}, .offset_seconds = sound.offset_seconds});
    case SoundChoice::none: break;
  }
  return std::nullopt;
}

bool same_sound(const Project& a, const Project& b) {
  const auto role = [](const Camera& camera) { return std::pair(camera.source, camera.enabled); };
  return a.sound == b.sound && a.sources == b.sources &&
         std::ranges::equal(a.cameras, b.cameras, {}, role, role);
}

}  // namespace seamline
