#pragma once

#include "app/preview/preview.h"
#include "ui/widgets/panel.h"

namespace seamline {

/// The input that the Format panel shows, and the inputs that its edits reach.
class FormatScope {
 public:
  using Change = std::function<void(FormatOverride&)>;

  FormatScope(const Panel& panel, const Preview& preview) : panel_(panel), preview_(preview) {}

  void set_all(bool all) { all_ = all; }

  [[nodiscard]] const Source& source(const Project& project) const;
  [[nodiscard]] const FormatOverride& format(const Project& project) const { return source(project).format; }
  /// What the preview last made of it.
  [[nodiscard]] const SourcePreview& seen(const Project& project) const;
  /// As overridden or else as detected; absent until either is known.
  [[nodiscard]] std::optional<PixelFormat> pixels(const Project& project) const;
  [[nodiscard]] bool is_bare(const Project& project) const;
  [[nodiscard]] bool is_bare(const Project& project, int source) const;

  /// Whether the user must say what its frames are: a raw file or a pipe.
  [[nodiscard]] bool has_layout(const Project& project) const;

  /// The selected source, or all of them.
  [[nodiscard]] std::vector<int> reached(const Project& project) const;
  /// For what any input can be told, such as its matrix.
  void change(Project& project, const Change& edit) const;
  /// For what depends on how the bytes are laid out. It reaches other raw files from a raw file, and other
  /// files with the same stored pixels from any other. Cameras follow a new size.
  void change_alike(Project& project, const Change& edit) const;

  void copy_to_all(Project& project) const;

 private:
  [[nodiscard]] int selected(const Project& project) const { return panel_.camera(project).source; }
  [[nodiscard]] const SourcePreview& seen(int source) const;

  const Panel& panel_;
  const Preview& preview_;
  bool all_ = false;
};

}  // namespace seamline
