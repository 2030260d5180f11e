// What `seamline depth` says of its result.
#pragma once

#include "app/cli/report.h"
#include "compute/jobs/depth/depth_export.h"

namespace seamline::cli {

/// In the order of DepthContent.
inline constexpr std::array<std::string_view, 3> kContents{"disparity", "distance", "colour"};

[[nodiscard]] Report::Fields describe_depth(const DepthExportResult& result, const Project& project);
[[nodiscard]] std::string summary_of(const DepthExportResult& result);

}  // namespace seamline::cli
