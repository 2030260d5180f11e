#pragma once

#include <QDialog>
#include <utility>
#include <vector>

#include "ui/export/exporter.h"

class QComboBox;
class QLabel;
class QLineEdit;

namespace seamline {

/// Asks for one preset and one folder for several projects.
class TakesDialog : public QDialog {
  Q_OBJECT

 public:
  /// There is at least one take. The queue outlives the dialog.
  TakesDialog(std::vector<TakeToExport> takes, const ExportQueue& queue, QWidget* parent);

  /// Once it is accepted.
  [[nodiscard]] const std::vector<std::pair<Project, ExportOptions>>& exports() const { return exports_; }

  /// Stays open if a file cannot be written, or the user will not replace one.
  void accept() override;

 private:
  void plan();

  std::vector<TakeToExport> takes_;
  const ExportQueue& queue_;
  std::vector<std::pair<Project, ExportOptions>> exports_;
  QComboBox* preset_;
  QLineEdit* folder_;
  QLabel* about_;
  QLabel* message_;
};

}  // namespace seamline
