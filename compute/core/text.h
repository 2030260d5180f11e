// Names and counts in messages. Letters are ASCII's, whatever the locale.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace seamline {

[[nodiscard]] std::string lower_case(std::string_view text);

/// In any case. `extension` has its dot, and is in lower case.
[[nodiscard]] bool has_extension(const std::filesystem::path& path, std::string_view extension);

/// "1 camera", "2 cameras"
[[nodiscard]] std::string count_of(std::int64_t count, std::string_view thing);

}  // namespace seamline
