// From a new project to one that is ready to render, with nothing typed. docs/automatic.md describes it.
#pragma once

#include <array>
#include <functional>
#include <set>
#include <string_view>

#include "compute/jobs/analyses/calibrate_job.h"
#include "compute/jobs/analyses/colour_job.h"
#include "compute/jobs/analyses/sync_job.h"
#include "compute/jobs/seams/masks_job.h"

namespace seamline {

/// In the order of the work. The last also switches the project to multiband blending.
enum class AutoStage { sync, calibrate, level, exposure, masks };

inline constexpr std::array kAutoStages{AutoStage::sync, AutoStage::calibrate, AutoStage::level,
                                        AutoStage::exposure, AutoStage::masks};

/// "calibrate", as the command line has it; and "Calibrating", for a progress bar.
[[nodiscard]] std::string_view name_of(AutoStage stage);
[[nodiscard]] std::string_view activity_of(AutoStage stage);

/// Whether there is no panorama worth having if it fails.
[[nodiscard]] bool is_essential(AutoStage stage);

enum class StageOutcome {
  done,
  passed_over,  ///< Not asked for, or with nothing to do: stills need no sync, one camera has no seams.
  failed,       ///< The project is as it was before the stage.
};

struct StageResult {
  AutoStage stage = AutoStage::sync;
  StageOutcome outcome = StageOutcome::passed_over;
  std::string summary;             ///< One line: what was found, or why not.
  std::vector<std::string> notes;  ///< What the user should know besides.
  std::optional<SyncResult> sync;
  std::optional<CalibrationReport> calibration;
  double seconds = 0;
};

struct AutomaticOptions {
  std::set<AutoStage> skip;
  SyncOptions sync;
  CalibrateJob calibration;
  ColourOptions colour;
  MasksJob masks;

  /// These come on the job's thread. Every stage has a result, and one that is passed over may have no start.
  std::function<void(AutoStage)> on_start;
  std::function<void(const StageResult&, const Project& before, const Project& after)> on_result;
};

struct AutomaticResult {
  Project project;
  std::vector<StageResult> stages;
};

/// Runs the stages on a project from new_project(), or any other. `progress` counts through all of them.
///
/// Clips that do not belong together throw Error, and cameras that cannot be placed CalibrationError, after
/// on_result has been told: there is no panorama worth having then. A later stage that fails is only
/// reported, and the rest go on. It blocks, and throws Cancelled on a stop. Any thread.
[[nodiscard]] AutomaticResult run_automatic(const std::shared_ptr<Device>& device, Project project,
                                            const AutomaticOptions& options = {},
                                            const Progress& progress = {});

}  // namespace seamline
