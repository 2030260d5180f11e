#include "ui/widgets/question.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QFileInfo>
#include <QMessageBox>
#include <QPushButton>

#include "ui/widgets/theme.h"

namespace seamline {

Answer ask(QWidget* parent, const Question& question) {
  QMessageBox box(QMessageBox::NoIcon, QApplication::applicationDisplayName(), {}, QMessageBox::Cancel,
                  parent);
  box.setTextFormat(Qt::RichText);
  box.setText(QString("<p><b>%1</b></p><p>%2</p>")
                  .arg(question.text.toHtmlEscaped(), question.detail.toHtmlEscaped()));
  const QPushButton* destroy = box.addButton(question.destroy, QMessageBox::DestructiveRole);
  box.setDefaultButton(QMessageBox::Cancel);
  if (!question.accept.isEmpty()) {
    box.setDefaultButton(box.addButton(question.accept, QMessageBox::AcceptRole));
    theme::set_role(box.defaultButton(), "primary");
  }
  box.exec();
  if (box.clickedButton() == destroy) return Answer::destroy;
  return box.buttonRole(box.clickedButton()) == QMessageBox::AcceptRole ? Answer::accept : Answer::cancel;
}

bool may_replace(QWidget* parent, const QString& file) {
  const QFileInfo info(file);
  return !info.exists() ||
         ask(parent, {.text = QMessageBox::tr("Replace %1?").arg(info.fileName()),
                      .detail = QMessageBox::tr("It exists already in %1.").arg(info.path()),
                      .destroy = QMessageBox::tr("Replace")}) == Answer::destroy;
}

void finish_typing() {
  if (auto* field = qobject_cast<QAbstractSpinBox*>(QApplication::focusWidget())) field->clearFocus();
}

}  // namespace seamline
