// What a calibration is asked for, and what it gives. compute/jobs/analyses/calibrate_job.h runs one on
// footage.
#pragma once

#include <string>
#include <vector>

#include "compute/calibrate/point_errors.h"
#include "compute/core/error.h"
#include "compute/core/progress.h"

namespace seamline {

struct CalibrationOptions {
  /// Treat every camera as Provenance::guessed. Otherwise the others are refined, and searched for only if
  /// they turn out not to fit the footage.
  bool from_scratch = false;
  bool keep_lenses = false;  ///< Solve only the cameras' orientations.
};

/// Errors are medians, in the pixels of kErrorPanoramaWidth, over points that were kept out of the fit.
struct CalibrationReport {
  /// Of the cameras as they were, on the same points. Empty if their lenses have no rays for most of them.
  std::optional<double> error_before_pixels;
  double error_pixels = 0;
  /// What is left once each point may lie at its own distance: the part that calibration answers for.
  double error_without_parallax_pixels = 0;
  int fitted_points = 0;
  int held_out_points = 0;  ///< When 0, the errors are those of the fitted points, and prove little.
  int frames = 0;
  /// True if the cameras were found afresh. The rig's frame is then new: the first camera keeps its
  /// orientation, and the horizon needs levelling. Otherwise the frame is as it was.
  bool searched = false;
  Evidence evidence = Evidence::none;  ///< Thin if that of any camera is less than good.
  std::vector<CameraReport> cameras;   ///< One for each of the project's.
  std::vector<PairSummary> pairs;
  /// Sentences for the user: thin evidence, inferred cameras, control points that disagree.
  std::vector<std::string> warnings;
  bool operator==(const CalibrationReport&) const = default;
};

struct Calibration {
  /// With new lenses, orientations, provenances and control points. See apply_calibration().
  Project project;
  CalibrationReport report;
};

/// The cameras could not be placed. The message names them, and says what to try.
class CalibrationError : public Error {
 public:
  CalibrationError(std::string message, std::vector<int> cameras)
      : Error(std::move(message)), cameras_(std::move(cameras)) {}
  [[nodiscard]] const std::vector<int>& cameras() const { return cameras_; }

 private:
  std::vector<int> cameras_;
};

/// Fits the cameras to the project's control points alone, which it leaves as they are. It needs no footage
/// and takes a fraction of a second. Cameras without points stay as they are. Throws CalibrationError if
/// those are guessed, or if there are no points.
[[nodiscard]] Calibration fit_to_control_points(const Project& project,
                                                const CalibrationOptions& options = {},
                                                const Progress& progress = {});

/// Copies what a calibration solved into `project`, which may have been edited meanwhile but has the same
/// list of cameras. It keeps the user's and imported points that `project` has now.
void apply_calibration(Project& project, const Calibration& calibration);

/// One line: "0.31 px on 412 held-out points (was 14.2 px)".
[[nodiscard]] std::string summary_of(const CalibrationReport& report);

}  // namespace seamline
