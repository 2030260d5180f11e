// The editor's panels. To add one, give it a Page and a line in plan_panels().
#include <QAction>
#include <QDockWidget>
#include <QHBoxLayout>
#include <QLabel>
#include <QStackedWidget>

#include "ui/camera_panel/camera_panel.h"
#include "ui/colour_panel/colour_panel.h"
#include "ui/format_panel/format_panel.h"
#include "ui/frame_panel/frame_panel.h"
#include "ui/live_panel/live_commands.h"
#include "ui/masks_panel/masks_panel.h"
#include "ui/output_panel/output_monitor.h"
#include "ui/output_panel/output_panel.h"
#include "ui/overlay_panel/overlay_panel.h"
#include "ui/widgets/theme.h"
#include "ui/window/editor.h"
#include "ui/window/panel_rail.h"
#include "ui/window/view_bar.h"

namespace seamline {

void Editor::plan_panels(JobRunner& jobs, const EditorMenus& menus) {
  plan_panel(Page::format, [this, menus, &jobs] {
    auto* format = new FormatPanel(document_, preview_, jobs, view_bar_->clipping());
    connect(format, &FormatPanel::needed, this, [this] { show_panel(tr("Format")); });
    connect(format, &FormatPanel::address_change_requested, menus.live, &LiveCommands::change_address);
    return format;
  });
  plan_panel(Page::calibrate, [this, menus, &jobs] { return make_calibrate_panel(jobs, menus); });
  plan_panel(Page::camera, [this] { return new CameraPanel(document_); });
  plan_panel(Page::colour, [this, &jobs] { return new ColourPanel(document_, jobs, preview_.device()); });
  plan_panel(Page::masks, [this, menus, &jobs] {
    return new MasksPanel(document_, jobs, preview_, *viewport_, *menus.masks,
                          [this] { open_panel(tr("Masks")); });
  });
  plan_panel(Page::frame, [this, &jobs] { return new FramePanel(document_, jobs, preview_, *viewport_); });
  plan_panel(Page::overlays,
             [this, &jobs] { return new OverlayPanel(document_, jobs, preview_.device(), *viewport_); });
  plan_panel(Page::depth, [this, menus, &jobs] { return make_depth_panel(jobs, menus); });
  plan_panel(Page::output, [this, menus, &jobs] {
    return new OutputPanel(document_, new OutputMonitor(preview_, jobs), menus.export_file);
  });
  plan_panel(Page::live, [this, menus, &jobs] { return make_live_panel(jobs, *menus.live); });
}

void Editor::plan_panel(Page page, std::function<QWidget*()> make) {
  to_build_.emplace_back([this, page, make = std::move(make)] { addAction(rail_->add(page, make())); });
}

void Editor::dock_panels() {
  rail_->panels()->setMinimumWidth(324);
  auto* content = new QWidget;
  auto* row = new QHBoxLayout(content);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(rail_->panels());
  row->addWidget(rail_);
  QLabel* title = theme::label({}, "title");
  connect(rail_, &QTabBar::currentChanged, title,
          [this, title](int index) { title->setText(rail_->tabText(index)); });
  panels_dock_ = add_dock(tr("Panels"), title, content);
}

void Editor::show_panel(const QString& title) {
  first_panel_ = title;
  rail_->show_panel(title);
}

void Editor::open_panel(const QString& title) {
  panels_dock_->show();
  show_panel(title);
}

}  // namespace seamline
