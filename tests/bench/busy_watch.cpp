#include "tests/bench/busy_watch.h"

#include <fmt/core.h>

#include <QAbstractEventDispatcher>
#include <QMetaEnum>
#include <QOpenGLWidget>
#include <QThread>
#include <ctime>

namespace seamline::bench {
namespace {

double read_ms(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

/// An OpenGL view compiles its shaders when it is first shown or sized. A window, besides having its widgets
/// painted, which are events of their own, composes them with OpenGL.
bool is_drawing(const QObject& receiver, QEvent::Type type) {
  if (qobject_cast<const QOpenGLWidget*>(&receiver) != nullptr)
    return type == QEvent::Paint || type == QEvent::Resize || type == QEvent::Show;
  return type == QEvent::UpdateRequest || type == QEvent::Expose;
}

}  // namespace

WatchedApplication::WatchedApplication(int& argument_count, char** arguments)
    : QApplication(argument_count, arguments) {
  connect(eventDispatcher(), &QAbstractEventDispatcher::aboutToBlock, this, &WatchedApplication::end_turn);
  connect(eventDispatcher(), &QAbstractEventDispatcher::awake, this, &WatchedApplication::end_turn);
}

void WatchedApplication::watch(const std::string& name) {
  end_turn();
  watching_ = !name.empty();
  booked_ms_ = read_ms(CLOCK_THREAD_CPUTIME_ID);
  if (watching_) activities_.push_back({name});
}

bool WatchedApplication::notify(QObject* receiver, QEvent* event) {
  if (QThread::currentThread() != thread() || !watching_) return QApplication::notify(receiver, event);
  if (!turn_.began_ms) turn_.began_ms = read_ms(CLOCK_MONOTONIC);
  book_time();
  Delivery delivery{receiver->metaObject()->className(), event->type(), is_drawing(*receiver, event->type())};
  Delivery* const outer = std::exchange(delivery_, &delivery);
  const bool taken = QApplication::notify(receiver, event);
  book_time();
  delivery_ = outer;
  return taken;
}

void WatchedApplication::book_time() {
  const double now = read_ms(CLOCK_THREAD_CPUTIME_ID);
  const double spent = now - std::exchange(booked_ms_, now);
  const bool draws = delivery_ != nullptr && delivery_->draws;
  (draws ? turn_.drawing_ms : turn_.own_ms) += spent;
  if (delivery_ == nullptr || draws) return;
  delivery_->own_ms += spent;
  if (delivery_->own_ms > turn_.heaviest.own_ms) turn_.heaviest = *delivery_;
}

void WatchedApplication::end_turn() {
  if (!watching_) return;
  book_time();
  const Turn turn = std::exchange(turn_, {});
  if (!turn.began_ms) return;
  Activity& worst = activities_.back();
  worst.wall_ms = std::max(worst.wall_ms, read_ms(CLOCK_MONOTONIC) - *turn.began_ms);
  worst.processor_ms = std::max(worst.processor_ms, turn.own_ms + turn.drawing_ms);
  if (turn.own_ms <= worst.own_ms) return;
  worst.own_ms = turn.own_ms;
  const char* type = QMetaEnum::fromType<QEvent::Type>().valueToKey(turn.heaviest.type);
  worst.event = fmt::format("{} to {}, {:.0f} ms", type != nullptr ? type : "an event",
                            turn.heaviest.receiver, turn.heaviest.own_ms);
}

}  // namespace seamline::bench
