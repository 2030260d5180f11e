// What the groups that drive the real window share.
#pragma once

#include <QApplication>
#include <QSettings>
#include <QTimer>
#include <glm/glm.hpp>

#include "render/view_camera.h"
#include "tests/bench/bench.h"
#include "tests/bench/busy_watch.h"
#include "tests/render/views.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/theme.h"

namespace seamline::bench {

/// Runs the event loop, without spinning, until `done` holds.
inline void wait_until(const std::function<bool()>& done, const std::string& what) {
  QTimer patience;
  patience.setSingleShot(true);
  patience.start(std::chrono::minutes(1));
  while (!done() && patience.isActive()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  require(done(), what + " never came");
}

inline void wait(std::chrono::milliseconds time) {
  QEventLoop loop;
  QTimer::singleShot(time, &loop, &QEventLoop::quit);
  loop.exec();
}

inline void check_view(const QImage& image, const Viewport& viewport, const test::Scene& scene,
                       double least_db) {
  const double psnr_db = test::difference(image, [&](int x, int y) {
                           const glm::dvec2 point = (glm::dvec2(x, y) + 0.5) / image.devicePixelRatio();
                           return std::optional(scene(normalize(*viewport.view().ray_at(point))));
                         }).psnr_db;
  require(psnr_db > least_db, fmt::format("the view is {:.1f} dB from its scene", psnr_db));
}

/// Settings of its own, in the one application, which is never destroyed: Qt does not support a second.
class Session {
 public:
  explicit Session(const std::filesystem::path& home) {
    qputenv("XDG_CONFIG_HOME", home.c_str());
    qputenv("XDG_DATA_HOME", home.c_str());
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, home.c_str());
    static WatchedApplication* const only = start();
    application_ = only;
  }

  [[nodiscard]] WatchedApplication& application() { return *application_; }

 private:
  static WatchedApplication* start() {
    Viewport::prepare_application();
    // The rate must not be the screen's.
    QSurfaceFormat format = QSurfaceFormat::defaultFormat();
    format.setSwapInterval(0);
    QSurfaceFormat::setDefaultFormat(format);
    static std::string name = "seamline-bench";
    static int argument_count = 1;
    static std::array<char*, 2> arguments{name.data(), nullptr};
    auto* application = new WatchedApplication(argument_count, arguments.data());
    theme::apply();
    return application;
  }

  WatchedApplication* application_;
};

/// Says so if there is none.
inline bool has_display() {
  if (!qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")) return true;
  fmt::print("  skipped: there is no display; try xvfb-run -s '-screen 0 1600x1000x24'\n");
  return false;
}

}  // namespace seamline::bench
