#pragma once

#include <filesystem>
#include <optional>

namespace seamline {

/// $XDG_CONFIG_HOME/seamline, by default under ~/.config. Absent if there is no home either.
[[nodiscard]] std::optional<std::filesystem::path> config_folder();

}  // namespace seamline
