#include "compute/jobs/export/hugin_export.h"

#include <algorithm>

#include "compute/core/text.h"
#include "compute/jobs/export/export.h"
#include "compute/jobs/export/input_guard.h"
#include "compute/jobs/footage/take.h"
#include "compute/jobs/setup/footage_search.h"
#include "compute/jobs/setup/presets.h"
#include "compute/jobs/setup/rig.h"
#include "compute/project/hugin_writer.h"

namespace seamline {
namespace {

namespace fs = std::filesystem;

/// Hugin does not scale a calibration to pictures of another size, as we do.
void fit_to_footage(Project& project, int source, Size size) {
  const auto differs = [&](const Camera& camera) {
    return camera.source == source && camera.size != size && same_shape(camera.size, size);
  };
  for (ControlPoint& point : project.control_points) {
    for (Sighting* sighting : {&point.first, &point.second}) {
      const Camera& camera = project.cameras[sighting->camera];
      if (!differs(camera)) continue;
      const Point half{0.5, 0.5};
      sighting->pixel = (sighting->pixel + half) * (1.0 * size.width / camera.size.width) - half;
    }
  }
  for (Camera& camera : project.cameras) {
    if (differs(camera)) resize_camera(camera, size);
  }
}

}  // namespace

HuginExportResult export_to_hugin(const Project& project, const HuginExport& request,
                                  const Progress& progress) {
  if (!has_extension(request.path, ".pto"))
    throw Error("{}: a Hugin project's name must end in .pto", request.path.string());
  InputGuard guard(project);
  guard.protect(request.project_file);
  guard.check(request.path);
  AtomicFile file(request.path, request.overwrite);

  // Zero, the default, stands for the take's start.
  if (request.stills && request.time != 0) {
    std::vector<std::optional<SourceInfo>> infos(project.sources.size());
    std::ranges::transform(project.sources, infos.begin(), info_of);
    check_in_take(timeline_of(project, infos), request.time);
  }
  Rational time = request.time;
  for (const Source& source : project.sources) time = std::max(time, Rational(0) - source.offset_seconds);
  Project handed = project;
  HuginExportResult result;
  std::vector<std::pair<Source, AtomicFile>> stills;
  bool names_video = false;
  for (int i = 0; i < std::ssize(project.sources); ++i) {
    Source source = project.sources[i];
    const std::optional<SourceInfo> info = request.stills ? probe(source) : info_of(source);
    if (!info) continue;
    fit_to_footage(handed, i, info->format.size);
    if (info->kind == SourceKind::still) continue;
    names_video = !request.stills;
    if (names_video) continue;
    const fs::path still = fs::absolute(request.path)
                               .replace_filename(fmt::format("{}-{}.png", request.path.stem().string(), i));
    guard.check(still);
    source.offset_seconds = source.offset_seconds + time;
    stills.emplace_back(source, AtomicFile(still, request.overwrite));
    handed.sources[i] = {.files = {still}};
    result.stills.push_back(still);
  }

  HuginScript script;
  try {
    script = write_hugin(handed, time, ProjectFolder(request.path));
  } catch (const Error& error) {
    throw Error("cannot write {}: {}", request.path.string(), error.what());
  }
  file.write(script.text);
  for (int done = 0; auto& [source, still] : stills) {
    progress.step(done++, std::ssize(stills));
    convert_source(Device::open(DeviceChoice::cpu), source, {}, {still.temporary(), Overwrite::allow, {0, 1}},
                   {progress.stop});
  }
  for (auto& [source, still] : stills) still.commit();
  file.commit();

  result.lens_errors_pixels = std::move(script.lens_errors_pixels);
  result.notes = std::move(script.notes);
  if (names_video)
    result.notes.emplace_back("It names footage that Hugin cannot open; --stills writes pictures for it.");
  return result;
}

}  // namespace seamline
