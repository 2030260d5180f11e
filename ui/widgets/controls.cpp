#include "ui/widgets/controls.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QSettings>

#include "ui/widgets/theme.h"

namespace seamline {

QCheckBox* tick_box(const QString& text, const QString& tooltip) {
  auto* box = new QCheckBox(text);
  box->setObjectName(text);
  box->setToolTip(theme::tooltip(tooltip));
  box->setFocusPolicy(Qt::TabFocus);
  return box;
}

QCheckBox* add_tick(Panel& panel, Section* section, const QString& text, const QString& tooltip,
                    Panel::Read<bool> read, Panel::Write<bool> write) {
  QCheckBox* box = tick_box(text, tooltip);
  section->add(box);
  panel.on_refresh([box, read = std::move(read)](const Project& project) { box->setChecked(read(project)); });
  QObject::connect(box, &QCheckBox::clicked, &panel, [&panel, text, write = std::move(write)](bool on) {
    panel.document().edit(text, [&](Project& project) { write(project, on); });
  });
  return box;
}

void show_items(QComboBox* box, const QStringList& items, int current) {
  QStringList shown;
  for (int i = 0; i < box->count(); ++i) shown << box->itemText(i);
  if (shown != items) {
    box->clear();
    box->addItems(items);
  }
  box->setCurrentIndex(current);
}

QStringList camera_titles(const Project& project) {
  QStringList titles;
  for (int i = 0; i < std::ssize(project.cameras); ++i) titles << camera_title(project, i);
  return titles;
}

QAction* add_remembered_toggle(QMenu& menu, QObject* owner, const Command& command, const char* setting,
                               const std::function<void(bool)>& set) {
  QAction* action = add_toggle(menu, owner, command, set);
  action->setChecked(QSettings().value(setting, true).toBool());
  set(action->isChecked());
  QObject::connect(action, &QAction::triggered, owner,
                   [setting](bool on) { QSettings().setValue(setting, on); });
  return action;
}

}  // namespace seamline
