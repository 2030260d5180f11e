// From what a user drops or picks to the files that the engine takes.
#pragma once

#include <QStringList>

namespace seamline {

struct Source;

/// The usual names of videos, raw files and pictures, as wildcards.
[[nodiscard]] QStringList footage_wildcards();
[[nodiscard]] QStringList picture_wildcards();
/// Of all that opens as a project, calibrations included.
[[nodiscard]] QStringList project_wildcards();
/// A network address, and so no file, whatever its ending.
[[nodiscard]] bool is_address(const QString& text);
/// By its name: a file that may describe lenses, but no footage.
[[nodiscard]] bool is_calibration_file(const QString& file);
[[nodiscard]] bool is_sound_file(const QString& file);
/// True of a raw file that waits for the Format panel.
[[nodiscard]] bool is_undescribed(const Source& source);

/// The pattern that a numbered picture belongs to: "cam/shot-%04d.png" for "cam/shot-0012.png". Empty if it
/// is no picture, or its name holds no number.
[[nodiscard]] QString sequence_of(const QString& file);

/// A lone folder stands for its project, if it has just one. Any other stands for the footage in it, in the
/// order in which a file manager shows it. Numbered pictures become one sequence where they cannot be
/// cameras: if they are too many, or fill one of several folders.
[[nodiscard]] QStringList gather_files(const QStringList& paths);

}  // namespace seamline
