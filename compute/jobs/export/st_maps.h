// ST maps, with which a compositor repeats the stitch on its own plates. docs/export.md defines the channels.
#pragma once

#include "compute/jobs/export/export_run.h"

namespace seamline {

/// The writers of an export of ExportProduct::st_maps, and what fills them.
class StMaps {
 public:
  /// Opens a file or a sequence for each enabled camera. The arguments outlive it.
  StMaps(ExportRun& run, const Project& project, const ExportOptions& options);

  /// Counts maps through `progress`.
  ExportResult write(const std::shared_ptr<Device>& device, const Progress& progress);
  [[nodiscard]] ExportResult result() const;

 private:
  ExportRun& run_;
  const Project& project_;
  std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);
  std::vector<std::filesystem::path> files_;
  std::vector<std::unique_ptr<Writer>> writers_;
};

}  // namespace seamline
