// Edits of the keyframes of seams, strokes and parameters, for Document::edit(). Each throws Error if its key
// or its stroke is not there.
#pragma once

#include <optional>
#include <vector>

#include "app/document/edits/parameters.h"

namespace seamline {

/// Long enough to hide a change of seam, and too short to be seen as a ghost.
inline const Rational kDefaultFadeSeconds(1, 4);

/// The keys of the seams, of one stroke's strength or of a parameter.
struct KeyTrack {
  int camera = -1, stroke = -1;  ///< Both -1 unless it is a stroke's.
  std::optional<Parameter> parameter;

  [[nodiscard]] bool is_stroke() const { return camera >= 0; }
  [[nodiscard]] bool is_seams() const { return !is_stroke() && !parameter; }
  auto operator<=>(const KeyTrack&) const = default;
};

struct Keyframe {
  KeyTrack track;
  Rational time;
  bool operator==(const Keyframe&) const = default;
};

/// Whether it has too many keys to be edited one by one, as when a job has made one for each frame.
[[nodiscard]] bool is_baked(const Project& project, const Parameter& parameter);
/// Every key of every track but the baked ones, in order of time.
[[nodiscard]] std::vector<Keyframe> keyframes_of(const Project& project);
[[nodiscard]] bool has_key(const Project& project, const Keyframe& key);

/// Pins what the track shows at that time. Does nothing if a key is there already.
void add_key(Project& project, const Keyframe& key);
/// A key may pass others. Throws Error if one is at `time`.
void move_key(Project& project, const Keyframe& key, Rational time);
/// A stroke that loses its last key is at full strength throughout.
void remove_key(Project& project, const Keyframe& key);

/// How long the change that ends at the key takes; 0 for a cut, if nothing changes, or for a parameter.
[[nodiscard]] Rational fade_of(const Project& project, const Keyframe& key);
/// A fade starts no earlier than the key before. On a stroke, a key of its own marks that start.
void set_fade(Project& project, const Keyframe& key, Rational seconds);

/// Keys a stroke to be wholly on or off at `key`'s time, after a fade. A stroke without keys is taken to be
/// the opposite until then.
void switch_stroke(Project& project, const Keyframe& key, bool on, Rational fade_seconds);

}  // namespace seamline
