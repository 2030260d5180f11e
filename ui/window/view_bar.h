#pragma once

#include <QToolBar>

namespace seamline {

class Viewport;

/// The views, tools and overlays, above the viewport. They also go into `menu`, with their keys.
class ViewBar : public QToolBar {
 public:
  ViewBar(Viewport& viewport, QMenu& menu, QWidget* parent = nullptr);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void add_views(Viewport& viewport, QMenu& menu);
  void add_tools(Viewport& viewport, QMenu& menu);
  /// Names the views if there is room, and otherwise only the current one.
  void fit_labels();

  QList<QAction*> views_;
};

}  // namespace seamline
