#include "compute/project/project_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "compute/core/secrets.h"
#include "compute/core/text.h"
#include "compute/project/file_bytes.h"
#include "compute/project/import/foreign_file.h"
#include "compute/project/json.h"
#include "compute/project/mask_budget.h"
#include "compute/project/respell.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

bool holds_newer_project(const fs::path& path) {
  try {
    return is_newer_json(file_text(path));
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

bool is_project_file(const fs::path& path) {
  return std::ranges::any_of(kProjectExtensions,
                             [&](auto extension) { return has_extension(path, extension); });
}

OpenedProject open_project(const fs::path& path) {
  try {
    if (!is_project_file(path)) {
      throw Error("it is not a project, whose name would end in one of {}",
                  fmt::join(kProjectExtensions, " "));
    }
    OpenedProject opened = has_extension(path, kProjectExtension)
                               ? OpenedProject{read_json(file_text(path), ProjectFolder(path))}
                               : read_foreign_file(file_bytes(path), path);
    validate(opened.project);
    if (opened.scope == Scope::project) respell_missing_footage(opened.project, opened.notes);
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
    MaskBudget().add(project);
    Project shareable = project;
    keep_secrets(shareable);
    text = write_json(shareable, ProjectFolder(path));
    if (text.size() > kMaxProjectMebibytes << 20)
      throw Error("it would be over {} MiB; delete some seam keys or lower the mask scale",
                  kMaxProjectMebibytes);
    check_json_size(text);
  } catch (const Error& error) {
    throw Error("cannot save {}: {}", path.string(), error.what());
  }
  AtomicFile file(path, overwrite);
  file.write(text);
  file.commit();
}

}  // namespace seamline
