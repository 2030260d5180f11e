#pragma once

#include <QWidget>

class QListWidget;
class QMenu;

namespace seamline {

class Document;
class InputDelegate;
class Preview;

/// The cameras with their footage and its state, and below them the selected one's time offset. The commands
/// on the selected camera also go into `menu`.
class InputList : public QWidget {
  Q_OBJECT

 public:
  InputList(Document& document, Preview& preview, QMenu& menu, QWidget* parent = nullptr);

  [[nodiscard]] QAction* remove_action() const { return remove_; }

 signals:
  void relink_requested(int source);
  void address_change_requested(int source);

 private:
  void add_commands(QMenu& menu);
  [[nodiscard]] QWidget* make_details();
  void toggle(int camera);
  void refresh();

  Document& document_;
  Preview& preview_;
  QListWidget* list_;
  InputDelegate* delegate_;
  QAction* enable_ = nullptr;
  QAction* relink_ = nullptr;
  QAction* remove_ = nullptr;
};

}  // namespace seamline
