#pragma once

#include "compute/jobs/export/export_run.h"

namespace seamline {

/// Takes the 3x2 picture of a cubemap, on the host, and writes each face to its own of the six `files`.
[[nodiscard]] std::unique_ptr<Writer> open_faces_writer(ExportRun& run,
                                                        std::span<const std::filesystem::path> files,
                                                        int face_size);

}  // namespace seamline
