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

  /// Stays open if the folder is missing, or the user will not replace a file.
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

  Document draft_;
  ExportContext context_;
  ExportOptions options_;
  int type_ = 0;
  Panel* panel_;
  QLineEdit* file_;
  QComboBox* frames_;
  QLabel* message_;
};

}  // namespace seamline
