// From camera cards to takes. docs/takes.md describes the rules.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/core/progress.h"

namespace seamline {

/// What one camera recorded from a start to a stop.
struct Recording {
  std::filesystem::path file;  ///< Absolute. It brings its later chapters and its other lens.
  double seconds = 0;
  std::optional<double> clock_seconds;  ///< When it started, by that camera's own clock.
  bool whole_sphere = false;            ///< It holds both lenses of a 360° camera.
};

struct RigTake {
  std::string name;  ///< "take-03"
  /// One for each of the shoot's cameras, absent where that one did not record.
  std::vector<std::optional<Recording>> recordings;

  [[nodiscard]] bool complete() const;
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
  /// Of the shortest recording.
  [[nodiscard]] double seconds() const;
  /// "2024-05-01 14:03:22", by the first camera that has a clock; empty if none has.
  [[nodiscard]] std::string recorded() const;
};

struct Shoot {
  std::vector<std::string> cameras;  ///< Named after their folders or files.
  std::vector<RigTake> takes;        ///< In the order in which they were shot.
  std::vector<std::string> notes;    ///< What was left out, and which clocks disagree.

  /// The names of the cameras that did not record the take, with commas; empty if all did.
  [[nodiscard]] std::string absent_from(const RigTake& take) const;
};

/// Finds the videos in and below the folders, and groups them into takes by their times and lengths. A file
/// that cannot be read becomes a note, and folders without videos give no takes. Throws Error if a folder is
/// missing or far too large, and Cancelled on a stop.
[[nodiscard]] Shoot find_takes(std::span<const std::filesystem::path> folders, const Progress& progress = {});

}  // namespace seamline
