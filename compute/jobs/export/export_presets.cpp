#include "compute/jobs/export/export_presets.h"

#include <algorithm>
#include <cmath>

#include "compute/core/geometry.h"
#include "compute/jobs/export/framing.h"
#include "compute/media/write/writer.h"

namespace seamline {
namespace {

/// The nearest positive multiple of `step`.
int rounded(double pixels, int step) {
  return step * std::max(static_cast<int>(std::lround(pixels / step)), 1);
}

bool is_equirect(const Output& output) {
  return output.projection == Projection::equirect;
}

/// The whole sphere, at the output's own fineness if that is equirectangular, and else at the footage's.
Output whole_sphere(const Project& project, int widest) {
  const Output& own = project.output;
  Output sphere{.sampling = own.sampling, .rate = own.rate};
  if (is_equirect(own) || is_cube(own.projection)) sphere.view = own.view;
  const double width =
      is_equirect(own) ? own.size.width * 360 / own.fov_degrees.at(0) : detail_size(project, sphere).width;
  sphere.size.width = rounded(std::min<double>(width, widest), 4);
  sphere.size.height = sphere.size.width / 2;
  return sphere;
}

void suit_headset(Project& project) {
  constexpr Size kLargest{5760, 2880};
  constexpr double kKilobitsAtLargest = 60'000;
  if (!is_equirect(project.output)) project.output = whole_sphere(project, kLargest.width);
  Size& size = project.output.size;
  const double scale =
      std::min({1.0, 1.0 * kLargest.width / size.width, 1.0 * kLargest.height / size.height});
  size = {rounded(size.width * scale, 2), rounded(size.height * scale, 2)};
  // A smaller picture needs more bits for each pixel.
  const double share = std::pow(1.0 * size.width * size.height / kLargest.width / kLargest.height, 0.75);
  project.export_settings = {.codec = Codec::hevc,
                             .range = ColourRange::limited,
                             .kilobits_per_second = rounded(kKilobitsAtLargest * share, 1000)};
}

void suit_cube_faces(Project& project) {
  constexpr int kSmallestFace = 12;
  constexpr int kLargestFace = 8192;
  const Output own = project.output;
  project.output = whole_sphere(project, 4 * kLargestFace);
  const double side = is_cube(own.projection) ? own.size.width / 3.0 : project.output.size.width / 4.0;
  const int face = std::clamp(rounded(side, 2), kSmallestFace, kLargestFace);
  project.output.projection = Projection::cubemap;
  project.output.size = {face, face};
}

}  // namespace

Project with_preset(Project project, ExportPreset preset) {
  project.export_settings = {};
  switch (preset) {
    case ExportPreset::youtube:
      project.output = whole_sphere(project, 7680);
      project.export_settings = {.range = ColourRange::limited, .quality = 80};
      break;
    case ExportPreset::headset: suit_headset(project); break;
    case ExportPreset::prores: project.export_settings.codec = Codec::prores; break;
    case ExportPreset::still: project.export_settings.quality = 95; break;
    case ExportPreset::cube_faces: suit_cube_faces(project); break;
    case ExportPreset::flat: return reframed(std::move(project));
    case ExportPreset::st_maps: break;
  }
  return project;
}

ExportProduct product_of(ExportPreset preset) {
  if (preset == ExportPreset::cube_faces) return ExportProduct::cube_faces;
  return preset == ExportPreset::st_maps ? ExportProduct::st_maps : ExportProduct::picture;
}

std::string_view file_ending(ExportPreset preset) {
  constexpr std::array kEndings{"-youtube.mp4", "-headset.mp4", "-master.mov", "-still.jpg",
                                "-cube.png",    "-flat.mp4",    "-stmap.exr"};
  return kEndings.at(static_cast<std::size_t>(preset));
}

void check_preset_file(ExportPreset preset, const std::filesystem::path& file) {
  const OutputKind kind = output_kind(file);
  const auto require = [&](bool suits, std::string_view types) {
    if (!suits) throw Error("{}: the {} preset writes {} files", file.string(), name_of(preset), types);
  };
  switch (preset) {
    case ExportPreset::youtube:
    case ExportPreset::headset: return require(kind == OutputKind::video, ".mp4, .mov or .mkv");
    case ExportPreset::prores:
      return require(std::ranges::count(codecs_for(file), Codec::prores) > 0, ".mov or .mkv");
    case ExportPreset::still:
      return require(kind == OutputKind::still || kind == OutputKind::sequence, ".jpg, .png, .tif or .exr");
    case ExportPreset::cube_faces: return require(file != "-", "six");
    case ExportPreset::st_maps: return require(is_exr(file), ".exr");
    case ExportPreset::flat: return;
  }
}

}  // namespace seamline
