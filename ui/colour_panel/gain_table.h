#pragma once

#include <QCoreApplication>
#include <QWidget>

#include "app/document/document.h"

namespace seamline {

/// Every camera's solved exposure and white balance at the playhead, with a graph of any exposure that
/// changes. A click selects the camera.
class GainTable : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(GainTable)

 public:
  static constexpr int kRowHeight = 20;  ///< The heading's too.

  explicit GainTable(Document& document, QWidget* parent = nullptr);

  void refresh();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;

 private:
  void paint_graph(QPainter& painter, const QRectF& box, const Curve& curve) const;

  Document& document_;
  QList<QStringList> rows_;
  double last_seconds_ = 0;  ///< Of any key.
};

}  // namespace seamline
