#include "ui/overlay_panel/overlay_list.h"

#include <QHBoxLayout>
#include <QKeyEvent>
#include <QListWidget>
#include <QSignalBlocker>
#include <QToolButton>

#include "app/document/document.h"
#include "app/document/paths.h"
#include "ui/overlay_panel/overlay_files.h"
#include "ui/overlay_panel/overlay_tool.h"
#include "ui/widgets/theme.h"

namespace seamline {

OverlayList::OverlayList(Document& document, const OverlayFiles& files, OverlayTool& tool)
    : document_(document),
      files_(files),
      tool_(tool),
      list_(new QListWidget),
      raise_(theme::tool_button("chevron-up", tr("Bring forward"))),
      lower_(theme::tool_button("chevron-down", tr("Send backward"))) {
  constexpr int kHeight = 92;
  list_->setObjectName("overlays");
  list_->setAccessibleName(tr("Overlays"));
  list_->setTextElideMode(Qt::ElideMiddle);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  list_->setFixedHeight(kHeight);
  list_->setStyleSheet(
      QString("QListView::item { padding: 3px; } QListView::item:selected { background: %1; color: %2; }")
          .arg(theme::kLine.name(), theme::kText.name()));
  list_->installEventFilter(this);
  QToolButton* remove = theme::tool_button("remove", tr("Remove overlay"));
  auto* buttons = new QVBoxLayout;
  buttons->setSpacing(2);
  for (QToolButton* button : {raise_, lower_, remove}) {
    button->setObjectName(button->accessibleName());
    button->setFocusPolicy(Qt::TabFocus);
    buttons->addWidget(button);
  }
  buttons->addStretch();
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(4);
  row->addWidget(list_, 1);
  row->addLayout(buttons);

  connect(raise_, &QToolButton::clicked, this, [this] { shift(1); });
  connect(lower_, &QToolButton::clicked, this, [this] { shift(-1); });
  connect(remove, &QToolButton::clicked, &tool_, &OverlayTool::remove_selected);
  connect(list_, &QListWidget::currentRowChanged, this, [this](int index) {
    if (index >= 0) tool_.select(flipped(index));
  });
  connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
    const bool on = item->checkState() == Qt::Checked;
    const int overlay = flipped(list_->row(item));
    document_.edit(on ? tr("Show overlay") : tr("Hide overlay"),
                   [&](Project& project) { project.overlays.at(overlay).enabled = on; });
  });
}

int OverlayList::flipped(int index) const {
  return list_->count() - 1 - index;
}

void OverlayList::shift(int direction) {
  const int from = tool_.selected();
  document_.edit(direction > 0 ? tr("Bring forward") : tr("Send backward"), [&](Project& project) {
    std::swap(project.overlays.at(from), project.overlays.at(from + direction));
  });
  tool_.select(from + direction);
}

bool OverlayList::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
    return QWidget::eventFilter(watched, event);
  // The window would take these for removing a camera and for playing.
  const int key = static_cast<const QKeyEvent*>(event)->key();
  if (key != Qt::Key_Delete && key != Qt::Key_Space) return false;
  event->accept();
  const bool removes = event->type() == QEvent::KeyPress && key == Qt::Key_Delete;
  if (removes) tool_.remove_selected();
  return removes || event->type() == QEvent::ShortcutOverride;
}

void OverlayList::show_project(const Project& project) {
  const QSignalBlocker quiet(list_);
  const int count = static_cast<int>(project.overlays.size());
  while (list_->count() > count) delete list_->item(count);
  while (list_->count() < count) list_->addItem(QString());
  for (int i = 0; i < count; ++i) {
    const Overlay& overlay = project.overlays[i];
    const bool unusable = !files_.facts(asset_name(overlay)).error.isEmpty();
    QListWidgetItem& item = *list_->item(flipped(i));
    item.setText(to_text(overlay.file.filename()));
    item.setToolTip(theme::tooltip(to_text(overlay.file)));
    item.setCheckState(overlay.enabled ? Qt::Checked : Qt::Unchecked);
    item.setForeground(unusable ? theme::kError : overlay.enabled ? theme::kText : theme::kDim);
  }
  const int selected = tool_.selected();
  if (selected >= 0) list_->setCurrentRow(flipped(selected));
  raise_->setEnabled(selected >= 0 && selected < count - 1);
  lower_->setEnabled(selected > 0);
}

}  // namespace seamline
