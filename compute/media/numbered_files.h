// File names with %d or %04d in them. Folders are never part of a pattern. Private to compute/media.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace seamline::media {

class NumberPattern {
 public:
  /// Nothing unless the file's name holds a number field. Beside one, %% stands for %.
  static std::optional<NumberPattern> parse(const std::filesystem::path& path);
  /// The same for an input, where a name that exists is only ever that file.
  static std::optional<NumberPattern> parse_input(const std::filesystem::path& path);

  [[nodiscard]] std::filesystem::path path_of(std::int64_t number) const;
  /// The files that exist, by number. Throws Error if there are none.
  [[nodiscard]] std::map<std::int64_t, std::filesystem::path> list() const;

 private:
  [[nodiscard]] std::string name_of(std::int64_t number) const;

  std::filesystem::path pattern_;
  std::string before_, after_;
  int digits_ = 0;
};

/// With its dot, in lower case.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

}  // namespace seamline::media
