#pragma once

#include <memory>
#include <optional>
#include <span>

#include "compute/media/read/source_info.h"

namespace seamline {

/// Of the first sound track of a source or a sound file; nothing if it has none. Throws as probe() does.
[[nodiscard]] std::optional<SoundInfo> probe_sound(const Source& source);

/// A source's sound as interleaved floats, on the source's clock. For a sound file, pass a Source that
/// names only the file; its clock starts with the sound. One thread at a time.
class SoundReader {
 public:
  /// 0 keeps the file's channels, or its rate if every codec takes that. Throws Error if there is no sound.
  explicit SoundReader(const Source& source, int sample_rate = 0, int channels = 0);
  SoundReader(const SoundReader&) = delete;
  SoundReader& operator=(const SoundReader&) = delete;
  ~SoundReader();

  [[nodiscard]] int sample_rate() const;
  [[nodiscard]] int channels() const;

  /// To the sample. The time may be negative.
  void seek(Rational time_seconds);
  /// Fills all of `samples`, with silence wherever the file has no sound, and moves on.
  void read(std::span<float> samples);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace seamline
