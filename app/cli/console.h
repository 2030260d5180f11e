#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <vector>

#include "compute/core/progress.h"

namespace seamline::cli {

/// Standard error: notes, a progress bar on a terminal, and the one line of a failure. Any thread.
///
/// Notes wait until the work is under way or done, so that a call which fails at the start prints its error
/// alone.
class Console {
 public:
  explicit Console(bool quiet = false);

  /// For a job. `unit` names what it counts, as in "frames"; empty to show only the share that is done.
  [[nodiscard]] Progress progress(std::string unit);
  void note(const std::string& text);
  [[nodiscard]] std::vector<std::string> notes() const;

  /// For work with no end. A note is printed at once, and only the first thousand are kept. The status takes
  /// the bar's place on a terminal, and is elsewhere printed every few seconds.
  void announce(const std::string& text);
  void status(const std::string& line);

  /// Removes the bar, and prints the notes that were waiting.
  void finish();
  void fail(const std::string& message);

 private:
  using Clock = std::chrono::steady_clock;

  void step(std::int64_t done, std::int64_t total, const std::string& unit);
  void erase_bar();
  void print_notes();

  const bool quiet_;
  const bool show_bar_;
  mutable std::mutex mutex_;
  std::vector<std::string> notes_;
  std::size_t notes_printed_ = 0;
  bool under_way_ = false;
  bool bar_drawn_ = false;
  Clock::time_point started_;
  Clock::time_point next_draw_;
};

/// `text` with its control characters as spaces, so that a file's name or tags cannot drive the terminal.
[[nodiscard]] std::string printable(std::string text);

/// To standard output, flushed. Throws Error if it cannot be written.
void print(std::string_view text);

}  // namespace seamline::cli
