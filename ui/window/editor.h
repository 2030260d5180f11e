#pragma once

#include <QMainWindow>
#include <QPointer>
#include <deque>

#include "app/preview/preview.h"
#include "ui/widgets/notice_bar.h"

class QSplitter;
class QStackedWidget;
class QVBoxLayout;

namespace seamline {

class AutoStitch;
class Calibrator;
class Document;
class JobRunner;
class LiveCommands;
class PanelRail;
class ViewBar;
class Viewport;
enum class Page;

/// The window's menus that the editor fills, and the window's commands that it has buttons for.
struct EditorMenus {
  QMenu* edit = nullptr;
  QMenu* camera = nullptr;
  QMenu* masks = nullptr;
  QMenu* view = nullptr;
  QMenu* playback = nullptr;
  QAction* add_footage = nullptr;
  QAction* export_file = nullptr;
  std::function<QString()> suggested_stem;  ///< As FileCommands gives it.
  LiveCommands* live = nullptr;
};

/// The page for an open project: the viewport with its tools, the inputs, the panels and the timeline. It
/// builds itself a part to each turn of the event loop, and is not to be used or shown before built().
class Editor : public QMainWindow {
  Q_OBJECT

 public:
  Editor(Document& document, JobRunner& jobs, std::shared_ptr<Device> device, const EditorMenus& menus,
         QWidget* parent = nullptr);
  ~Editor() override;

  [[nodiscard]] Preview& preview() { return preview_; }
  [[nodiscard]] Viewport& viewport() const { return *viewport_; }

  void show_panel(const QString& title);
  /// The same, and brings the panels back if they were closed.
  void open_panel(const QString& title);
  /// For footage that has just arrived. A project that holds the user's own work is only offered it.
  void stitch_automatically(bool new_project, const QStringList& notes);
  /// Opens every file afresh, and keeps the playhead.
  void reread_footage();
  [[nodiscard]] bool exports_depth() const;
  /// Remembers the docks and the open panel for the next start.
  void save_layout() const;

 signals:
  void built();
  void relink_requested(int source);
  void noticed(const seamline::Notice& notice);
  /// For the status bar.
  void noted(const QString& text);

 private:
  void build_next();
  void connect_document();
  void add_picture(QMenu& menu);
  void add_timeline(JobRunner& jobs, QMenu& menu);
  void arrange_docks(const EditorMenus& menus);
  [[nodiscard]] QDockWidget* add_dock(const QString& name, QWidget* title, QWidget* content,
                                      const QList<QAction*>& buttons = {});
  void add_inputs(const EditorMenus& menus);
  [[nodiscard]] QDockWidget* add_history(QMenu& menu);
  void plan_panels(JobRunner& jobs, const EditorMenus& menus);
  [[nodiscard]] QWidget* make_calibrate_panel(JobRunner& jobs, const EditorMenus& menus);
  [[nodiscard]] QWidget* make_depth_panel(JobRunner& jobs, const EditorMenus& menus);
  [[nodiscard]] QWidget* make_live_panel(JobRunner& jobs, LiveCommands& commands);
  /// Returns the command that shows it.
  [[nodiscard]] QAction* add_sync_strip(JobRunner& jobs, QMenu& menu);
  void plan_panel(Page page, std::function<QWidget*()> make);
  void dock_panels();
  void show_problem();
  void report_stitch(const QStringList& notes);

  Document& document_;
  Preview preview_;
  Calibrator* calibrator_;
  AutoStitch* automatic_;
  Viewport* viewport_;
  ViewBar* view_bar_ = nullptr;
  QStackedWidget* views_;
  QSplitter* split_;  ///< Between those and the sync strip.
  QVBoxLayout* centre_;
  PanelRail* rail_;
  QDockWidget* inputs_dock_ = nullptr;
  QDockWidget* panels_dock_ = nullptr;
  std::deque<std::function<void()>> to_build_;
  QString first_panel_;  ///< To be shown once all are built.
  QPointer<NoticeBar> problem_;
  QStringList footage_notes_;  ///< Kept for the notice that takes the place of their own.
};

}  // namespace seamline
