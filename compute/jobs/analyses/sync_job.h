// Finds when each source of a project started. docs/methods.md describes the method.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compute/core/progress.h"
#include "compute/core/project.h"
#include "compute/device/device.h"

namespace seamline {

enum class SyncMethod {
  automatic,  ///< Sound, then motion for the sources that sound leaves open, then timecode.
  sound,
  motion,  ///< The rig's movement, or a flash.
  timecode,
};

struct SyncOptions {
  SyncMethod method = SyncMethod::automatic;
};

enum class SyncOutcome {
  sound,      ///< Placed by its sound.
  motion,     ///< Placed by movement or a flash.
  timecode,   ///< Placed by its timecode alone, which is only as good as the cameras' clocks.
  locked,     ///< A still, unused, or recorded in step with all the others: there is nothing to find.
  no_signal,  ///< Silent and static.
  ambiguous,  ///< Several offsets fit alike, as with a steady tone.
  unrelated,  ///< Its sound fits none of the others': it is probably of another take.
};

/// "sound", "no-signal"
[[nodiscard]] std::string_view name_of(SyncOutcome outcome);
/// Its file's name, with the folder if another source's file has the same.
[[nodiscard]] std::string name_of_source(const Project& project, int source);

struct SourceSync {
  SyncOutcome outcome = SyncOutcome::locked;
  double confidence = 0;    ///< From 0 to 1. One from sound or motion has at least 0.5.
  Rational offset_seconds;  ///< As it was, unless the source was placed.

  [[nodiscard]] bool placed() const { return outcome <= SyncOutcome::timecode; }
};

struct SyncResult {
  std::vector<SourceSync> sources;  ///< One for each of the project's.
  /// A line for the user about each source that was not measured, with its name and what to try.
  std::vector<std::string> notes;

  /// Whether some clips seem not to belong together.
  [[nodiscard]] bool has_unrelated() const;
};

/// Needs no calibration. With a single clip, a lens pair or stills it decodes nothing. It blocks, and throws
/// Cancelled, or Error if a source cannot be read; finding no offset is not an error. Any thread.
[[nodiscard]] SyncResult find_sync(const std::shared_ptr<Device>& device, const Project& project,
                                   const SyncOptions& options = {}, const Progress& progress = {});

/// Stores the offsets of the sources that were placed. The project has the sources that it had for the job.
void apply_sync(Project& project, const SyncResult& result);

}  // namespace seamline
