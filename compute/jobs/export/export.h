// Writes a project, or one converted source, to a file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/atomic_file.h"
#include "compute/core/progress.h"
#include "compute/media/read/source_reader.h"
#include "compute/media/write/writer.h"

namespace seamline {

/// Frames of the timeline, from `first` up to but not including `end`.
struct FrameRange {
  std::int64_t first = 0;
  std::optional<std::int64_t> end;  ///< The timeline's when absent or past it. Stills last as long as asked.
};

enum class ExportProduct {
  picture,
  cube_faces,  ///< Six files, each named after its face. The output is a cubemap with the size of one face.
  st_maps,     ///< An EXR file for each camera, which tells a compositor where to sample it and how much.
};

struct ExportOptions {
  std::filesystem::path path;  ///< Its extension chooses the kind; "-" is standard output.
  Overwrite overwrite = Overwrite::refuse;
  FrameRange frames;                   ///< A still takes the first.
  std::filesystem::path project_file;  ///< If there is one. Like the footage, it is never overwritten.
  bool marked = false;                 ///< The project's in and out points take the place of `frames`.
  ExportProduct product = ExportProduct::picture;
  EncoderChoice encoder = EncoderChoice::automatic;
};

struct ExportResult {
  std::int64_t frames = 0;
  Rational rate;
  ImageFormat format;
  std::string encoder;
  bool has_sound = false;
  std::vector<DecoderInfo> decoders;         ///< For each source; empty for one that no camera uses.
  std::vector<std::filesystem::path> files;  ///< Of a project, as export_files() names them.
  std::int64_t first_frame = 0;
};

/// Stitches the project with its own output, sound and export settings. It blocks, counts frames through
/// `progress`, and throws Error or Cancelled, leaving nothing behind. What can be checked is checked before
/// the first frame. Any thread.
ExportResult export_project(const std::shared_ptr<Device>& device, const Project& project,
                            const ExportOptions& options, const Progress& progress = {});

/// Throws what export_project() would throw before its first frame, and writes nothing. Returns what that
/// would, as far as it is known by then.
ExportResult check_export(const std::shared_ptr<Device>& device, const Project& project,
                          const ExportOptions& options, const Progress& progress = {});

/// As export_project(), for one source's pictures as they are, in another pixel format or codec.
ExportResult convert_source(const std::shared_ptr<Device>& device, const Source& source,
                            const ExportSettings& settings, const ExportOptions& options,
                            const Progress& progress = {});

}  // namespace seamline
