#include "compute/jobs/export/recipe.h"

#include <fstream>
#include <sstream>

#include "compute/core/error.h"
#include "compute/jobs/export/input_guard.h"
#include "compute/project/json.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

std::string sample_of(const fs::path& path) {
  constexpr std::size_t kSampleBytes = 4096;
  std::error_code error;
  const std::uintmax_t length = file_size(path, error);
  if (error) return {};
  std::string bytes(kSampleBytes, '\0');
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(length > 2 * kSampleBytes ? length / 2 : 0));
  file.read(bytes.data(), kSampleBytes);
  return fmt::format("{} {}", length, bytes);
}

/// An overlay or a LUT may be edited anywhere and keep its length.
std::string whole_of(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

/// Without what no render reads.
Project rendered_part(Project project) {
  project.control_points.clear();
  project.depth = {};
  project.live = {};
  project.marks = {};
  project.colour_reference.reset();
  if (project.sound.choice != SoundChoice::file) project.sound.file.clear();
  for (Source& source : project.sources) source.format.software_decode = false;
  return project;
}

}  // namespace

// FNV-1a.
std::string digest_of(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

std::string recipe_of(Project project) {
  project = rendered_part(std::move(project));
  const auto stand_in = [](fs::path& path, const std::string& content) {
    if (!path.empty()) path = "/" + digest_of(content);
  };
  for (Source& source : project.sources) {
    const std::vector<fs::path> files = files_named_by(source);
    for (std::size_t i = 0; i < source.files.size(); ++i) stand_in(source.files[i], sample_of(files.at(i)));
  }
  stand_in(project.sound.file, sample_of(project.sound.file));
  stand_in(project.look.file, whole_of(project.look.file));
  for (Overlay& overlay : project.overlays) {
    stand_in(overlay.file, whole_of(overlay.file));
    stand_in(overlay.mask, whole_of(overlay.mask));
  }
  return digest_of(write_json(std::move(project), ProjectFolder("/recipe")));
}

std::string files_stamp(const std::vector<fs::path>& files) {
  std::string stamps;
  for (const fs::path& file : files) {
    std::error_code missing;
    stamps += fmt::format("{} {}\n", file_size(file, missing),
                          last_write_time(file, missing).time_since_epoch().count());
  }
  return digest_of(stamps);
}

std::string inputs_stamp(const Project& project) {
  return files_stamp(files_named_by(rendered_part(project)));
}

}  // namespace seamline
