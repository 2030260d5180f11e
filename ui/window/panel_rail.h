#pragma once

#include <QTabBar>

class QStackedWidget;

namespace seamline {

/// In the order of the work.
enum class Page { format, calibrate, camera, colour, masks, depth, frame, overlays, output, live };

/// A column of icons that chooses which of the panels is shown. A tab's text is its panel's title.
class PanelRail : public QTabBar {
  Q_OBJECT

 public:
  PanelRail();

  /// Not yet placed. It holds the panels.
  [[nodiscard]] QStackedWidget* panels() const { return panels_; }
  /// Pages may come in any order. The panel's object name becomes "Colour panel" or the like. Returns the
  /// command that shows it, which has its key.
  QAction* add(Page page, QWidget* panel);
  void show_panel(const QString& title);

 protected:
  [[nodiscard]] QSize tabSizeHint(int index) const override;
  [[nodiscard]] QSize minimumTabSizeHint(int index) const override;
  void paintEvent(QPaintEvent* event) override;

 private:
  [[nodiscard]] QFont label_font() const;

  QStackedWidget* panels_;
};

}  // namespace seamline
