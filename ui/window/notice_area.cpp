#include "ui/window/notice_area.h"

#include <QVBoxLayout>

namespace seamline {

NoticeArea::NoticeArea(QWidget* parent) : QWidget(parent) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
}

void NoticeArea::post(const Notice& notice) {
  constexpr int kMostShown = 3;
  auto* bar = new NoticeBar(notice);
  for (NoticeBar* old : open_bars()) {
    if (old->notice().lines == bar->notice().lines) old->close();
  }
  if (open_bars().size() >= kMostShown) open_bars().front()->close();
  layout()->addWidget(bar);
  bar->show();
}

void NoticeArea::clear_messages() {
  for (NoticeBar* bar : open_bars()) {
    if (bar->notice().actions.empty()) bar->close();
  }
}

QList<NoticeBar*> NoticeArea::open_bars() const {
  QList<NoticeBar*> bars = findChildren<NoticeBar*>();
  bars.removeIf([](const NoticeBar* bar) { return bar->isHidden(); });
  return bars;
}

}  // namespace seamline
