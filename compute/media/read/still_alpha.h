#pragma once

#include <filesystem>

namespace seamline {

/// Whether a still's colours are already multiplied by its alpha: an OpenEXR file's are, and a TIFF's may be.
[[nodiscard]] bool is_premultiplied(const std::filesystem::path& still);

}  // namespace seamline
