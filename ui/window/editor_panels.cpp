// The editor's panels. To add one, give it a Page and a line in add_panels().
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

QDockWidget* Editor::add_panels(JobRunner& jobs, const EditorMenus& menus) {
  // First, because Qt styles every widget again each time that one above it gets a new parent.
  QDockWidget* dock = dock_panels();
  auto* format = new FormatPanel(document_, preview_, jobs, view_bar_->clipping());
  connect(format, &FormatPanel::needed, this, [this] { show_panel(tr("Format")); });
  connect(format, &FormatPanel::address_change_requested, menus.live, &LiveCommands::change_address);
  add_panel(Page::format, format);
  add_panel(Page::calibrate, make_calibrate_panel(jobs, menus));
  add_panel(Page::camera, new CameraPanel(document_));
  add_panel(Page::colour, new ColourPanel(document_, jobs, preview_.device()));
  add_panel(Page::masks, new MasksPanel(document_, jobs, preview_, *viewport_, *menus.masks,
                                        [this] { open_panel(tr("Masks")); }));
  add_panel(Page::frame, new FramePanel(document_, jobs, preview_, *viewport_));
  add_panel(Page::overlays, new OverlayPanel(document_, jobs, preview_.device(), *viewport_));
  add_panel(Page::depth, make_depth_panel(jobs, menus));
  add_panel(Page::output, new OutputPanel(document_, new OutputMonitor(preview_, jobs), menus.export_file));
  add_panel(Page::live, make_live_panel(jobs, *menus.live));
  return dock;
}

void Editor::add_panel(Page page, QWidget* panel) {
  addAction(rail_->add(page, panel));
}

QDockWidget* Editor::dock_panels() {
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
  return add_dock(tr("Panels"), title, content);
}

void Editor::show_panel(const QString& title) {
  rail_->show_panel(title);
}

void Editor::open_panel(const QString& title) {
  rail_->parentWidget()->parentWidget()->show();
  show_panel(title);
}

}  // namespace seamline
