#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;
class QMenu;
class QToolBar;

namespace seamline {

class Preview;
class Ruler;

/// The timecode, the transport and the ruler. Its commands and their keys also go into `menu`.
class TimelineBar : public QWidget {
 public:
  TimelineBar(Preview& preview, QMenu& menu, QWidget* parent = nullptr);

 private:
  QToolBar* make_transport(QMenu& menu);
  QToolBar* make_marks(QMenu& menu);
  void show_time();
  void show_length();

  Preview& preview_;
  Ruler* ruler_;
  QLineEdit* timecode_;
  QLabel* length_;
  QList<QAction*> need_motion_;
};

}  // namespace seamline
