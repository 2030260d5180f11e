// Small valid inputs, from which the fuzzers start.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace seamline::fuzz {

/// In a folder that lasts as long as the process.
[[nodiscard]] std::filesystem::path scratch_path(const std::filesystem::path& name);

namespace seeds {

using Seeds = std::vector<std::string>;

Seeds projects();
Seeds masks();
Seeds hugin();
Seeds ptgui();
Seeds videostitch();
Seeds json_calibrations();
Seeds yaml_calibrations();
Seeds pair_calibrations();
Seeds cubes();
/// These two run ffmpeg.
Seeds containers();
Seeds boxes();
Seeds trailers();
Seeds gyro_packets();
Seeds slices();
Seeds addresses();
Seeds secrets();
Seeds numbered_names();
Seeds values();

}  // namespace seeds
}  // namespace seamline::fuzz
