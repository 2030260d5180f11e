#pragma once

#include <numeric>

#include "compute/media/read/sound_reader.h"

namespace seamline {

/// Fills `mono` with the mean of the reader's channels. Unlike a downmix, that needs no known layout, which
/// ambisonic sound lacks.
inline void read_mono(SoundReader& reader, std::span<float> mono) {
  const int channels = reader.channels();
  std::vector<float> all(mono.size() * channels);
  reader.read(all);
  for (auto from = all.begin(); float& sample : mono) {
    sample = std::accumulate(from, from + channels, 0.0F) / static_cast<float>(channels);
    from += channels;
  }
}

}  // namespace seamline
