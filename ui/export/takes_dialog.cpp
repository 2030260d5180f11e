#include "ui/export/takes_dialog.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

#include "app/document/paths.h"
#include "ui/export/destination.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/question.h"
#include "ui/widgets/section.h"
#include "ui/widgets/theme.h"

namespace seamline {

TakesDialog::TakesDialog(std::vector<TakeToExport> takes, const ExportQueue& queue, QWidget* parent)
    : QDialog(parent),
      takes_(std::move(takes)),
      queue_(queue),
      preset_(preset_box({})),
      folder_(new QLineEdit(QFileInfo(takes_.front().stem).path())),
      about_(theme::paragraph()),
      message_(theme::paragraph()) {
  setWindowTitle(tr("Export Takes"));
  preset_->setObjectName("Preset");
  preset_->setAccessibleName(tr("Preset"));
  folder_->setObjectName("folder");
  folder_->setAccessibleName(tr("Folder"));
  message_->setObjectName("message");
  QToolButton* browse = theme::tool_button("folder", tr("Choose…"));
  connect(browse, &QToolButton::clicked, this, [this] {
    const QString folder = ask_for_folder(this, {tr("Export to"), folder_->text()});
    if (!folder.isEmpty()) folder_->setText(folder);
  });
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* go = buttons->addButton(tr("Add to queue"), QDialogButtonBox::AcceptRole);
  go->setObjectName("Export");
  theme::set_role(go, "primary");
  connect(buttons, &QDialogButtonBox::accepted, this, &TakesDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(preset_, &QComboBox::activated, this, &TakesDialog::plan);
  connect(folder_, &QLineEdit::textChanged, this, &TakesDialog::plan);

  auto* form = new QFormLayout(this);
  form->setContentsMargins(16, 16, 16, 12);
  form->addRow(Section::row_label(tr("Preset")), preset_);
  form->addRow(QString(), about_);
  form->addRow(Section::row_label(tr("Folder")), side_by_side({folder_, browse}));
  form->addRow(message_);
  form->addRow(buttons);
  setMinimumWidth(580);
  plan();
}

void TakesDialog::plan() {
  const PresetChoice preset = preset_in(*preset_);
  QString typed = folder_->text().trimmed();
  if (typed.startsWith("~/")) typed.replace(0, 1, QDir::homePath());
  const QDir folder(QFileInfo(takes_.front().stem).dir().absoluteFilePath(typed));
  exports_.clear();
  QStringList names;
  for (const TakeToExport& take : takes_) {
    // Takes from different folders may share a name.
    const QString own = QFileInfo(take.stem).fileName();
    QString name = own;
    for (int n = 2; names.contains(name, Qt::CaseInsensitive); ++n)
      name = QString("%1-%2").arg(own, QString::number(n));
    names << name;
    exports_.emplace_back(
        preset ? with_preset(take.project, *preset) : take.project,
        ExportOptions{.path = to_path(suggested_file(folder.filePath(name), preset, take.project, true)),
                      .project_file = take.project_file,
                      .marked = true,
                      .product = preset ? product_of(*preset) : ExportProduct::picture});
  }
  about_->setText(preset_text(preset));
  theme::set_role(message_, "dim");
  const QString first = to_text(exports_.front().second.path.filename());
  message_->setText(takes_.size() == 1 ? first
                                       : tr("%1 and %2 more").arg(first, QString::number(takes_.size() - 1)));
}

void TakesDialog::accept() {
  QStringList taken;
  for (auto& [project, options] : exports_) {
    const DestinationCheck check = check_destination(project, options, 1, queue_);
    if (!check.objection.isEmpty()) {
      theme::set_role(message_, "error");
      return message_->setText(check.objection);
    }
    options.overwrite = check.taken.isEmpty() ? Overwrite::refuse : Overwrite::allow;
    if (!check.taken.isEmpty()) taken << QFileInfo(check.taken).fileName();
  }
  constexpr int kNamesShown = 8;
  const Question replace{.text = tr("Replace %n file(s)?", nullptr, static_cast<int>(taken.size())),
                         .detail = taken.mid(0, kNamesShown).join('\n'),
                         .destroy = tr("Replace")};
  if (taken.isEmpty() || ask(this, replace) == Answer::destroy) QDialog::accept();
}

}  // namespace seamline
