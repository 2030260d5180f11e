#pragma once

#include <stop_token>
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

/// While it lives, such a signal only asks for a stop. Another, a second or more later, ends the process.
class CleanStop {
 public:
  enum class HangUp { asks, ends };

  explicit CleanStop(HangUp hang_up = HangUp::asks);
  CleanStop(const CleanStop&) = delete;
  CleanStop& operator=(const CleanStop&) = delete;
  ~CleanStop();

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }
  /// By the signal that asked for the stop, as it would have ended without this.
  [[noreturn]] static void end_process();

 private:
  std::stop_source source_;
};

}  // namespace seamline::cli
