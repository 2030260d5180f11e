#include "app/cli/arguments.h"

#include <algorithm>

#include "compute/core/geometry.h"
#include "compute/jobs/export/framing.h"

namespace seamline::cli {
namespace {

void validate_call(const Project& project) {
  try {
    validate(project);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

}  // namespace

FormatOverride Arguments::input_format(FormatOverride format) const {
  for (const auto& edit : input_edits) edit(format);
  validate_call({.sources = {{.files = {"-"}, .format = format}}, .output = {.size = {2, 1}}});
  return format;
}

Source Arguments::source() const {
  return {.files = {std::filesystem::absolute(files.front())}, .format = input_format()};
}

void Arguments::apply_to(Project& project) const {
  for (Source& source : project.sources) source.format = input_format(source.format);
  if (preset) project = with_preset(std::move(project), *preset);
  if (reframe) project = reframed(std::move(project));
  for (const auto& edit : project_edits) edit(project);
  // A command may apply its call twice.
  std::erase_if(project.overlays, [&](const Overlay& own) { return std::ranges::count(overlays, own) > 0; });
  project.overlays.insert(project.overlays.end(), overlays.begin(), overlays.end());
  if (sound_offset_seconds) {
    if (project.sound.choice != SoundChoice::file) {
      throw UsageError("--sound-offset is for a separate sound file; name one with --sound");
    }
    project.sound.offset_seconds = *sound_offset_seconds;
  }
  Output& view = project.output;
  const bool reshaped = projection && *projection != view.projection;
  if (reshaped) {
    view.projection = *projection;
    view.fov_degrees = default_fov_degrees(*projection);
    view.rise = 0;
  }
  if (fov_degrees) view.fov_degrees = *fov_degrees;
  if (size) view.size = *size;
  validate_call(project);
  // The project's size has the shape of another projection.
  if (reshaped && !size) view.size = detail_size(project, view);
}

}  // namespace seamline::cli
