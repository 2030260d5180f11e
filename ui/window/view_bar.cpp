#include "ui/window/view_bar.h"

#include <QActionGroup>
#include <QMenu>
#include <QToolButton>

#include "ui/viewport/viewport.h"
#include "ui/widgets/commands.h"

namespace seamline {

ViewBar::ViewBar(Viewport& viewport, QMenu& menu, QWidget* parent) : QToolBar(parent), viewport_(viewport) {
  setIconSize({16, 16});
  add_views(viewport, menu);
  auto* gap = new QWidget;
  gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  addWidget(gap);
  add_tools(viewport, menu);
}

void ViewBar::add_views(Viewport& viewport, QMenu& menu) {
  const std::initializer_list<std::pair<ViewMode, Command>> views{
      {ViewMode::look_around, {tr("Look Around"), Qt::Key_1, "look-around"}},
      {ViewMode::equirect, {tr("Panorama"), Qt::Key_2, "equirect", tr("The whole sphere, equirectangular")}},
      {ViewMode::cube_cross, {tr("Cube"), Qt::Key_3, "cube", tr("The six faces of a cube, unfolded")}},
      {ViewMode::little_planet, {tr("Little Planet"), Qt::Key_4, "planet"}},
      {ViewMode::reframe,
       {tr("Reframe"), Qt::Key_8, "reframe", tr("The virtual camera's flat frame. Drag to aim it")}},
      {ViewMode::sources,
       {tr("Sources"), Qt::Key_5, "cameras", tr("The cameras' own pictures, with crops to drag")}}};
  auto* group = new QActionGroup(this);
  for (const auto& view : views) {
    const ViewMode mode = view.first;
    QAction* action = add_command(menu, this, view.second, [&viewport, mode] { viewport.set_mode(mode); });
    action->setIconText(' ' + action->iconText());
    action->setCheckable(true);
    action->setChecked(viewport.mode() == mode);
    connect(&viewport, &Viewport::mode_changed, action,
            [&viewport, action, mode] { action->setChecked(viewport.mode() == mode); });
    views_ << group->addAction(action);
  }
  points_view_ = add_toggle(
      menu, this,
      {tr("Points"), Qt::Key_6, "points", tr("Two cameras side by side, with their control points")},
      [this](bool) { fit_labels(); });
  points_view_->setIconText(' ' + points_view_->iconText());
  views_ << group->addAction(points_view_);
  depth_view_ = add_toggle(
      menu, this, {tr("Depth"), Qt::Key_7, "page-depth", tr("Distance, disparity and the point cloud")},
      [this](bool) { fit_labels(); });
  depth_view_->setIconText(' ' + depth_view_->iconText());
  views_ << group->addAction(depth_view_);
  addActions(views_);
  connect(&viewport, &Viewport::mode_changed, this, &ViewBar::fit_labels);
}

void ViewBar::add_tools(Viewport& viewport, QMenu& menu) {
  menu.addSeparator();
  auto* tools = new QActionGroup(this);
  const auto add_tool = [&](ToolKind tool, const Command& command) {
    QAction* action = add_toggle(menu, this, command, [&viewport, tool](bool chosen) {
      if (chosen) viewport.set_tool(tool);
    });
    connect(&viewport, &Viewport::tool_changed, action, [&viewport, action, tool] {
      action->setChecked(viewport.panel_tool() == nullptr && viewport.tool() == tool);
    });
    addAction(tools->addAction(action));
    return action;
  };
  add_tool(ToolKind::look, {tr("Look Tool"), Qt::Key_V, "pointer", tr("Drag to look around")});
  move_tool_ = add_tool(ToolKind::move_camera,
                        {tr("Move Tool"), Qt::Key_W, "move", tr("Drag a camera's picture into place")});
  horizon_tool_ = add_toggle(
      menu, this, {tr("Horizon Tool"), Qt::Key_H, "horizon", tr("Drag to level, and to choose the front")},
      [](bool) {});
  addAction(tools->addAction(horizon_tool_));
  tools->actions().front()->setChecked(true);
  connect(tools, &QActionGroup::triggered, this, &ViewBar::leave_points);

  menu.addSeparator();
  addSeparator();
  addAction(add_toggle(menu, this, {tr("Camera &Outlines"), Qt::Key_C, "outlines"},
                       [&viewport](bool shown) { viewport.set_show_outlines(shown); }));
  clipping_ = add_toggle(
      menu, this,
      {tr("Clippin&g"), Qt::Key_Z, "clipping", tr("Stripes where the picture is at white or black")},
      [&viewport](bool shown) { viewport.set_show_clipping(shown); });
  addAction(clipping_);

  menu.addSeparator();
  addSeparator();
  constexpr double kZoomStep = 1.25;
  const auto zoom = [this, &viewport](std::optional<double> factor) {
    return [this, &viewport, factor] {
      if (depth_view_->isChecked()) return depth_zoom_(factor);
      factor ? viewport.zoom(*factor) : viewport.reset_view();
    };
  };
  add_command(menu, this, {tr("Zoom &In")}, zoom(kZoomStep))
      ->setShortcuts({QKeySequence::ZoomIn, Qt::CTRL | Qt::Key_Equal});
  add_command(menu, this, {tr("Zoom O&ut"), QKeySequence::ZoomOut}, zoom(1 / kZoomStep));
  addAction(add_command(menu, this, {tr("&Reset View"), Qt::CTRL | Qt::Key_0, "fit"}, zoom(std::nullopt)));
}

void ViewBar::leave_points() {
  views_.at(static_cast<int>(viewport_.mode()))->setChecked(true);
}

void ViewBar::fit_labels() {
  const bool roomy = width() > 110 * fontMetrics().averageCharWidth();
  for (QAction* action : views_) {
    qobject_cast<QToolButton*>(widgetForAction(action))
        ->setToolButtonStyle(roomy || action->isChecked() ? Qt::ToolButtonTextBesideIcon
                                                          : Qt::ToolButtonIconOnly);
  }
}

void ViewBar::resizeEvent(QResizeEvent* event) {
  fit_labels();
  QToolBar::resizeEvent(event);
}

}  // namespace seamline
