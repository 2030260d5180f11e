// A seam key's masks as a folder of grey PNG files, camera-0.png and so on, to edit in other programs.
#pragma once

#include <span>

#include "compute/core/atomic_file.h"
#include "compute/core/project.h"

namespace seamline {

/// A file for each enabled camera. Make it before the work: it makes the folder, and throws Error if a file
/// could not be written, is there already and may not be replaced, or is one of the project's inputs.
class MaskFiles {
 public:
  MaskFiles(const Project& project, const std::filesystem::path& folder, Overwrite overwrite);

  /// Once, with a mask for each camera. An empty one is written as black. Returns the files.
  std::vector<std::filesystem::path> write(std::span<const Raster> masks);

 private:
  struct File {
    int camera = 0;
    Size blank_size;
    AtomicFile file;
  };
  std::vector<File> files_;
};

/// A mask for each camera; a disabled one needs no file. Throws Error, naming the file, if one is missing,
/// unreadable, or not the shape of its camera's picture.
[[nodiscard]] std::vector<Raster> read_masks(const Project& project, const std::filesystem::path& folder);

}  // namespace seamline
