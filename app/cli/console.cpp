#include "app/cli/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "compute/core/atomic_file.h"

#include "compute/core/secrets.h"

namespace seamline::cli {
namespace {

using namespace std::chrono_literals;

void print_error(const std::string& text) {
  // With standard error gone there is nobody left to tell.
  static_cast<void>(std::fputs(text.c_str(), stderr));
}

int terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string clock_time(double seconds) {
  const auto whole = static_cast<std::int64_t>(seconds) + 1;
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string bar_line(std::int64_t done, std::int64_t total, double seconds, const std::string& unit) {
  const double share = static_cast<double>(done) / static_cast<double>(std::max<std::int64_t>(total, 1));
  std::string text = fmt::format("{:3}%", static_cast<int>(100 * share));
  if (!unit.empty()) text += fmt::format("  {}/{}", done, total);
  if (done > 0 && seconds > 0) {
    if (!unit.empty()) text += fmt::format("  {:.1f} {}/s", static_cast<double>(done) / seconds, unit);
    text += done < total ? fmt::format("  {} left", clock_time(seconds / share - seconds)) : "  finishing";
  }
  // A line that wrapped could not be redrawn.
  const int columns = terminal_columns() - 1;
  if (const int width = std::min(30, columns - 52); width >= 8) {
    const auto filled = static_cast<std::size_t>(share * width);
    text = fmt::format("[{:<{}}] {}", std::string(filled, '#'), width, text);
  }
  return text.substr(0, columns);
}

}  // namespace

Console::Console(bool quiet) : quiet_(quiet), show_bar_(!quiet && isatty(STDERR_FILENO) == 1) {}

Progress Console::progress(std::string unit) {
  started_ = Clock::now();
  return {.on_step = [this, unit = std::move(unit)](std::int64_t done,
                                                    std::int64_t total) { step(done, total, unit); },
          .on_note = [this](const std::string& text) { note(text); }};
}

void Console::step(std::int64_t done, std::int64_t total, const std::string& unit) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (done == 0) started_ = now;
  under_way_ = done > 0;
  if (under_way_) print_notes();
  if (!show_bar_ || (now < next_draw_ && done < total)) return;
  next_draw_ = now + 100ms;
  const double seconds = std::chrono::duration<double>(now - started_).count();
  print_error("\r" + bar_line(done, total, seconds, unit) + "\033[K");
  bar_drawn_ = true;
}

void Console::note(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  notes_.push_back(text);
  if (under_way_) print_notes();
}

void Console::announce(const std::string& text) {
  constexpr std::size_t kMostKept = 1000;
  const std::scoped_lock lock(mutex_);
  notes_.push_back(text);
  print_notes();
  notes_.resize(notes_printed_ = std::min(notes_.size(), kMostKept));
}

void Console::status(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  print_notes();
  const Clock::time_point now = Clock::now();
  if (quiet_ || now < next_draw_) return;
  next_draw_ = now + (show_bar_ ? 500ms : 5000ms);
  print_error(show_bar_ ? "\r" + printable(line).substr(0, terminal_columns() - 1) + "\033[K"
                        : printable(line) + "\n");
  bar_drawn_ = show_bar_;
}

std::vector<std::string> Console::notes() const {
  const std::scoped_lock lock(mutex_);
  return notes_;
}

void Console::finish() {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  print_notes();
}

void Console::fail(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  print_error("seamline: " + printable(redacted(message)) + "\n");
}

void Console::erase_bar() {
  if (std::exchange(bar_drawn_, false)) print_error("\r\033[K");
}

void Console::print_notes() {
  for (; notes_printed_ < notes_.size(); ++notes_printed_) {
    erase_bar();
    print_error("seamline: note: " + printable(notes_[notes_printed_]) + "\n");
  }
}

std::string printable(std::string text) {
  return Error(std::move(text)).what();
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw_write_error("standard output", errno);
  }
}

}  // namespace seamline::cli
