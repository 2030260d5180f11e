#pragma once

#include <QCoreApplication>

#include "ui/timeline/lane.h"

namespace seamline {

class Document;

/// The scale of time, with the in and out points and the playhead. Dragging scrubs, or moves the
/// point that was taken hold of.
class Ruler : public Lane {
  Q_DECLARE_TR_FUNCTIONS(Ruler)

 public:
  Ruler(TimeAxis& axis, Document& document);

  /// Both frames are part of the range. A point that passes the other clears that one.
  void mark_in(std::int64_t frame);
  void mark_out(std::int64_t frame);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  enum class Grip { none, playhead, in, out };

  [[nodiscard]] QRectF band() const;
  /// Held to the band's ends.
  [[nodiscard]] double band_x(std::int64_t frame) const;
  [[nodiscard]] Grip grip_at(QPointF position) const;
  void paint_scale(QPainter& painter) const;
  void paint_range(QPainter& painter) const;

  Preview& preview_;
  Document& document_;
  Grip held_ = Grip::none;
};

}  // namespace seamline
