// Drives the real window with keys, clicks and drops.
#pragma once

#include <QImage>
#include <QTest>
#include <filesystem>
#include <functional>

#include "ui/window/main_window.h"

namespace seamline::test {

/// For main(): runs a suite in a themed application whose settings, cache and data are in a scratch folder.
int run_window_suite(QObject& suite, int argc, char** argv);

/// For a suite's init(): forgets the settings, and the unsaved work that an earlier case may have left.
void forget_the_user();

/// Runs the event loop until `done`; false if that takes unreasonably long.
[[nodiscard]] bool wait_for(const std::function<bool()>& done);

/// Clicks this button of the next question, once it is asked.
void answer_with(const QString& button);
/// Types this name into the next file dialog, once it opens.
void choose_file(const std::filesystem::path& file);

void click(QWidget* widget);
/// Replaces the text of a field, or of a ValueSlider's, and presses Enter.
void type_into(QWidget* widget, const QString& text);
/// Picks a combo box's item by the start of its text.
void pick(QWidget* box, const QString& item);

/// The visible widget with this object name. Aborts if there is none.
template <class Widget = QWidget>
[[nodiscard]] Widget* find(const QWidget* parent, const QString& name) {
  for (Widget* widget : parent->findChildren<Widget*>(name)) {
    if (widget->isVisible()) return widget;
  }
  qFatal("nothing on show is called '%s'", qPrintable(name));
}

/// The mean difference of two pictures' channels, in levels of 255.
[[nodiscard]] double difference(const QImage& a, const QImage& b);

/// A window that is on show, with its device open. It leaves dropped footage as it was first guessed.
class Studio : public MainWindow {
 public:
  explicit Studio(DeviceChoice device = DeviceChoice::cpu);

  [[nodiscard]] const Project& project() { return document().project(); }
  [[nodiscard]] Preview& preview() const;

  void press(const QKeySequence& keys);
  /// A menu's command, by its plain text.
  void trigger(const QString& command);
  void drop(const std::vector<std::filesystem::path>& files);
  /// Drops the files, and waits for the project that they make and its picture.
  [[nodiscard]] bool open(const std::vector<std::filesystem::path>& files);

  /// The viewport, once it shows the project as it now is, paused and refined. Null if it never does.
  [[nodiscard]] QImage picture();
  /// The text of the notices on show, a line each.
  [[nodiscard]] QStringList notices() const;
};

}  // namespace seamline::test
