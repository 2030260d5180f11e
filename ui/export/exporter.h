#pragma once

#include <QObject>
#include <QStringList>

#include "compute/core/project.h"
#include "ui/widgets/notice_bar.h"

namespace seamline {

class Document;
class ExportDialog;
class JobRunner;
class Preview;

/// Asks how to export, and runs each export as a job on its own snapshot, so that editing can go on.
class Exporter : public QObject {
  Q_OBJECT

 public:
  Exporter(Document& document, JobRunner& jobs, QWidget* window);

  /// `stem` is the path, without a suffix, to suggest for a project's first export.
  void ask(Preview& preview, const QString& stem);
  [[nodiscard]] bool running() const { return !writing_.isEmpty(); }

 signals:
  void finished(const seamline::Notice& notice);

 private:
  void start(const ExportDialog& dialog, const Preview& preview);

  Document& document_;
  JobRunner& jobs_;
  QWidget* window_;
  QString last_file_;
  ExportSettings frame_settings_;
  QStringList writing_;
};

}  // namespace seamline
