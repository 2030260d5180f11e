#pragma once

#include <QImage>
#include <filesystem>

#include "compute/core/project.h"

namespace seamline {

class Viewport;

/// The view in the screen's own pixels, without its margins or what tools draw over it.
[[nodiscard]] QImage snapshot_of(Viewport& viewport);

/// Writes a PNG or a JPEG, as the name says, over any file but one of the project's inputs. Throws Error. Any
/// thread.
void write_snapshot(const QImage& picture, const std::filesystem::path& file, const Project& project);

/// The name, with ".png" added unless it is of one of those types.
[[nodiscard]] QString snapshot_name(const QString& file);

}  // namespace seamline
