#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <utility>
#include <vector>

#include "compute/core/project.h"

namespace seamline {

/// With a sequence's pictures one by one. They need not exist.
[[nodiscard]] std::vector<std::filesystem::path> files_named_by(const Source& source);
[[nodiscard]] std::vector<std::filesystem::path> files_named_by(const Project& project);

/// Whether a sequence would take `file` for one of its pictures.
[[nodiscard]] bool would_join(const std::filesystem::path& pattern, const std::filesystem::path& file);

/// Keeps a job from overwriting what it reads. It knows files by device and inode, so no spelling or link
/// gets past it.
class InputGuard {
 public:
  /// Protects every file that the project names, whether or not a camera uses it.
  explicit InputGuard(const Project& project);

  /// A file that does not exist needs no protection.
  void protect(const std::filesystem::path& input);
  /// Throws Error if `output` is one of the inputs, or would join a sequence that is. "-" is standard output.
  void check(const std::filesystem::path& output) const;

 private:
  std::map<std::pair<dev_t, ino_t>, std::filesystem::path> inputs_;
  std::vector<std::filesystem::path> sequences_;
};

}  // namespace seamline
