// Finds the longest stretches for which the window's thread cannot take input.
#pragma once

#include <QApplication>
#include <optional>
#include <string>
#include <vector>

namespace seamline::bench {

/// A stretch is one turn of the event loop, however deeply that is nested.
class WatchedApplication : public QApplication {
 public:
  /// The worst turns of one activity. Each figure may come from another turn.
  struct Activity {
    std::string name;
    double own_ms = 0;  ///< Of the thread's processor time, without OpenGL's drawing and composing.
    std::string event;  ///< That which took the most of it.
    double processor_ms = 0;
    double wall_ms = 0;
  };

  WatchedApplication(int& argument_count, char** arguments);

  /// Turns count towards this activity from now on; without a name, towards none.
  void watch(const std::string& name);
  [[nodiscard]] const std::vector<Activity>& activities() const { return activities_; }

  bool notify(QObject* receiver, QEvent* event) override;

 private:
  struct Delivery {
    const char* receiver = "";
    QEvent::Type type = QEvent::None;
    bool draws = false;
    double own_ms = 0;
  };
  struct Turn {
    std::optional<double> began_ms;  ///< On the wall's clock, at its first event.
    double own_ms = 0, drawing_ms = 0;
    Delivery heaviest;
  };

  void book_time();
  void end_turn();

  std::vector<Activity> activities_;
  bool watching_ = false;
  Delivery* delivery_ = nullptr;  ///< The innermost.
  Turn turn_;
  double booked_ms_ = 0;
};

}  // namespace seamline::bench
