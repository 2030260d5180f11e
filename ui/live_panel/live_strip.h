#pragma once

#include <QWidget>

class QLabel;

namespace seamline {

class Document;
class LiveCommands;
class Preview;

/// What takes the timeline's place under a live picture: whether the show is on air and for how long, how the
/// last minutes went, the sound, and the buttons that must be at hand whichever panel is open.
class LiveStrip : public QWidget {
  Q_OBJECT

 public:
  LiveStrip(Document& document, Preview& preview, LiveCommands& commands);

 private:
  [[nodiscard]] QWidget* make_monitoring(Preview& preview, LiveCommands& commands);
  void show_state();

  const Document& document_;
  QLabel* tally_;
  QLabel* clock_;
  QLabel* figures_;
};

}  // namespace seamline
