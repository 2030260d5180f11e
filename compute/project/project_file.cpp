#include "compute/project/project_file.h"

#include <strings.h>

#include <cerrno>
#include <fstream>

#include "compute/core/error.h"
#include "compute/project/hugin.h"
#include "compute/project/json.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHuginExtension = ".pto";
constexpr std::size_t kMaxMebibytes = 64;
constexpr std::size_t kMaxBytes = kMaxMebibytes << 20;

bool has_extension(const fs::path& path, std::string_view extension) {
  return strcasecmp(path.extension().c_str(), std::string(extension).c_str()) == 0;
}

/// Without any byte order mark. Errors leave it to the caller to name the file.
std::string read_text(const fs::path& path) {
  std::error_code error;
  const std::size_t size = fs::file_size(path, error);
  if (error == std::errc::no_such_file_or_directory) throw Error("there is no such file");
  if (error == std::errc::is_a_directory) throw Error("it is a folder");
  if (error == std::errc::not_supported) throw Error("it is not a file");
  if (error) throw Error(error.message());
  if (size == 0) throw Error("it is empty");
  if (size > kMaxBytes) throw Error("it is over {} MiB, too large to be a project", kMaxMebibytes);

  std::string text(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(text.data(), static_cast<std::streamsize>(size))) {
    throw Error(std::generic_category().message(errno));
  }
  if (text.find('\0') != std::string::npos) {
    throw Error("it is not UTF-8 text; if it is a project, save it again as UTF-8");
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

bool holds_newer_project(const fs::path& path) {
  try {
    return is_newer_json(read_text(path));
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

bool is_project_file(const fs::path& path) {
  return has_extension(path, kProjectExtension) || has_extension(path, kHuginExtension);
}

OpenedProject open_project(const fs::path& path) {
  try {
    if (!is_project_file(path)) {
      throw Error("it is not a project, whose name would end in {} or {}", kProjectExtension,
                  kHuginExtension);
    }
    const std::string text = read_text(path);
    const ProjectFolder folder(path);
    OpenedProject opened = has_extension(path, kHuginExtension) ? read_hugin(text, folder)
                                                                : OpenedProject{read_json(text, folder)};
    validate(opened.project);
    return opened;
  } catch (const Error& error) {
    throw Error("cannot open {}: {}", path.string(), error.what());
  }
}

void save_project(const Project& project, const fs::path& path, Overwrite overwrite) {
  std::string text;
  try {
    if (!has_extension(path, kProjectExtension)) {
      throw Error("a project's name must end in {}", kProjectExtension);
    }
    if (holds_newer_project(path)) throw Error("a newer Seamline wrote the file there; choose another name");
    validate(project);
    text = write_json(project, ProjectFolder(path));
    if (text.size() > kMaxBytes) throw Error("it would be over {} MiB; thin its curves", kMaxMebibytes);
  } catch (const Error& error) {
    throw Error("cannot save {}: {}", path.string(), error.what());
  }
  AtomicFile file(path, overwrite);
  file.write(text);
  file.commit();
}

}  // namespace seamline
