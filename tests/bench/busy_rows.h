#pragma once

#include "tests/bench/busy_watch.h"
#include "ui/window/main_window.h"

namespace seamline::bench {

/// Plays, scrubs, visits every panel and view, drags a slider, undoes and saves. Reports the longest stretch
/// for which the window's thread was busy in each, and in what the application has watched before.
void report_busy_stretches(WatchedApplication& application, MainWindow& window);

}  // namespace seamline::bench
