#pragma once

#include <QCoreApplication>
#include <QToolBar>
#include <functional>
#include <optional>

namespace seamline {

class Viewport;

/// The views, tools and overlays, above the viewport. They also go into `menu`, with their keys.
class ViewBar : public QToolBar {
  Q_DECLARE_TR_FUNCTIONS(ViewBar)

 public:
  ViewBar(Viewport& viewport, QMenu& menu, QWidget* parent = nullptr);

  /// The views and the tool that are not the viewport's own: choosing them only ticks these.
  [[nodiscard]] QAction* points_view() const { return points_view_; }
  [[nodiscard]] QAction* depth_view() const { return depth_view_; }
  [[nodiscard]] QAction* horizon_tool() const { return horizon_tool_; }
  [[nodiscard]] QAction* move_tool() const { return move_tool_; }
  [[nodiscard]] QAction* clipping() const { return clipping_; }
  /// Takes the zoom commands while the depth view is ticked. No factor stands for a reset.
  void set_depth_zoom(std::function<void(std::optional<double>)> zoom) { depth_zoom_ = std::move(zoom); }
  /// Goes back to the viewport's view.
  void leave_points();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  void add_views(Viewport& viewport, QMenu& menu);
  void add_tools(Viewport& viewport, QMenu& menu);
  /// Names the views if there is room, and otherwise only the current one.
  void fit_labels();

  const Viewport& viewport_;
  QList<QAction*> views_;
  QAction* points_view_ = nullptr;
  QAction* depth_view_ = nullptr;
  std::function<void(std::optional<double>)> depth_zoom_;
  QAction* horizon_tool_ = nullptr;
  QAction* move_tool_ = nullptr;
  QAction* clipping_ = nullptr;
};

}  // namespace seamline
