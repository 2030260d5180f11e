#include "compute/jobs/export/input_guard.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "compute/core/error.h"
#include "compute/media/read/source_info.h"
#include "compute/media/write/writer.h"

namespace seamline {

std::vector<std::filesystem::path> files_named_by(const Source& source) {
  if (source.has_address()) return source.files;
  try {
    return files_of(source);
  } catch (const Error&) {
    return source.files;  // A source that no camera uses may be missing.
  }
}

std::vector<std::filesystem::path> files_named_by(const Project& project) {
  std::vector<std::filesystem::path> files;
  for (const Source& source : project.sources) {
    if (!source.has_address()) std::ranges::move(files_named_by(source), std::back_inserter(files));
  }
  files.insert(files.end(), {project.sound.file, project.look.file, project.depth.calibration});
  for (const Overlay& overlay : project.overlays) files.insert(files.end(), {overlay.file, overlay.mask});
  return files;
}

bool would_join(const std::filesystem::path& pattern, const std::filesystem::path& file) {
  std::error_code error;
  if (!equivalent(absolute(pattern).parent_path(), absolute(file).parent_path(), error)) return false;
  // The name may have other digits on either side of the number.
  const std::string name = file.filename().string();
  for (std::size_t first = 0; first < name.size(); ++first) {
    for (std::size_t last = first; last < name.size() && name[last] >= '0' && name[last] <= '9'; ++last) {
      std::int64_t number = 0;
      std::from_chars(&name[first], &name[last + 1], number);
      if (numbered_path(pattern, number).filename() == name) return true;
    }
  }
  return false;
}

InputGuard::InputGuard(const Project& project) {
  for (const std::filesystem::path& file : files_named_by(project)) protect(file);
  for (const Source& source : project.sources) {
    if (files_named_by(source) != source.files) sequences_.push_back(source.files.front());
  }
}

void InputGuard::protect(const std::filesystem::path& input) {
  struct stat file {};
  if (stat(input.c_str(), &file) == 0) inputs_.try_emplace({file.st_dev, file.st_ino}, input);
}

void InputGuard::check(const std::filesystem::path& output) const {
  struct stat file {};
  const bool exists = (output == "-" ? fstat(STDOUT_FILENO, &file) : stat(output.c_str(), &file)) == 0;
  if (const auto input = inputs_.find({file.st_dev, file.st_ino}); exists && input != inputs_.end()) {
    throw Error("{}: this is the input {}, and an input is never overwritten; choose another name",
                output == "-" ? "standard output" : output.string(), input->second.filename().string());
  }
  for (const std::filesystem::path& pattern : sequences_) {
    if (would_join(pattern, output)) {
      throw Error("{}: it would become part of the input {}; choose another name or folder", output.string(),
                  pattern.filename().string());
    }
  }
}

}  // namespace seamline
