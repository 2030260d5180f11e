#pragma once

#include <QObject>

class QAction;
class QMenu;
class QPushButton;
class QWidget;

namespace seamline {

class Document;
class FileCommands;
class JobRunner;
class LiveSession;
struct LiveChoices;
struct Login;

/// The Live menu: adding cameras, connecting, going live and recording, with the questions that those ask.
class LiveCommands : public QObject {
  Q_OBJECT

 public:
  LiveCommands(Document& document, JobRunner& jobs, FileCommands& files, QMenu& menu, QWidget* window);

  [[nodiscard]] QMenu& menu() const { return menu_; }
  [[nodiscard]] QAction* add_cameras() const { return add_cameras_; }
  [[nodiscard]] QAction* demo_as_live() const { return demo_as_live_; }
  [[nodiscard]] QAction* project_as_live() const { return project_as_live_; }
  [[nodiscard]] QAction* connect_all() const { return connect_; }
  [[nodiscard]] QAction* hang_up() const { return hang_up_; }
  /// Buttons, not yet placed, that turn red while they are on.
  [[nodiscard]] QPushButton* go_live_button() const;
  [[nodiscard]] QPushButton* record_button() const;

  /// Asks for each password that is missing, until the user cancels.
  void ask_for_passwords();
  void change_address(int source);
  /// Any other index adds one. False if the user cancels.
  bool change_destination(int index);

 private:
  void choose_cameras();
  void choose_files();
  void bring_in(const QStringList& inputs, const LiveChoices& choices);
  bool ask_for_source(int source, Login& login);
  void connect_cameras();
  void set_streaming(bool on);
  void show_state();

  Document& document_;
  JobRunner& jobs_;
  FileCommands& files_;
  QMenu& menu_;
  QWidget* window_;
  QAction* add_cameras_;
  QAction* demo_as_live_;
  QAction* project_as_live_;
  QAction* connect_;
  QAction* hang_up_;
  QAction* go_live_;
  QAction* record_;
};

/// Before the project is left. Asks only while a show is on air or being recorded.
[[nodiscard]] bool may_end_show(QWidget* parent, const LiveSession& live);

}  // namespace seamline
