// Which codec, pixel format and colour an output gets. Private to compute/media.
#pragma once

#include "compute/core/error.h"
#include "compute/media/write/writer.h"

namespace seamline::media {

/// "cannot write PATH: CAUSE"
[[nodiscard]] Error write_error(const std::filesystem::path& path, std::string_view cause);

enum class StillType { png, jpeg, tiff, exr };
[[nodiscard]] std::optional<StillType> still_type(const std::filesystem::path& path);

/// Each throws Error, listing what is possible, if the options ask for what the file cannot hold.
[[nodiscard]] Codec choose_codec(const WriterOptions& options);
[[nodiscard]] ImageFormat video_format(const WriterOptions& options, Codec codec);
[[nodiscard]] ImageFormat still_format(const WriterOptions& options, StillType type);
[[nodiscard]] ImageFormat y4m_format(const WriterOptions& options);
[[nodiscard]] ImageFormat raw_format(const WriterOptions& options);

}  // namespace seamline::media
