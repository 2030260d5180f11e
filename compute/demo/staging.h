#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compute/core/atomic_file.h"
#include "compute/core/progress.h"

namespace seamline::demo {

/// A hidden folder in which a set of files is written, to appear together. The destructor removes it, and
/// the next one in the same place removes what a killed process left.
class Staging {
 public:
  /// Makes `folder` if need be, and waits for any other process that is staging there. Throws Error if one
  /// of the files could not be put in place.
  Staging(std::filesystem::path folder, std::vector<std::string> names, Overwrite overwrite,
          const Progress& progress);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Moves the files into the folder, in the order of their names.
  void commit() const;

 private:
  struct Lock {
    int descriptor = -1;
    ~Lock();
  };

  std::filesystem::path folder_, path_;
  std::vector<std::string> names_;
  Lock lock_;
};

}  // namespace seamline::demo
