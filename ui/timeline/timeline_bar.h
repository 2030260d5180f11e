#pragma once

#include <QCoreApplication>
#include <QWidget>

class QGridLayout;
class QLabel;
class QLineEdit;
class QMenu;
class QToolBar;

namespace seamline {

class Document;
class JobRunner;
class MarkerLane;
class Preview;
class Ruler;
class SeamLanes;
class TimeAxis;

/// The timecode, the transport, the ruler and the lanes. Its commands and their keys also go into `menu`.
class TimelineBar : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(TimelineBar)

 public:
  TimelineBar(Preview& preview, Document& document, JobRunner& jobs, QMenu& menu, QWidget* parent = nullptr);

  [[nodiscard]] SeamLanes* lanes() const { return lanes_; }

 private:
  QToolBar* make_transport(QMenu& menu);
  QToolBar* make_marks(QMenu& menu);
  /// Returns the command that adds one.
  QAction* add_marker_commands(QMenu& menu);
  void add_zoom(QMenu& menu);
  void add_rows(QGridLayout& rows, QMenu& menu);
  void show_time();
  void show_length();

  Preview& preview_;
  Document& document_;
  TimeAxis* axis_;
  Ruler* ruler_;
  MarkerLane* markers_;
  SeamLanes* lanes_;
  QLineEdit* timecode_;
  QLabel* length_;
  QList<QAction*> need_motion_;
};

}  // namespace seamline
