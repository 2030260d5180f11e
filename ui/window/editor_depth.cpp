// The editor's part in depth: the view and its panel.
#include <QAction>
#include <QStackedWidget>

#include "app/document/edits/depth_edits.h"
#include "ui/depth_panel/depth_panel.h"
#include "ui/depth_panel/depth_view.h"
#include "ui/viewport/viewport.h"
#include "ui/window/editor.h"
#include "ui/window/view_bar.h"

namespace seamline {

QWidget* Editor::make_depth_panel(JobRunner& jobs, const EditorMenus& menus) {
  auto* view = new DepthView(preview_);
  views_->addWidget(view);
  QAction* show = view_bar_->depth_view();
  view_bar_->set_depth_zoom([view](std::optional<double> factor) { view->zoom(factor); });
  connect(show, &QAction::toggled, view, [this, view](bool shown) {
    if (shown) document_.edit(tr("Stereo pair"), find_stereo_pair);
    views_->setCurrentWidget(shown ? static_cast<QWidget*>(view) : viewport_);
    views_->currentWidget()->setFocus();
    if (shown) show_panel(tr("Depth"));
  });
  // Later, so that it follows the return to the viewport.
  const auto greet = [this, view, show] {
    QMetaObject::invokeMethod(
        view,
        [this, view, show] {
          view->start_afresh();
          if (is_stereo_project(document_.project())) show->setChecked(true);
        },
        Qt::QueuedConnection);
  };
  connect(&document_, &Document::was_reset, view, greet);
  greet();

  auto* panel = new DepthPanel(document_, {jobs, *view, show, menus.suggested_stem});
  connect(panel, &DepthPanel::noticed, this, &Editor::noticed);
  return panel;
}

bool Editor::exports_depth() const {
  return findChild<DepthPanel*>()->exporting();
}

}  // namespace seamline
