// For tests of files and of refusals.
#pragma once

#include <QTemporaryDir>
#include <QTest>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "compute/core/error.h"

namespace seamline::test {

/// A folder that is removed with all that it holds.
class Scratch {
 public:
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const {
    return path_ / name;
  }

  /// Makes the file's folders too, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const {
    create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }
  [[nodiscard]] int file_count() const {
    return static_cast<int>(std::distance(std::filesystem::directory_iterator(path_), {}));
  }

 private:
  QTemporaryDir folder_;
  std::filesystem::path path_ = std::filesystem::canonical(folder_.path().toStdString());
};

inline std::string contents_of(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

/// The message of the Error that `work` throws.
template <class Work>
std::string refusal_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was refused)";
}

}  // namespace seamline::test

/// The expression must throw an Error whose message holds `words`.
#define VERIFY_REFUSED(words, ...)                                                                   \
  do {                                                                                               \
    const std::string refusal = seamline::test::refusal_of([&] { static_cast<void>(__VA_ARGS__); }); \
    QVERIFY2(refusal.find(words) != std::string::npos, refusal.c_str());                             \
  } while (false)
