// Private to compute/media.
#pragma once

#include <span>

#include "compute/core/progress.h"
#include "compute/media/parts/part_tag.h"
#include "compute/media/read/input_file.h"
#include "compute/media/tags/sphere_tags.h"

namespace seamline::media {

struct Part {
  std::filesystem::path path;
  PartTag tag;

  /// The sample of the whole film's sound at which it starts, and the first that is not its own.
  [[nodiscard]] std::int64_t first_sample(int rate) const { return (tag.start_seconds() * rate).round(); }
  [[nodiscard]] std::int64_t end_sample(int rate) const { return (tag.end_seconds() * rate).round(); }
};

/// A video that was rendered from a range of frames.
struct PartFile {
  /// Throws Error if it is anything else, or is cut short.
  explicit PartFile(const std::filesystem::path& path);

  [[nodiscard]] std::optional<SphereArea> sphere() const;

  InputFile file;
  PartTag tag;
  const AVStream* picture = nullptr;
  const AVStream* sound = nullptr;  ///< Null if it has none.
};

/// In the order of their frames. Throws Error, naming a file, unless they are of one film, can share one
/// header, and hold each frame from the first to the last once.
[[nodiscard]] std::vector<Part> ordered_parts(std::span<const std::filesystem::path> files,
                                              const Progress& progress);

}  // namespace seamline::media
