#include "ui/window/notice_area.h"

#include <QVBoxLayout>
#include <algorithm>

namespace seamline {
namespace {

/// Trouble outranks news, and a notice with buttons outranks one without.
std::pair<bool, bool> rank(const Notice& notice) {
  return {notice.kind != Notice::Kind::info, !notice.actions.empty()};
}

}  // namespace

NoticeArea::NoticeArea(QWidget* parent) : QWidget(parent) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
}

void NoticeArea::post(const Notice& notice) {
  constexpr int kMostShown = 3;
  auto* bar = new NoticeBar(notice);
  for (NoticeBar* old : open_bars()) {
    const bool old_news = notice.kind == Notice::Kind::info && rank(old->notice()) == rank(notice);
    if (old_news || old->notice().lines == bar->notice().lines) old->close();
  }
  if (const QList<NoticeBar*> bars = open_bars(); bars.size() >= kMostShown) {
    std::ranges::min(bars, {}, [](const NoticeBar* old) { return rank(old->notice()); })->close();
  }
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
