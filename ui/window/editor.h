#pragma once

#include <QMainWindow>
#include <QPointer>

#include "app/preview/preview.h"

class QStackedWidget;
class QTabBar;
class QVBoxLayout;

namespace seamline {

class Document;
class JobRunner;
class NoticeBar;
class Viewport;

/// The window's menus that the editor fills, and the window's commands that it has buttons for.
struct EditorMenus {
  QMenu* camera = nullptr;
  QMenu* view = nullptr;
  QMenu* playback = nullptr;
  QAction* add_footage = nullptr;
  QAction* export_file = nullptr;
};

/// The page for an open project: the viewport with its tools, the inputs, the panels and the timeline.
class Editor : public QMainWindow {
  Q_OBJECT

 public:
  Editor(Document& document, JobRunner& jobs, std::shared_ptr<Device> device, const EditorMenus& menus,
         QWidget* parent = nullptr);
  ~Editor() override;

  [[nodiscard]] Preview& preview() { return preview_; }
  [[nodiscard]] Viewport& viewport() const { return *viewport_; }

  void show_panel(const QString& title);
  /// Opens every file afresh, and keeps the playhead and the marks.
  void reread_footage();
  /// Remembers the docks and the open panel for the next start.
  void save_layout() const;

 signals:
  void relink_requested(int source);

 private:
  void connect_document();
  [[nodiscard]] QDockWidget* add_dock(const QString& name, QWidget* header, QWidget* content);
  [[nodiscard]] QDockWidget* add_inputs(const EditorMenus& menus);
  [[nodiscard]] QDockWidget* add_panels(JobRunner& jobs, const EditorMenus& menus);
  void add_panel(const QString& title, QWidget* panel);
  void show_problem();

  Document& document_;
  Preview preview_;
  Viewport* viewport_;
  QVBoxLayout* centre_;
  QTabBar* tabs_;
  QStackedWidget* panels_;
  QPointer<NoticeBar> problem_;
};

}  // namespace seamline
