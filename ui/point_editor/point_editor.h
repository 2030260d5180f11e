#pragma once

#include <QCoreApplication>
#include <QPointer>
#include <QWidget>
#include <array>
#include <optional>

#include "app/document/document.h"

class QComboBox;
class QLabel;

namespace seamline {

class Calibrator;
class Job;
class JobRunner;
class PointPane;
class Preview;
class Table;

/// Two cameras' pictures side by side, in which the user adds, moves and deletes their control points.
class PointEditor : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(PointEditor)

 public:
  PointEditor(Document& document, Preview& preview, JobRunner& jobs, Calibrator& calibrator,
              QWidget* parent = nullptr);

  void set_pair(int left, int right);

 protected:
  bool event(QEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  struct Side {
    int camera = -1;
    QComboBox* chooser = nullptr;
    PointPane* pane = nullptr;
    QRectF framed;             ///< The part of the picture that the pane was given.
    std::uint64_t serial = 0;  ///< Of the frame on show, or on its way.
    QPointer<Job> loading;
  };
  /// A point of which one half is placed.
  struct Draft {
    int side = 0;
    Point pixel;
    std::optional<Point> partner;
    bool matched = false;  ///< The pictures confirm the partner.
  };

  [[nodiscard]] QWidget* make_side(int index);
  [[nodiscard]] QWidget* make_foot(Calibrator& calibrator);
  /// What a key does here; null if nothing.
  [[nodiscard]] std::function<void()> command_for(const QKeyEvent& key);
  [[nodiscard]] int focused_side() const;
  [[nodiscard]] bool has_pair() const { return sides_[1].camera >= 0; }

  void follow_project();
  void show_pair();
  void show_pictures();
  void show_points();
  void show_marks();
  [[nodiscard]] QString hint() const;

  void step_pair(int steps);
  void select(int point);
  void click(int side, Point pixel, bool on_draft);
  void add_point(Point partner);
  void drop_draft();
  void move_selected(int side, Point pixel);
  void nudge(QPointF way, double pixels);
  void fine_tune();
  void delete_selected();

  Document& document_;
  Preview& preview_;
  JobRunner& jobs_;
  std::array<Side, 2> sides_;
  Table* list_;
  QLabel* hint_;
  QList<QWidget*> need_selection_;
  Document::Snapshot shown_;
  std::vector<std::optional<double>> errors_;  ///< Of each of its points.
  int selected_ = -1;
  std::optional<Draft> draft_;
  QPointer<Job> matching_;
  QString news_;  ///< Takes the hint's place until the next action.
};

}  // namespace seamline
