// FFmpeg's libraries on their own, apart from Seamline's readers.
#pragma once

#include <filesystem>
#include <span>

namespace seamline::bench {

/// Copies a video's packets so many times over, which makes long footage without encoding it.
void repeat_video(const std::filesystem::path& from, const std::filesystem::path& to, int times);

/// The time to open videos of `frames` each and decode them on NVDEC, each on a thread of its own.
[[nodiscard]] double decode_on_nvdec_ms(std::span<const std::filesystem::path> files, int frames);

}  // namespace seamline::bench
