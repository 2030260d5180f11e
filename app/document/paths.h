// Between Qt's strings and the engine's paths.
#pragma once

#include <QString>
#include <filesystem>

namespace seamline {

[[nodiscard]] inline std::filesystem::path to_path(const QString& text) {
  return text.toStdString();
}

[[nodiscard]] inline QString to_text(const std::filesystem::path& path) {
  return QString::fromStdString(path.string());
}

}  // namespace seamline
