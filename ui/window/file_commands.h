#pragma once

#include <QObject>
#include <QStringList>

#include "app/document/loader.h"

class QWidget;

namespace seamline {

struct Shoot;

/// Opening and saving as the user meets them: file dialogs, the question about unsaved work, and the list of
/// recent projects.
class FileCommands : public QObject {
  Q_OBJECT

 public:
  FileCommands(Document& document, JobRunner& jobs, QWidget* window);

  [[nodiscard]] Loader& loader() { return loader_; }

  /// Files that were dropped or named. A project takes the place of the open one. Footage, or a folder of it,
  /// joins the open project, unless there is none or only the demo; it waits for one that is opening. A
  /// calibration is a template for the footage that comes with it, or else for the open project. Folders that
  /// hold several takes give takes_found().
  void take(const QStringList& paths);
  void choose_project();
  void choose_footage();
  void choose_pair();
  void choose_sequence();
  void choose_cards();
  void choose_relink(int source);
  /// Asks for any one of the missing files, footage or not. Those that moved with it follow.
  void choose_missing();
  void open_demo(bool as_live = false);
  /// False if the user cancelled or the file could not be written.
  bool save();
  bool save_as();
  /// Asks about a show that is on air, and offers to save unsaved work. False if the user would rather stay.
  [[nodiscard]] bool may_leave();

  /// Newest first.
  [[nodiscard]] static QStringList recent();
  void clear_recent();
  /// Where a file that is made from the project belongs, without a suffix.
  [[nodiscard]] QString suggested_stem() const;
  [[nodiscard]] bool demo_is_open() const;
  /// Where file dialogs start.
  [[nodiscard]] QString folder() const;

 signals:
  void failed(const QString& reason);
  void recent_changed();
  /// `folder` is a place for their projects.
  void takes_found(const seamline::Shoot& shoot, const QString& folder);

 private:
  void take_folders(const QStringList& folders);
  void take_files(const QStringList& files, const QString& name = {});
  bool write(const std::filesystem::path& file);
  void remember(const std::filesystem::path& file);

  Document& document_;
  JobRunner& jobs_;
  Loader loader_;
  QWidget* window_;
};

}  // namespace seamline
