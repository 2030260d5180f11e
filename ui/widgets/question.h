// The few questions that must be answered before going on, because something could be lost.
#pragma once

#include <QString>

class QWidget;

namespace seamline {

/// All of it is plain text. There is always a Cancel button as well.
struct Question {
  QString text;
  QString detail;
  QString accept;   ///< The safe way on, if there is one. Enter takes it, or else cancels.
  QString destroy;  ///< The way on that loses something.
};

enum class Answer { accept, destroy, cancel };

[[nodiscard]] Answer ask(QWidget* parent, const Question& question);
/// Asks only if the file exists.
[[nodiscard]] bool may_replace(QWidget* parent, const QString& file);

/// Takes a value that is still being typed, as Enter would.
void finish_typing();

}  // namespace seamline
