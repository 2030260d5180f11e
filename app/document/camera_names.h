#pragma once

#include <QString>

#include "compute/core/project.h"

namespace seamline {

/// The name of a camera's file or address, with its card or folder if the name does not tell whose it is, and
/// with its lens if it shares the file: "left.mp4", "B · GOPR0048.MP4", "walk.mp4 · lens 2".
[[nodiscard]] QString camera_name(const Project& project, int camera);

}  // namespace seamline
