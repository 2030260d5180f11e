#include "compute/media/numbered_files.h"

#include <algorithm>
#include <charconv>

#include "compute/core/error.h"
#include "compute/core/text.h"

namespace seamline::media {

namespace fs = std::filesystem;

std::optional<NumberPattern> NumberPattern::parse(const fs::path& path) {
  constexpr std::size_t kLongestWidth = 2;
  const std::string name = path.filename().string();
  NumberPattern pattern;
  pattern.pattern_ = path;
  std::string* part = &pattern.before_;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const std::size_t end = name.find_first_not_of("0123456789", i + 1);
    if (name[i] == '%' && part == &pattern.before_ && end != std::string::npos && name[end] == 'd' &&
        end - i - 1 <= kLongestWidth + (name[i + 1] == '0' ? 1 : 0)) {
      std::from_chars(&name[i + 1], &name[end], pattern.digits_);
      part = &pattern.after_;
      i = end;
      continue;
    }
    *part += name[i];
    if (name.compare(i, 2, "%%") == 0) ++i;
  }
  if (part == &pattern.before_) return std::nullopt;
  return pattern;
}

std::optional<NumberPattern> NumberPattern::parse_input(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error) ? std::nullopt : parse(path);
}

std::string NumberPattern::name_of(std::int64_t number) const {
  return fmt::format("{}{:0{}}{}", before_, number, digits_, after_);
}

fs::path NumberPattern::path_of(std::int64_t number) const {
  return pattern_.parent_path() / name_of(number);
}

std::map<std::int64_t, fs::path> NumberPattern::list() const {
  std::map<std::int64_t, fs::path> files;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(fs::absolute(pattern_).parent_path(), error)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(before_) || name.size() <= before_.size() + after_.size()) continue;
    std::int64_t number = -1;
    std::from_chars(&name[before_.size()], &name[name.size() - after_.size()], number);
    if (number >= 0 && name == name_of(number)) files.emplace(number, entry.path());
  }
  if (files.empty()) {
    throw Error("cannot read {}: no file has that name with a number in it, such as {}", pattern_.string(),
                name_of(1));
  }
  return files;
}

std::string extension_of(const fs::path& path) {
  return lower_case(path.extension().native());
}

}  // namespace seamline::media
