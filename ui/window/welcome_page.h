#pragma once

#include <QFrame>

namespace seamline {

class Job;

/// What shows while no project is open: a place to drop files, the demo and the recent projects.
class WelcomePage : public QFrame {
  Q_OBJECT

 public:
  WelcomePage(QAction* add_footage, QAction* open_project, QAction* open_demo, QWidget* parent = nullptr);

  void offer_live(QAction* add_cameras, QAction* demo_as_live);
  void set_recent(const QStringList& files);
  /// Its progress takes the place of the choices until it ends.
  void show_job(Job& job);

 signals:
  void recent_chosen(const QString& file);

 private:
  void show_choices_if_idle();

  QWidget* choices_;
  QFrame* busy_;
  int jobs_ = 0;
  QWidget* recent_;
};

}  // namespace seamline
