#pragma once

#include <QObject>
#include <QStringList>

#include "app/document/loader.h"

class QWidget;

namespace seamline {

/// Opening and saving as the user meets them: file dialogs, the question about unsaved work, and the list of
/// recent projects.
class FileCommands : public QObject {
  Q_OBJECT

 public:
  FileCommands(Document& document, JobRunner& jobs, QWidget* window);

  [[nodiscard]] Loader& loader() { return loader_; }

  /// Files that were dropped or named. A project takes the place of the open one. Footage, or a folder of it,
  /// joins the open project, unless there is none or only the demo; it waits for one that is opening. A
  /// calibration is a template for the footage that comes with it, or else for the open project.
  void take(const QStringList& paths);
  void choose_project();
  void choose_footage();
  void choose_pair();
  void choose_sequence();
  void choose_relink(int source);
  void open_demo();
  /// False if the user cancelled or the file could not be written.
  bool save();
  bool save_as();
  /// Offers to save unsaved work. False if the user would rather stay.
  [[nodiscard]] bool may_leave();

  /// Newest first.
  [[nodiscard]] static QStringList recent();
  void clear_recent();
  /// Where a file that is made from the project belongs, without a suffix.
  [[nodiscard]] QString suggested_stem() const;
  /// Where file dialogs start.
  [[nodiscard]] QString folder() const;

 signals:
  void failed(const QString& reason);
  void recent_changed();

 private:
  [[nodiscard]] bool demo_is_open() const;
  bool write(const std::filesystem::path& file);
  void remember(const std::filesystem::path& file);

  Document& document_;
  Loader loader_;
  QWidget* window_;
};

}  // namespace seamline
