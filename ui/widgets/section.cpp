#include "ui/widgets/section.h"

#include <QLabel>
#include <QPushButton>
#include <QSettings>
#include <QVBoxLayout>

#include "ui/widgets/scrolling.h"
#include "ui/widgets/theme.h"

namespace seamline {

Section::Section(const QString& title, bool open, QWidget* parent) : QWidget(parent), rows_(new QVBoxLayout) {
  auto* header = new QPushButton(title);
  header->setObjectName(title);
  theme::set_role(header, "section");
  header->setFocusPolicy(Qt::TabFocus);
  auto* body = new QWidget;
  body->setLayout(rows_);
  rows_->setContentsMargins(12, 0, 8, 10);
  rows_->setSpacing(4);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(header);
  column->addWidget(body);

  const QString key = "sections/" + title;
  const auto show = [=](bool shown) {
    body->setVisible(shown);
    header->setIcon(theme::icon(shown ? "chevron-down" : "chevron-right", theme::kDim));
  };
  show(QSettings().value(key, open).toBool());
  connect(header, &QPushButton::clicked, this, [=, this] {
    show(body->isHidden());
    QSettings().setValue(key, !body->isHidden());
    if (!body->isHidden()) bring_into_view(this);
  });
}

void Section::add(QWidget* widget) {
  rows_->addWidget(widget);
}

QWidget* Section::add_row(const QString& label, QWidget* field, const QString& tooltip) {
  QWidget* row = side_by_side({row_label(label), field});
  row->layout()->setSpacing(2);
  row->setToolTip(theme::tooltip(tooltip));
  field->setObjectName(label);
  field->setAccessibleName(label);
  add(row);
  return row;
}

QLabel* Section::row_label(const QString& text) {
  QLabel* label = theme::label(text, "dim");
  label->setFixedWidth(label->fontMetrics().horizontalAdvance("Temperature") + 8);
  return label;
}

QWidget* side_by_side(std::initializer_list<QWidget*> widgets) {
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins({});
  layout->setSpacing(6);
  for (QWidget* widget : widgets) layout->addWidget(widget);
  return row;
}

}  // namespace seamline
