// The presets as the dialogs offer them. An absent one stands for the project's own settings.
#pragma once

#include <QString>
#include <optional>

#include "compute/jobs/export/export_presets.h"

class QComboBox;

namespace seamline {

using PresetChoice = std::optional<ExportPreset>;

[[nodiscard]] QComboBox* preset_box(PresetChoice current);
[[nodiscard]] PresetChoice preset_in(const QComboBox& box);
/// A sentence or two on what it writes.
[[nodiscard]] QString preset_text(PresetChoice preset);

/// `stem` is a path without a suffix. The ending keeps the name clear of footage that is named like its
/// project.
[[nodiscard]] QString suggested_file(const QString& stem, PresetChoice preset, const Project& project,
                                     bool moves);

}  // namespace seamline
