#include "tests/bench/busy_rows.h"

#include <QMouseEvent>
#include <QTabBar>

#include "tests/bench/studio_session.h"
#include "ui/widgets/value_slider.h"
#include "ui/window/editor.h"

namespace seamline::bench {
namespace {

using namespace std::chrono_literals;

/// Does it in a turn of the event loop, as input would, and lets what follows from it run.
void act(const std::function<void()>& action, std::chrono::milliseconds rest = 600ms) {
  QTimer::singleShot(0, qApp, action);
  wait(rest);
}

void command(const MainWindow& window, const QString& name) {
  auto* action = window.findChild<QAction*>(name);
  require(action != nullptr && action->isEnabled(), "there is no command " + name.toStdString());
  act([action] { action->trigger(); }, 1s);
}

/// Along the middle, from a quarter of the way to three quarters.
void drag_along(QWidget* widget) {
  constexpr int kSteps = 60;
  for (int step = 0; step <= kSteps; ++step) {
    const QPointF point(widget->width() * (0.25 + 0.5 * step / kSteps), widget->height() / 2.0);
    const QEvent::Type type = step == 0        ? QEvent::MouseButtonPress
                              : step == kSteps ? QEvent::MouseButtonRelease
                                               : QEvent::MouseMove;
    QCoreApplication::postEvent(
        widget, new QMouseEvent(type, point, widget->mapToGlobal(point), Qt::LeftButton, Qt::LeftButton, {}));
    wait(16ms);
  }
  wait(1s);
}

void tour(WatchedApplication& application, MainWindow& window) {
  Preview& preview = window.editor()->preview();
  application.watch("playing");
  act([&] { preview.play(); }, 3s);
  act([&] { preview.pause(); });

  application.watch("scrubbing");
  drag_along(window.findChild<QWidget*>("ruler"));
  require(preview.frame() > preview.timeline().frame_count / 2, "the ruler did not scrub");

  application.watch("every panel");
  auto* rail = window.findChild<QTabBar*>("panels");
  for (int tab = 0; tab < rail->count(); ++tab) act([=] { rail->setCurrentIndex(tab); }, 1s);

  application.watch("every view");
  for (const char* view :
       {"Panorama", "Cube", "Little Planet", "Reframe", "Sources", "Points", "Depth", "Look Around"})
    command(window, view);

  application.watch("a slider dragged");
  act([&] { window.editor()->show_panel("Camera"); });
  const Project before = window.document().project();
  drag_along(window.findChild<QWidget*>("Camera panel")->findChild<ValueSlider*>("Yaw"));
  require(window.document().project() != before, "the slider changed nothing");

  application.watch("undo and redo");
  command(window, "Undo");
  require(window.document().project() == before, "undo did not bring the project back");
  command(window, "Redo");

  application.watch("saving");
  command(window, "Save");
  wait_until([&] { return !window.document().modified(); }, "the saved project");
  application.watch({});
}

}  // namespace

void report_busy_stretches(WatchedApplication& application, MainWindow& window) {
  tour(application, window);
  for (const WatchedApplication::Activity& worst : application.activities()) {
    report({"The window's thread busy: " + worst.name, worst.own_ms, "ms", at_most(50),
            fmt::format("most in {}; with OpenGL {:.0f} ms, by the wall clock {:.0f}", worst.event,
                        worst.processor_ms, worst.wall_ms)});
  }
}

}  // namespace seamline::bench
