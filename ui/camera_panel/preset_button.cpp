#include "ui/camera_panel/preset_button.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QVBoxLayout>
#include <algorithm>

#include "app/document/document.h"
#include "compute/core/error.h"
#include "compute/jobs/setup/preset_library.h"
#include "ui/widgets/question.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// Why the work failed; empty if it did not.
QString failure_of(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const Error& error) {
    return theme::sentence(QString::fromUtf8(error.what()));
  }
}

}  // namespace

PresetButton::PresetButton(Document& document, const QString& text, QWidget* parent)
    : QPushButton(text, parent), document_(document) {
  setObjectName(text);
  setFocusPolicy(Qt::TabFocus);
  setToolTip(theme::tooltip(
      tr("Gives every camera the lens and the pose that it has in a common rig, or in one that you saved.")));
  setMenu(new QMenu(this));
  menu()->setToolTipsVisible(true);
  connect(menu(), &QMenu::aboutToShow, this, &PresetButton::fill_menu);
}

void PresetButton::fill_menu() {
  menu()->clear();
  qDeleteAll(menu()->findChildren<QMenu*>());
  auto* deletions = new QMenu(tr("Delete a Preset"), menu());
  for (const Preset& preset : presets()) {
    if (preset.own && deletions->isEmpty()) menu()->addSeparator();
    const QString title = theme::button_text(QString::fromStdString(preset.title));
    const auto apply = [name = preset.name](Project& project) { apply_preset(project, name); };
    QAction* action =
        menu()->addAction(title, this, [=, this] { document_.edit(tr("Arrange as a rig"), apply); });
    Project trial = document_.project();
    const QString objection = failure_of([&] { apply(trial); });
    action->setEnabled(objection.isEmpty());
    action->setToolTip(theme::tooltip(objection));
    if (preset.own) deletions->addAction(title, this, [this, name = preset.name] { remove(name); });
  }
  menu()->addSeparator();
  menu()->addAction(tr("Save as a Preset…"), this, &PresetButton::save);
  menu()->addMenu(deletions)->setEnabled(!deletions->isEmpty());
}

void PresetButton::save() {
  QDialog dialog(this);
  dialog.setWindowTitle(tr("Save as a preset"));
  dialog.setMinimumWidth(360);
  auto* name = new QLineEdit;
  name->setObjectName("Preset name");
  name->setPlaceholderText(tr("Name"));
  QLabel* problem = theme::paragraph({}, "error");
  problem->setObjectName("problem");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
  theme::set_role(buttons->button(QDialogButtonBox::Save), "primary");
  auto* column = new QVBoxLayout(&dialog);
  column->addWidget(theme::paragraph(
      tr("A preset keeps the cameras' lenses, poses and masks, for other takes of this rig.")));
  column->addWidget(name);
  column->addWidget(problem);
  column->addWidget(buttons);

  connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
  connect(buttons, &QDialogButtonBox::accepted, &dialog, [&] {
    const std::string wanted = name->text().trimmed().toStdString();
    const bool taken = std::ranges::any_of(
        presets(), [&](const Preset& preset) { return preset.own && preset.name == wanted; });
    const Question replace{.text = tr("Replace the preset %1?").arg(name->text().trimmed()),
                           .destroy = tr("Replace")};
    if (taken && ask(&dialog, replace) != Answer::destroy) return;
    problem->setText(failure_of(
        [&] { save_preset(document_.project(), wanted, taken ? Overwrite::allow : Overwrite::refuse); }));
    if (problem->text().isEmpty()) dialog.accept();
  });
  dialog.exec();
}

void PresetButton::remove(const std::string& name) {
  const Question question{.text = tr("Delete the preset %1?").arg(QString::fromStdString(name)),
                          .detail = tr("Projects that were made from it stay as they are."),
                          .destroy = tr("Delete")};
  if (ask(this, question) != Answer::destroy) return;
  if (const QString reason = failure_of([&] { delete_preset(name); }); !reason.isEmpty())
    emit document_.refused(reason);
}

}  // namespace seamline
