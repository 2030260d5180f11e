#include "compute/project/project_folder.h"

#include <climits>

namespace seamline {
namespace {

namespace fs = std::filesystem;

/// A path that cannot be examined, as on a disk that is not mounted, stays as it is.
fs::path without_links(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  return error ? path : real;
}

}  // namespace

ProjectFolder::ProjectFolder(const fs::path& project_file)
    : real_(without_links(fs::absolute(project_file)).parent_path()) {}

bool ProjectFolder::is_path(std::string_view text) {
  return !text.empty() && text.size() < PATH_MAX && text.find('\0') == std::string_view::npos;
}

fs::path ProjectFolder::resolve(const fs::path& stored) const {
  fs::path path = real_;
  // Only a leading ".." is folded: a later one may follow a link.
  bool leading = true;
  for (const fs::path& part : stored) {
    if (part == ".") continue;
    leading = leading && part == "..";
    leading ? path = path.parent_path() : path /= part;
  }
  return path;
}

fs::path ProjectFolder::relative(const fs::path& file) const {
  // A link that lies in this folder moves with the project, so the way through it is kept.
  const fs::path absolute = fs::absolute(file);
  for (fs::path above = absolute.parent_path(); above.has_relative_path(); above = above.parent_path()) {
    if (without_links(above) == real_) return absolute.lexically_relative(above);
  }
  return (without_links(absolute.parent_path()) / absolute.filename()).lexically_relative(real_);
}

}  // namespace seamline
