#pragma once

#include <thread>

namespace seamline::cli {

/// While it lives, Ctrl-C, SIGTERM and a hang-up remove unfinished outputs and end the process at once,
/// however busy or blocked its threads are. Make it before any other thread, so that they all leave the
/// signals to it.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption();

 private:
  std::jthread watcher_;
};

}  // namespace seamline::cli
