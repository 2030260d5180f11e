#include "app/cli/project_output.h"

#include "compute/core/text.h"
#include "compute/jobs/export/input_guard.h"
#include "compute/project/project_file.h"

namespace seamline::cli {
namespace {

bool is_own_format(const std::filesystem::path& path) {
  return has_extension(path, kProjectExtension);
}

}  // namespace

ProjectOutput::ProjectOutput(const Arguments& arguments, const Project& project)
    : path_(arguments.output.empty() ? arguments.files.front() : arguments.output),
      overwrite_(arguments.overwriting()) {
  const std::filesystem::path& input = arguments.files.front();
  if (arguments.output.empty() && !is_own_format(input)) {
    throw UsageError("{}: another program's project is never changed; add -o NAME{}", input.string(),
                     kProjectExtension);
  }
  if (!is_own_format(path_)) {
    throw UsageError("{}: a project's name must end in {}", path_.string(), kProjectExtension);
  }
  InputGuard guard(project);
  std::error_code missing;
  if (!is_own_format(input)) {
    guard.protect(input);
  } else if (equivalent(input, path_, missing)) {
    overwrite_ = Overwrite::allow;
  }
  guard.check(path_);
  const AtomicFile trial(path_, overwrite_);
}

void ProjectOutput::save(const Project& project) const {
  save_project(project, path_, overwrite_);
}

Option project_output_option() {
  return {"-o,--output", "FILE.seamline", "Write the result here, and leave the project as it is",
          [](Arguments& arguments, const std::string& text) { arguments.output = text; }};
}

}  // namespace seamline::cli
