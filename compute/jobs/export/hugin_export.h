// Hands a project to Hugin.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compute/core/atomic_file.h"
#include "compute/core/progress.h"
#include "compute/core/project.h"

namespace seamline {

struct HuginExport {
  std::filesystem::path path;  ///< Ends in .pto.
  Overwrite overwrite = Overwrite::refuse;
  Rational time;  ///< At which curves are read and stills are taken.
  /// Hugin reads no video. With this, a PNG of each source that is not a still is written beside the .pto,
  /// which names that.
  bool stills = false;
  std::filesystem::path project_file;  ///< If there is one. Like the footage, it is never overwritten.
};

struct HuginExportResult {
  std::vector<double> lens_errors_pixels;  ///< For each camera; 0 where Hugin has its lens.
  std::vector<std::filesystem::path> stills;
  std::vector<std::string> notes;
};

/// Needs no footage but for stills. Throws Error or Cancelled, leaving nothing behind.
HuginExportResult export_to_hugin(const Project& project, const HuginExport& request,
                                  const Progress& progress = {});

}  // namespace seamline
