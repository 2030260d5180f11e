#include "ui/viewport/repaint_hold.h"

#include <QCoreApplication>
#include <utility>

namespace seamline {

RepaintHold::RepaintHold() {
  limit_.setInterval(std::chrono::milliseconds(35));
  connect(&limit_, &QTimer::timeout, this, &RepaintHold::release);
}

void RepaintHold::hold(QWidget* window) {
  if (limit_.isActive()) return;
  window_ = window;
  window->installEventFilter(this);
  limit_.start();
}

void RepaintHold::release() {
  limit_.stop();
  const bool requested = std::exchange(requested_, false);
  QWidget* window = std::exchange(window_, nullptr);
  if (window == nullptr) return;
  window->removeEventFilter(this);
  // Qt asks only once. Ahead of other events, so that the next edit cannot hold this repaint again.
  if (requested)
    QCoreApplication::postEvent(window, new QEvent(QEvent::UpdateRequest), Qt::HighEventPriority);
}

bool RepaintHold::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::UpdateRequest) return false;
  requested_ = true;
  return true;
}

}  // namespace seamline
