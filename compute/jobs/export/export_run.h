// What every job that turns footage into a file has in common.
#pragma once

#include <functional>
#include <span>

#include "compute/jobs/export/export.h"
#include "compute/jobs/footage/footage.h"
#include "compute/media/write/writer.h"

namespace seamline {

/// One run from sources to a writer. The sources' threads decode and upload, the caller's draws, one more
/// downloads and the last encodes.
class ExportRun {
 public:
  /// Makes the output's picture, in device memory and the writer's format, from the sources'. It is complete
  /// on return.
  using Draw = std::function<void(Rational time, std::span<const Image> frames, const Image& target)>;

  /// Opens the sources, chooses the frames, and refuses an output that is an input. The arguments outlive the
  /// run. `kind` is for a type of file that Writer::open() lacks.
  ExportRun(const std::shared_ptr<Device>& device, const Project& project, const ExportOptions& options,
            const Progress& progress, std::optional<OutputKind> kind = {});

  [[nodiscard]] Footage& footage() { return footage_; }
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }
  [[nodiscard]] std::int64_t first_frame() const { return first_; }
  [[nodiscard]] std::int64_t end_frame() const { return end_; }
  /// The deepest of the sources'.
  [[nodiscard]] ImageFormat footage_format() const;

  /// Footage is scaled to its camera's size. That restores a squeezed copy, but never one turned on its side.
  void check_shapes() const;
  /// For a further file of the same kind as the options' path. Throws Error if it is an input.
  void guard_inputs(const std::filesystem::path& output) const;

  /// For Writer::open(): the options' path, the range, and the project's settings and sound. No 360° tags.
  [[nodiscard]] WriterOptions writer_options(Size size, bool with_sound = true);

  /// Shows the frames before the range that have a say in it.
  void pre_roll(const std::function<void(Rational, std::span<const Image>)>& see);
  /// Draws and writes the range, and finishes the writer.
  ExportResult run(Writer& writer, const Draw& draw);
  [[nodiscard]] ExportResult result(const Writer& writer) const;

 private:
  [[nodiscard]] std::string subject() const;
  void choose_frames();
  [[nodiscard]] std::optional<SoundTrack> sound_track() const;
  void note_software_decoders() const;
  void write_frames(Writer& writer, const Draw& draw);

  const std::shared_ptr<Device>& device_;
  const Project& project_;
  const ExportOptions& options_;
  const Progress& progress_;
  const OutputKind kind_;
  Footage footage_;
  Timeline timeline_;
  std::int64_t first_ = 0;
  std::int64_t end_ = 0;
  bool is_part_ = false;  ///< A range was asked for.
  bool has_sound_ = false;
};

}  // namespace seamline
