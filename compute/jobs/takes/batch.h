// One calibration for many takes.
#pragma once

#include <functional>
#include <memory>
#include <set>

#include "compute/core/atomic_file.h"
#include "compute/core/project.h"
#include "compute/jobs/setup/automatic.h"
#include "compute/jobs/takes/shoot.h"

namespace seamline {

struct TakeOutcome {
  int take = 0;
  std::filesystem::path file;
  std::optional<Project> project;  ///< As it was saved; absent if the take failed.
  std::string problem;
  std::vector<std::string> notes;
};

struct BatchOptions {
  std::filesystem::path folder;  ///< For the projects. It is made if need be.
  Overwrite overwrite = Overwrite::refuse;
  std::vector<int> takes;  ///< Indices; all the complete ones if empty.
  /// Gives the rig, the output, the export settings, the look and the overlays. If its footage is among the
  /// shoot's, each camera is known by its card; otherwise by its place.
  std::optional<Project> model;
  /// In place of a model: as ImportOptions::template_name. With neither, the first take that can be
  /// calibrated is the model for the rest. A built-in preset is only a guess, and is calibrated likewise.
  std::string template_name;
  std::set<AutoStage> skip;
  /// The last word on each project. These two come on the job's thread.
  std::function<void(Project&)> finish;
  std::function<void(const TakeOutcome&)> on_take;
};

[[nodiscard]] std::filesystem::path project_file_of(const RigTake& take, const std::filesystem::path& folder);

/// Saves a project for each take, synchronised by its own sound, and then levelled, matched and with seams of
/// its own. A take that fails does not stop the rest. Throws Error if none could succeed, and Cancelled on a
/// stop, which keeps the projects so far. Any thread.
std::vector<TakeOutcome> make_take_projects(const std::shared_ptr<Device>& device, const Shoot& shoot,
                                            const BatchOptions& options, const Progress& progress = {});

}  // namespace seamline
