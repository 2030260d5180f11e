#pragma once

#include <QDialog>

#include "app/document/document.h"
#include "compute/jobs/footage/timeline.h"
#include "ui/export/farm_section.h"
#include "ui/export/preset_choices.h"

class QComboBox;
class QLabel;
class QLineEdit;

namespace seamline {

class ExportQueue;
class Panel;
class Section;

struct ExportContext {
  QString stem;  ///< A path without a suffix, from which names are suggested.
  PresetChoice preset;
  QString file;  ///< Its suffix chooses the type. Empty for a suggestion.
  Timeline timeline;
  std::int64_t playhead = 0;
  std::optional<FrameRange> marked;
  ExportSettings frame_settings;  ///< For all types but video, which starts from the project's.
  std::filesystem::path project_file;
  const ExportQueue* queue = nullptr;
};

/// Asks where and how to write. It works on a copy of the project, so cancelling changes nothing.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  ExportDialog(const Project& project, ExportContext context, QWidget* parent = nullptr);
  ~ExportDialog() override;

  /// With the chosen preset, sound and export settings.
  [[nodiscard]] const Project& project() const { return draft_.project(); }
  [[nodiscard]] const ExportOptions& options() const { return options_; }
  [[nodiscard]] const std::optional<FarmOptions>& farm() const { return farm_; }
  [[nodiscard]] PresetChoice preset() const;

  /// Stays open if the file cannot be written there, or the user will not replace one.
  void accept() override;

 private:
  void add_preset(Section* section);
  /// Starts afresh from the preset, with this file or else the one that the preset suggests.
  void follow_preset(const QString& file);
  void add_file(Section* section);
  void add_encoding(Section* section);
  void add_rate_control(Section* section);
  void add_frames(Section* section);
  void follow_file_name();
  [[nodiscard]] std::filesystem::path path() const;
  [[nodiscard]] FrameRange frames() const;
  [[nodiscard]] QString summary() const;

  Project original_;
  Document draft_;
  ExportContext context_;
  ExportOptions options_;
  std::optional<FarmSection> farm_section_;
  std::optional<FarmOptions> farm_;
  int type_ = 0;
  ExportSettings set_aside_;  ///< The video's while the type is another, and the reverse.
  Panel* panel_;
  QComboBox* preset_;
  QLineEdit* file_;
  QComboBox* frames_;
  QLabel* message_;
};

}  // namespace seamline
