// From the files that a user names to the sources that they stand for.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "compute/core/project.h"

namespace seamline {

/// What a file's name or trailer tells of its lenses.
enum class LensLayout {
  unknown,
  side_by_side,  ///< Two fisheye circles in one picture.
  front,         ///< One fisheye of a back-to-back pair. The next source is the other.
  back,
};

struct FoundSource {
  Source source;
  LensLayout layout = LensLayout::unknown;
};

struct FoundSources {
  std::vector<FoundSource> sources;
  std::vector<std::string> notes;  ///< For the user: files that were joined or added, chapters left out.
};

/// Sources in the order of `files`, each with absolute paths and with `format`. A chapter brings the
/// rest of its take from its folder, and an Insta360 file its other lens too; naming several files of one
/// take or pair gives it once. A pattern such as `%04d.png` that names no file is a sequence. Throws Error
/// for a missing file, a gap in the chapters or a missing partner, naming it. Only probe() judges the
/// contents.
[[nodiscard]] FoundSources find_sources(std::span<const std::filesystem::path> files,
                                        const FormatOverride& format = {});

}  // namespace seamline
