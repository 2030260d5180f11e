#include "ui/window/shortcut_list.h"

#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "ui/widgets/theme.h"

namespace seamline {
namespace {

void add_keys(const QMenu& menu, QTreeWidgetItem& group) {
  for (const QAction* action : menu.actions()) {
    if (action->menu() != nullptr) add_keys(*action->menu(), group);
    QStringList keys;
    for (const QKeySequence& key : action->shortcuts()) keys << key.toString(QKeySequence::NativeText);
    // Its object name is its text without what changes, such as the step that Undo would take back.
    if (!keys.isEmpty()) new QTreeWidgetItem(&group, {action->objectName(), keys.join("  ·  ")});
  }
}

void show_matches(const QTreeWidget& tree, const QString& words) {
  for (int i = 0; i < tree.topLevelItemCount(); ++i) {
    QTreeWidgetItem& group = *tree.topLevelItem(i);
    bool any = false;
    for (int j = 0; j < group.childCount(); ++j) {
      QTreeWidgetItem& row = *group.child(j);
      const QStringList texts{group.text(0), row.text(0), row.text(1)};
      row.setHidden(texts.filter(words.trimmed(), Qt::CaseInsensitive).isEmpty());
      any |= !row.isHidden();
    }
    group.setHidden(!any);
  }
}

}  // namespace

ShortcutList::ShortcutList(const QMenuBar& menus, QWidget* parent) : QDialog(parent) {
  setWindowTitle(tr("Keyboard Shortcuts"));
  setAttribute(Qt::WA_DeleteOnClose);
  auto* search = new QLineEdit;
  search->setPlaceholderText(tr("Search"));
  search->setAccessibleName(tr("Search"));
  auto* tree = new QTreeWidget;
  tree->setAccessibleName(windowTitle());
  tree->setColumnCount(2);
  tree->setHeaderHidden(true);
  tree->setRootIsDecorated(false);
  tree->setItemsExpandable(false);
  tree->header()->setStretchLastSection(false);
  tree->header()->setSectionResizeMode(0, QHeaderView::Stretch);
  tree->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
  for (const QAction* title : menus.actions()) {
    auto* group = new QTreeWidgetItem(tree, {title->iconText()});
    group->setForeground(0, theme::kAccent);
    add_keys(*title->menu(), *group);
  }
  tree->expandAll();
  show_matches(*tree, {});
  connect(search, &QLineEdit::textChanged, tree,
          [tree](const QString& words) { show_matches(*tree, words); });

  auto* column = new QVBoxLayout(this);
  column->addWidget(search);
  column->addWidget(tree, 1);
  column->addWidget(theme::paragraph(
      tr("Tab reaches every control. Each tool says its own keys at the foot of the picture.")));
  resize(480, 640);
}

}  // namespace seamline
