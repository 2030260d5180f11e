#pragma once

#include <QDialog>

class QMenuBar;

namespace seamline {

/// Every key in a window's menus, with a field that narrows the list.
class ShortcutList : public QDialog {
  Q_OBJECT

 public:
  ShortcutList(const QMenuBar& menus, QWidget* parent);
};

}  // namespace seamline
