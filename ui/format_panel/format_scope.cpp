#include "ui/format_panel/format_scope.h"

#include "compute/jobs/rig.h"

namespace seamline {

const Source& FormatScope::source(const Project& project) const {
  return project.sources.at(selected(project));
}

const SourcePreview& FormatScope::seen(const Project& project) const {
  return seen(selected(project));
}

const SourcePreview& FormatScope::seen(int source) const {
  static const SourcePreview opening{.state = {.opening = true}};
  return source < std::ssize(preview_.sources()) ? preview_.sources()[source] : opening;
}

std::optional<PixelFormat> FormatScope::pixels(const Project& project) const {
  const std::optional<SourceInfo>& info = seen(project).state.info;
  if (format(project).pixels || !info || is_bare(project)) return format(project).pixels;
  return info->detected.pixels;
}

bool FormatScope::is_bare(const Project& project) const {
  return is_bare(project, selected(project));
}

bool FormatScope::is_bare(const Project& project, int source) const {
  const Source& given = project.sources.at(source);
  // Without a format is_raw() goes by the name, and does not touch the disk.
  if (is_raw({given.files})) return true;
  const std::optional<SourceInfo>& info = seen(source).state.info;
  return given.format.size && (!info || info->kind == SourceKind::raw);
}

void FormatScope::change(Project& project, const Change& edit) const {
  for (int i = 0; i < std::ssize(project.sources); ++i) {
    if (all_ || i == selected(project)) edit(project.sources[i].format);
  }
}

void FormatScope::change_alike(Project& project, const Change& edit) const {
  const bool bare = is_bare(project);
  const std::optional<SourceInfo>& ours = seen(project).state.info;
  for (int i = 0; i < std::ssize(project.sources); ++i) {
    const std::optional<SourceInfo>& theirs = seen(i).state.info;
    const bool same_pixels = ours && theirs && ours->detected.pixels == theirs->detected.pixels;
    const bool alike = is_bare(project, i) == bare && (bare || same_pixels);
    if (i != selected(project) && !(all_ && alike)) continue;
    FormatOverride& format = project.sources[i].format;
    const std::optional<Size> before = format.size;
    edit(format);
    if (!format.size || format.size == before) continue;
    check_size(*format.size, "a raw frame");
    fit_cameras(project, i, *format.size);
  }
}

void FormatScope::copy_to_all(Project& project) const {
  FormatScope everyone = *this;
  everyone.set_all(true);
  const FormatOverride model = format(project);
  everyone.change(project, [&](FormatOverride& other) {
    other.rate = model.rate;
    other.matrix = model.matrix;
    other.range = model.range;
    other.transfer = model.transfer;
    other.primaries = model.primaries;
    other.siting = model.siting;
    other.software_decode = model.software_decode;
  });
  everyone.change_alike(project, [&](FormatOverride& other) { other = model; });
}

}  // namespace seamline
