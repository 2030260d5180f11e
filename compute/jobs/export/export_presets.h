// Ready-made exports. docs/export.md lists what each sets.
#pragma once

#include "compute/core/names.h"
#include "compute/jobs/export/export.h"

namespace seamline {

enum class ExportPreset { youtube, headset, prores, still, cube_faces, flat, st_maps };

template <>
inline constexpr auto kNames<ExportPreset> = std::to_array<std::string_view>({"youtube", "headset", "prores",
                                                                              "still", "cube-faces", "flat",
                                                                              "st-maps"});

/// The project with the preset's output and export settings in the place of its own.
[[nodiscard]] Project with_preset(Project project, ExportPreset preset);
[[nodiscard]] ExportProduct product_of(ExportPreset preset);
/// What to put after a project's name to name the file: "-youtube.mp4".
[[nodiscard]] std::string_view file_ending(ExportPreset preset);
/// Throws Error, saying which types it is for, unless the preset suits a file of this name.
void check_preset_file(ExportPreset preset, const std::filesystem::path& file);

}  // namespace seamline
