#pragma once

#include <QWidget>
#include <memory>
#include <optional>

#include "app/document/document.h"
#include "compute/jobs/footage/waveform.h"

namespace seamline {

/// A ruler over a lane for each source, in which its sound lies on the project's time. Dragging a lane
/// changes its source's offset.
class WaveformLanes : public QWidget {
  Q_OBJECT

 public:
  static constexpr int kRulerHeight = 20;
  static constexpr int kLaneHeight = 34;

  explicit WaveformLanes(Document& document, QWidget* parent = nullptr);

  /// One for each source; null while it is being read.
  void set_waveforms(std::vector<std::shared_ptr<const Waveform>> waveforms);
  /// About the playhead if that is in view, and else about the middle.
  void zoom(double factor);
  /// Shows every clip whole, and goes on doing so until the user zooms or pans.
  void fit();

  [[nodiscard]] double seconds_per_pixel() const { return seconds_per_pixel_; }

 signals:
  void seek_requested(seamline::Rational time);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  struct Span {
    double start = 0, end = 0;
  };
  struct Drag {
    Qt::MouseButton button = Qt::LeftButton;
    std::optional<int> source;  ///< Absent while the view is panned.
    double x = 0;
    double offset_seconds = 0;
    bool moved = false;
  };

  [[nodiscard]] double time_at(double x) const { return left_seconds_ + x * seconds_per_pixel_; }
  [[nodiscard]] double x_of(double time) const;
  /// On the project's time; absent for a still, or while it is being read.
  [[nodiscard]] std::optional<Span> span_of(int source) const;
  [[nodiscard]] std::optional<int> source_at(QPointF position) const;
  void refit();
  void zoom_about(double x, double factor);
  void pan(double pixels);
  void end_drag();
  void paint_ruler(QPainter& painter) const;
  void paint_lane(QPainter& painter, int source) const;

  Document& document_;
  std::vector<std::shared_ptr<const Waveform>> waveforms_;
  double left_seconds_ = 0;
  double seconds_per_pixel_ = 0.01;
  bool fitted_ = true;
  std::optional<Drag> drag_;
};

/// The colour of the first camera that uses the source.
[[nodiscard]] QColor source_colour(const Project& project, int source);

}  // namespace seamline
