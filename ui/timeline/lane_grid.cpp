#include "ui/timeline/lane_grid.h"

#include <QGridLayout>
#include <QPainter>

#include "ui/timeline/lane.h"

namespace seamline {
namespace {

class Title : public QWidget {
 public:
  explicit Title(QString text) : text_(std::move(text)) {}

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    Lane::paint_title(painter, rect().adjusted(0, 0, 0, -2), text_);
  }

 private:
  QString text_;
};

}  // namespace

void add_lane(QGridLayout& grid, QWidget* title, QWidget* lane) {
  title->setFixedWidth(title->fontMetrics().horizontalAdvance("Camera 00 exposure") + 4);
  const int row = grid.rowCount();
  grid.addWidget(title, row, 0);
  grid.addWidget(lane, row, 1);
}

QWidget* add_lane(QGridLayout& grid, const QString& title, QWidget* lane) {
  auto* widget = new Title(title);
  add_lane(grid, widget, lane);
  return widget;
}

}  // namespace seamline
