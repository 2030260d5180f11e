#include "ui/widgets/form_dialog.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "compute/core/error.h"
#include "compute/core/secrets.h"
#include "ui/widgets/theme.h"

namespace seamline {

FormDialog::FormDialog(QWidget* parent, const QString& title, const QString& accept_text)
    : QDialog(parent),
      form_(new QFormLayout),
      error_(theme::paragraph({}, "error")),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Cancel)) {
  setWindowTitle(title);
  setObjectName(title);
  QPushButton* go = buttons_->addButton(accept_text, QDialogButtonBox::AcceptRole);
  go->setObjectName(accept_text);
  theme::set_role(go, "primary");
  buttons_->button(QDialogButtonBox::Cancel)->setObjectName("Cancel");
  connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
  error_->setObjectName("error");
  form_->setHorizontalSpacing(12);
  form_->setVerticalSpacing(6);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(16, 16, 16, 14);
  column->setSpacing(10);
  column->setSizeConstraint(QLayout::SetFixedSize);
  column->addStrut(540);
  column->addLayout(form_);
  column->addWidget(error_);
  column->addWidget(buttons_);
  error_->hide();
  // Only now does the button know its dialog, which would otherwise give Enter to Cancel.
  go->setDefault(true);
}

void FormDialog::add_row(const QString& label, QWidget* field, const QString& tooltip) {
  if (field->objectName().isEmpty()) field->setObjectName(label);
  field->setAccessibleName(label);
  field->setToolTip(theme::tooltip(tooltip));
  form_->addRow(theme::label(label, "dim"), field);
}

bool FormDialog::run(std::function<void()> take) {
  take_ = std::move(take);
  return exec() == Accepted;
}

void FormDialog::accept() {
  try {
    take_();
    QDialog::accept();
  } catch (const Error& error) {
    error_->setText(theme::sentence(QString::fromStdString(redacted(error.what()))));
    error_->show();
  }
}

QLineEdit* text_field(const QString& name, const QString& placeholder) {
  auto* field = new QLineEdit;
  field->setObjectName(name);
  field->setAccessibleName(name);
  field->setPlaceholderText(placeholder);
  return field;
}

QLineEdit* secret_field(const QString& name, const QString& placeholder) {
  QLineEdit* field = text_field(name, placeholder);
  field->setEchoMode(QLineEdit::Password);
  return field;
}

void on_whole_text(QLineEdit* field, const std::function<void()>& hide) {
  QObject::connect(field, &QLineEdit::editingFinished, field, hide);
  QObject::connect(field, &QLineEdit::textChanged, field,
                   [hide, before = field->text()](const QString& text) mutable {
                     // A key changes the length by one, or replaces all with one letter.
                     const qsizetype added = text.size() - std::exchange(before, text).size();
                     if (added > 1) hide();
                   });
}

}  // namespace seamline
