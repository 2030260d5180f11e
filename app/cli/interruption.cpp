#include "app/cli/interruption.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "compute/core/atomic_file.h"

namespace seamline::cli {

Interruption::Interruption() {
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
    sigwait(&signals, &number);
    if (done.stop_requested()) return;
    discard_unfinished_files();
    if (isatty(STDERR_FILENO) == 1) static_cast<void>(std::fputs("\r\033[K", stderr));
    static_cast<void>(std::fputs("seamline: interrupted\n", stderr));
    // A shell stops its script only if the command died by the signal.
    static_cast<void>(std::signal(number, SIG_DFL));
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    static_cast<void>(std::raise(number));
  });
}

Interruption::~Interruption() {
  watcher_.request_stop();
  pthread_kill(watcher_.native_handle(), SIGINT);
}

}  // namespace seamline::cli
