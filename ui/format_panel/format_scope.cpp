#include "ui/format_panel/format_scope.h"

#include "compute/core/error.h"
#include "compute/jobs/setup/rig.h"

namespace seamline {
namespace {

/// Empty for a file, whether or not it is played as if live.
std::optional<LiveKind> kind_of(const Source& source) {
  return source.has_address() ? std::optional(source.live->kind) : std::nullopt;
}

}  // namespace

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
  if (given.has_address()) return false;
  // Without a format is_raw() goes by the name, and does not touch the disk.
  if (is_raw({given.files})) return true;
  const std::optional<SourceInfo>& info = seen(source).state.info;
  return given.format.size && (!info || info->kind == SourceKind::raw);
}

bool FormatScope::has_layout(const Project& project) const {
  return is_bare(project) || kind_of(source(project)) == LiveKind::pipe;
}

std::vector<int> FormatScope::reached(const Project& project) const {
  std::vector<int> sources;
  for (int i = 0; i < std::ssize(project.sources); ++i) {
    if (all_ || i == selected(project)) sources.push_back(i);
  }
  return sources;
}

void FormatScope::change(Project& project, const Change& edit) const {
  for (const int source : reached(project)) edit(project.sources[source].format);
}

void FormatScope::change_alike(Project& project, const Change& edit) const {
  const bool bare = is_bare(project);
  const std::optional<SourceInfo>& ours = seen(project).state.info;
  for (int i = 0; i < std::ssize(project.sources); ++i) {
    const std::optional<SourceInfo>& theirs = seen(i).state.info;
    const bool same_pixels = ours && theirs && ours->detected.pixels == theirs->detected.pixels;
    const bool alike = kind_of(project.sources[i]) == kind_of(source(project)) &&
                       is_bare(project, i) == bare && (bare || same_pixels);
    if (i != selected(project) && !(all_ && alike)) continue;
    FormatOverride& format = project.sources[i].format;
    const std::optional<Size> before = format.size;
    edit(format);
    if (kind_of(project.sources[i]) == LiveKind::pipe && !(format.pixels && format.size))
      throw Error("a pipe cannot say what its frames are, so it needs a pixel format and a size");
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
