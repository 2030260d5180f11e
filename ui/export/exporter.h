#pragma once

#include <QObject>
#include <QPointer>

#include "app/document/export_queue.h"
#include "ui/export/preset_choices.h"
#include "ui/widgets/notice_bar.h"

class QDialog;
class QImage;

namespace seamline {

class Document;
class ExportDialog;
class Preview;

struct TakeToExport {
  Project project;
  std::filesystem::path project_file;  ///< Empty if it has none.
  QString stem;                        ///< A folder and a name, without a suffix.
};

/// Asks how to export, and queues each export with its own snapshot, so that editing can go on.
class Exporter : public QObject {
  Q_OBJECT

 public:
  Exporter(Document& document, JobRunner& jobs, QWidget* window);
  ~Exporter() override;

  /// `stem` is the path, without a suffix, to suggest for a project's first export. The dialog starts on
  /// `preset` if there is one, and else as it was left.
  void ask(Preview& preview, const QString& stem, PresetChoice preset = {});
  /// Asks for a preset and a folder, and queues each take. They need not be open.
  void ask_for_takes(const Preview& preview, std::vector<TakeToExport> takes);
  /// Asks where to keep a picture of the view.
  void save_snapshot(const QImage& picture, const QString& stem);

  [[nodiscard]] ExportQueue& queue() { return queue_; }
  void show_queue();
  /// Whether any export is under way or waiting.
  [[nodiscard]] bool running() const { return queue_.pending_count() > 0; }

 signals:
  void finished(const seamline::Notice& notice);

 private:
  void start(const ExportDialog& dialog, const Preview& preview);
  void enqueue(const Preview& preview, const std::vector<std::pair<Project, ExportOptions>>& exports,
               const std::optional<FarmOptions>& farm = {});
  void report(const ExportItem& item);

  Document& document_;
  JobRunner& jobs_;
  QWidget* window_;
  ExportQueue queue_;
  QPointer<QDialog> queue_window_;
  QString last_file_;
  PresetChoice last_preset_;
  ExportSettings frame_settings_;
};

}  // namespace seamline
