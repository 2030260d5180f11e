#pragma once

#include <filesystem>
#include <string_view>

namespace seamline {

/// The folder to which the paths in a project file are relative: the one that really holds the file, so
/// that ".." means the same by whichever symbolic link the project is reached.
class ProjectFolder {
 public:
  explicit ProjectFolder(const std::filesystem::path& project_file);

  /// False for text that can name no file: empty, too long, or with a zero byte.
  [[nodiscard]] static bool is_path(std::string_view text);

  /// The absolute path for a stored one.
  [[nodiscard]] std::filesystem::path resolve(const std::filesystem::path& stored) const;
  /// The path to store.
  [[nodiscard]] std::filesystem::path relative(const std::filesystem::path& file) const;

 private:
  std::filesystem::path real_;
};

}  // namespace seamline
