// Writes a project's depth to a file. docs/depth.md gives each output's unit and invalid value.
#pragma once

#include "compute/jobs/export/export.h"
#include "compute/stereo/depth_map.h"

namespace seamline {

enum class DepthContent {
  disparity,  ///< Of a pair: floats in .pfm, .exr, .raw or "-".
  distance,   ///< The same floats; millimetres in .png and .tif; depth-yuv420 in video; points in .ply.
  colour,     ///< The colour map, as any picture or video.
};

struct DepthExportOptions {
  /// The file and the frames. A still takes the first frame, and a name with %d is a sequence, for .pfm and
  /// .ply too.
  ExportOptions output;
  std::optional<DepthContent> content;  ///< When absent, the first of depth_contents().
  /// Codec and quality. Those of the project are for its panorama, and are not used.
  ExportSettings settings;
  std::optional<Size> size;         ///< Of a rig's map.
  std::optional<DepthScale> scale;  ///< For colour. By default the scene's: in metres where they are known.
  double picture_share = 0;         ///< For colour: how much of the picture shows through, from 0 to 1.
};

struct DepthExportResult {
  ExportResult output;
  DepthContent content{};
  std::string unit;  ///< Of the values: "pixels", "metres", "millimetres", "relative" or "colour".
  DepthScale scale;  ///< Of colour.
  DepthMap last;     ///< The last frame's, without its images, and with one hint of each kind that came up.
  double valid_fraction = 0;  ///< Over all frames.
};

/// What a file of this name can hold for the project, the default first. Throws Error, listing the types, if
/// the name is none of them.
[[nodiscard]] std::vector<DepthContent> depth_contents(const Project& project,
                                                       const std::filesystem::path& path);

/// What colours stand for by default: a pair's disparity, unless its metres are known.
[[nodiscard]] DepthQuantity coloured_quantity(const Project& project);

/// As export_project(): it blocks, counts frames, and throws Error or Cancelled, leaving nothing behind. It
/// learns from a few frames spread over the whole timeline, so any range of frames equals that part of the
/// whole. Hints are in the result, and are not notes.
DepthExportResult export_depth(const std::shared_ptr<Device>& device, const Project& project,
                               const DepthExportOptions& options, const Progress& progress = {});

}  // namespace seamline
