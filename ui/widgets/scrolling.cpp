#include "ui/widgets/scrolling.h"

#include <QCoreApplication>
#include <QScrollArea>
#include <QScrollBar>
#include <QTimer>
#include <algorithm>

namespace seamline {

void bring_into_view(QWidget* widget) {
  QTimer::singleShot(0, widget, [widget] {
    for (QWidget* above = widget->parentWidget(); above != nullptr; above = above->parentWidget()) {
      // Each layout tells the one above it by an event.
      QCoreApplication::sendPostedEvents(above, QEvent::LayoutRequest);
      const auto* area = qobject_cast<QScrollArea*>(above);
      if (area == nullptr) continue;
      const int top = widget->mapTo(area->widget(), QPoint()).y();
      const int to_bottom = top + widget->height() - area->viewport()->height();
      QScrollBar* bar = area->verticalScrollBar();
      return bar->setValue(std::min(top, std::max(bar->value(), to_bottom)));
    }
  });
}

}  // namespace seamline
