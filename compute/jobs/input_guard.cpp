#include "compute/jobs/input_guard.h"

#include <sys/stat.h>
#include <unistd.h>

#include "compute/core/error.h"
#include "compute/media/source_info.h"

namespace seamline {
namespace {

std::vector<std::filesystem::path> files_named_by(const Source& source) {
  try {
    return files_of(source);
  } catch (const Error&) {
    return source.files;  // A source that no camera uses may be missing.
  }
}

}  // namespace

InputGuard::InputGuard(const Project& project) {
  for (const Source& source : project.sources) {
    for (const std::filesystem::path& file : files_named_by(source)) protect(file);
  }
  protect(project.sound.file);
}

void InputGuard::protect(const std::filesystem::path& input) {
  struct stat file {};
  if (stat(input.c_str(), &file) == 0) inputs_.try_emplace({file.st_dev, file.st_ino}, input);
}

void InputGuard::check(const std::filesystem::path& output) const {
  struct stat file {};
  if ((output == "-" ? fstat(STDOUT_FILENO, &file) : stat(output.c_str(), &file)) != 0) return;
  if (const auto input = inputs_.find({file.st_dev, file.st_ino}); input != inputs_.end()) {
    throw Error("{}: this is the input {}, and an input is never overwritten; choose another name",
                output == "-" ? "standard output" : output.string(), input->second.filename().string());
  }
}

}  // namespace seamline
