#pragma once

#include <QWidget>
#include <optional>

class QDoubleSpinBox;
class QLabel;
class QToolButton;

namespace seamline {

struct SliderSpec {
  QString label;
  QString tooltip;
  QString unit;  ///< Follows the number as it is: "°" or " px".
  /// The ends of the track. A value beyond them can be typed.
  double minimum = 0;
  double maximum = 1;
  int decimals = 2;
  double step = 0.1;  ///< For the Up and Down keys, and for each pixel that the label is dragged.
  std::optional<double> neutral = 0;  ///< What Reset gives; absent for no Reset.
  bool endless = false;               ///< A fine drag may pass the ends, as an angle passes 180 degrees.
};

/// One row: a label, a track, a typed value with its unit, and Reset. Dragging the label, or the track with
/// Shift, moves the value finely.
class ValueSlider : public QWidget {
  Q_OBJECT

 public:
  explicit ValueSlider(SliderSpec spec, QWidget* parent = nullptr);

  [[nodiscard]] double value() const { return value_; }
  /// None of these emits anything.
  void set_value(double value);
  void set_range(double minimum, double maximum);
  void set_neutral(double neutral);
  /// Takes its room from the track, so that the values of all rows stay in line.
  void add_after_track(QWidget* widget);

 signals:
  void drag_started();
  void edited(double value);
  void drag_finished();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  struct Drag {
    double x = 0;
    double value = 0;  ///< Unrounded, so that slow movements add up.
    bool on_track = false;
  };

  [[nodiscard]] QRectF track() const;
  [[nodiscard]] double x_of(double value) const;
  [[nodiscard]] double value_per_pixel() const;
  void drag_to(double value, bool fine);
  void edit(double value);

  SliderSpec spec_;
  double value_ = 0;
  std::optional<Drag> drag_;
  QLabel* label_;
  QDoubleSpinBox* field_;
  QToolButton* reset_;
  QWidget* after_track_;
};

}  // namespace seamline
