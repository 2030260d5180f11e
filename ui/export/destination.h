// What the dialogs check before an export joins the queue.
#pragma once

#include <QString>

#include "compute/jobs/export/export.h"

namespace seamline {

class ExportQueue;

struct DestinationCheck {
  QString taken;      ///< The first file that the export would replace; empty if there is none.
  QString objection;  ///< Why it cannot go where it is told; empty if it can.
};

/// The first of a sequence's files that is there; empty if none is.
[[nodiscard]] QString first_existing_frame(const std::filesystem::path& pattern, std::int64_t first,
                                           std::int64_t end);

/// `frame_count` ends a range that has no end.
[[nodiscard]] DestinationCheck check_destination(const Project& project, const ExportOptions& options,
                                                 std::int64_t frame_count, const ExportQueue& queue);

}  // namespace seamline
