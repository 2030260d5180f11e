#pragma once

#include <QDialog>

#include "app/document/document.h"
#include "compute/jobs/export.h"
#include "compute/jobs/timeline.h"

class QComboBox;
class QLabel;
class QLineEdit;

namespace seamline {

class Panel;
class Section;

struct ExportContext {
  QString suggested_file;  ///< Its suffix chooses the type.
  Timeline timeline;
  std::int64_t playhead = 0;
  std::optional<FrameRange> marked;
  ExportSettings frame_settings;  ///< For all types but video, which starts from the project's.
  std::filesystem::path project_file;
  std::function<bool(const std::filesystem::path&)> is_being_written;
};

/// Asks where and how to write. It works on a copy of the project, so cancelling changes nothing.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  ExportDialog(const Project& project, ExportContext context, QWidget* parent = nullptr);
  ~ExportDialog() override;

  /// With the chosen sound and export settings.
  [[nodiscard]] const Project& project() const { return draft_.project(); }
  [[nodiscard]] const ExportOptions& options() const { return options_; }

  /// Stays open if the file cannot be written there, or the user will not replace one.
  void accept() override;

 private:
  void add_file(Section* section);
  void add_encoding(Section* section);
  void add_frames(Section* section);
  void follow_file_name();
  [[nodiscard]] std::filesystem::path path() const;
  [[nodiscard]] FrameRange frames() const;
  [[nodiscard]] QString summary() const;
  /// The first file that the export would replace; empty if there is none.
  [[nodiscard]] QString first_existing() const;
  /// Why the export cannot go where it is told; empty if it can.
  [[nodiscard]] QString objection(const QString& taken) const;

  Document draft_;
  ExportContext context_;
  ExportOptions options_;
  int type_ = 0;
  ExportSettings set_aside_ =
      context_.frame_settings;  ///< The video's while the type is another, and the reverse.
  Panel* panel_;
  QLineEdit* file_;
  QComboBox* frames_;
  QLabel* message_;
};

}  // namespace seamline
