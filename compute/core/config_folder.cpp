#include "compute/core/config_folder.h"

#include <cstdlib>

namespace seamline {

std::optional<std::filesystem::path> config_folder() {
  using std::filesystem::path;
  const char* config = std::getenv("XDG_CONFIG_HOME");
  const char* home = std::getenv("HOME");
  // The XDG specification has a relative path ignored.
  if (config != nullptr && path(config).is_absolute()) return path(config) / "seamline";
  if (home == nullptr) return std::nullopt;
  return path(home) / ".config/seamline";
}

}  // namespace seamline
