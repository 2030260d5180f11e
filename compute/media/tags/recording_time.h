#pragma once

#include <filesystem>
#include <optional>

namespace seamline {

/// When the camera's clock said that the file was made, in seconds from 1970. Cameras write their local time
/// as if it were UTC. Absent if the file does not say. Reads the header, and throws Error as probe() does.
[[nodiscard]] std::optional<double> recording_time(const std::filesystem::path& file);

}  // namespace seamline
