#include "compute/jobs/seams/mask_files.h"

#include "compute/jobs/export/input_guard.h"
#include "compute/masks/optimiser.h"
#include "compute/project/file_bytes.h"
#include "compute/project/png.h"

namespace seamline {
namespace {

std::filesystem::path file_of(const std::filesystem::path& folder, int camera) {
  return folder / fmt::format("camera-{}.png", camera);
}

/// By the rule that the project holds its masks to.
bool fits(const Project& project, int camera, const Raster& mask) {
  Project trial{.sources = project.sources, .cameras = {project.cameras[camera]}, .output = project.output};
  trial.seams.keys = {{.masks = {mask}}};
  try {
    validate(trial);
  } catch (const Error&) {
    return false;
  }
  return true;
}

}  // namespace

MaskFiles::MaskFiles(const Project& project, const std::filesystem::path& folder, Overwrite overwrite) {
  std::error_code failure;
  create_directories(folder, failure);
  if (failure) throw_write_error(folder, failure.value());
  const InputGuard guard(project);
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    if (!project.cameras[i].enabled) continue;
    guard.check(file_of(folder, i));
    files_.push_back(
        {i, mask_size(project.cameras[i], project.seams.settings), {file_of(folder, i), overwrite}});
  }
}

std::vector<std::filesystem::path> MaskFiles::write(std::span<const Raster> masks) {
  for (auto& [camera, size, file] : files_) {
    const std::vector<std::uint8_t> black(masks[camera] ? 0
                                                        : static_cast<std::size_t>(size.width) * size.height);
    file.write(png_of(masks[camera] ? masks[camera] : Raster(size, black)));
    file.close();
  }
  std::vector<std::filesystem::path> written;
  for (File& each : files_) {
    each.file.commit();
    written.push_back(each.file.target());
  }
  return written;
}

std::vector<Raster> read_masks(const Project& project, const std::filesystem::path& folder) {
  std::vector<Raster> masks(project.cameras.size());
  for (int i = 0; i < std::ssize(masks); ++i) {
    const Camera& camera = project.cameras[i];
    const std::filesystem::path file = file_of(folder, i);
    if (std::error_code unknown; !camera.enabled && !exists(file, unknown)) continue;
    try {
      masks[i] = raster_from_png(file_bytes(file));
    } catch (const Error& error) {
      throw Error("{}: {}", file.string(), error.what());
    }
    if (fits(project, i, masks[i])) continue;
    const Size size = masks[i].size();
    const Size usual = mask_size(camera, project.seams.settings);
    throw Error(
        "{}: the mask is {}x{}, but camera {}'s picture is {}x{}; give it that shape, at any size such as "
        "{}x{}",
        file.string(), size.width, size.height, i, camera.size.width, camera.size.height, usual.width,
        usual.height);
  }
  return masks;
}

}  // namespace seamline
