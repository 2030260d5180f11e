#include "app/cli/interruption.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "compute/core/atomic_file.h"

namespace seamline::cli {
namespace {

std::mutex clean_stop_mutex;
std::stop_source* clean_stop = nullptr;
CleanStop::HangUp on_clean_hang_up = CleanStop::HangUp::asks;
std::atomic<int> last_signal = SIGINT;

/// Whether a CleanStop takes the signal. One press often arrives twice, through a process and its group.
bool asks_for_clean_stop(int number, std::chrono::steady_clock::time_point& first_asked) {
  const std::scoped_lock lock(clean_stop_mutex);
  last_signal = number;
  if (number == SIGHUP && on_clean_hang_up == CleanStop::HangUp::ends) return false;
  const auto now = std::chrono::steady_clock::now();
  if (clean_stop != nullptr && clean_stop->request_stop()) first_asked = now;
  return now < first_asked + std::chrono::seconds(1);
}

}  // namespace

CleanStop::CleanStop(HangUp hang_up) {
  const std::scoped_lock lock(clean_stop_mutex);
  clean_stop = &source_;
  on_clean_hang_up = hang_up;
}

CleanStop::~CleanStop() {
  const std::scoped_lock lock(clean_stop_mutex);
  clean_stop = nullptr;
}

void CleanStop::end_process() {
  const int number = last_signal;
  discard_unfinished_files();
  if (isatty(STDERR_FILENO) == 1) static_cast<void>(std::fputs("\r\033[K", stderr));
  static_cast<void>(std::fputs("seamline: interrupted\n", stderr));
  // A shell stops its script only if the command died by the signal.
  static_cast<void>(std::signal(number, SIG_DFL));
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  static_cast<void>(std::raise(number));
  std::_Exit(EXIT_FAILURE);
}

Interruption::Interruption() {
  // A closed pipe and a limit on file size then fail the write, which is reported and cleaned up.
  for (const int number : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(number, SIG_IGN));

  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction on_hang_up {};
  sigaction(SIGHUP, nullptr, &on_hang_up);
  if (on_hang_up.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);  // Unless under nohup.
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  watcher_ = std::jthread([signals](const std::stop_token& done) {
    int number = 0;
    std::chrono::steady_clock::time_point first_asked;
    while (sigwait(&signals, &number) == 0 && !done.stop_requested() &&
           asks_for_clean_stop(number, first_asked)) {
    }
    if (!done.stop_requested()) CleanStop::end_process();
  });
}

Interruption::~Interruption() {
  watcher_.request_stop();
  pthread_kill(watcher_.native_handle(), SIGINT);
}

}  // namespace seamline::cli
