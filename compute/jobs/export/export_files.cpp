#include "compute/jobs/export/export_files.h"

#include "compute/jobs/export/input_guard.h"
#include "compute/media/write/writer.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

bool is_sequence(const fs::path& file) {
  return output_kind(file) == OutputKind::sequence;
}

fs::path with_part(fs::path file, std::string_view part) {
  std::string stem = file.stem().string();
  // Compositors expect the frame number to come last.
  const std::size_t percent = stem.rfind('%');
  const bool ends_in_number = is_sequence(file) && stem.ends_with('d') &&
                              stem.find_first_not_of("0123456789", percent + 1) == stem.size() - 1;
  if (!ends_in_number) {
    stem += fmt::format("-{}", part);
  } else if (percent == 0 || std::string_view("-_.").find(stem[percent - 1]) != std::string_view::npos) {
    stem.insert(percent, fmt::format("{}{}", part, percent == 0 ? '-' : stem[percent - 1]));
  } else {
    stem.insert(percent, fmt::format("-{}-", part));
  }
  return file.replace_filename(stem + file.extension().string());
}

fs::path resolved(const fs::path& file) {
  std::error_code error;
  fs::path place = weakly_canonical(absolute(file), error);
  return error ? file : place;
}

}  // namespace

std::vector<fs::path> export_files(const Project& project, const ExportOptions& options) {
  std::vector<fs::path> files;
  switch (options.product) {
    case ExportProduct::picture: return {options.path};
    case ExportProduct::cube_faces:
      for (const std::string_view face : kFaceNames) files.push_back(with_part(options.path, face));
      break;
    case ExportProduct::st_maps:
      for (std::size_t i = 0; i < project.cameras.size(); ++i) {
        if (project.cameras[i].enabled) files.push_back(with_part(options.path, fmt::format("camera{}", i)));
      }
      break;
  }
  return files;
}

bool may_collide(const fs::path& a, const fs::path& b) {
  const auto takes_in = [](const fs::path& pattern, const fs::path& other) {
    // Patterns that pad differently meet once the number is long enough.
    return is_sequence(pattern) && (would_join(pattern, numbered_path(other, 0)) ||
                                    would_join(pattern, numbered_path(other, 1'000'000)));
  };
  return resolved(a) == resolved(b) || takes_in(a, b) || takes_in(b, a);
}

}  // namespace seamline
