#pragma once

#include <QWidget>

class QListWidget;
class QToolButton;

namespace seamline {

class Document;
class OverlayFiles;
class OverlayTool;
struct Project;

/// The overlays, the topmost first, each with a tick that shows it. Beside them are buttons that order and
/// remove the selected one.
class OverlayList : public QWidget {
  Q_OBJECT

 public:
  OverlayList(Document& document, const OverlayFiles& files, OverlayTool& tool);

  void show_project(const Project& project);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  /// Between a row and an index into the project's overlays, either way.
  [[nodiscard]] int flipped(int index) const;
  void shift(int direction);

  Document& document_;
  const OverlayFiles& files_;
  OverlayTool& tool_;
  QListWidget* list_;
  QToolButton* raise_;
  QToolButton* lower_;
};

}  // namespace seamline
