#pragma once

#include <QWidget>

class QLabel;
class QVBoxLayout;

namespace seamline {

/// A titled group of rows that folds away, and remembers whether it was open.
class Section : public QWidget {
 public:
  explicit Section(const QString& title, bool open = true, QWidget* parent = nullptr);

  void add(QWidget* widget);
  /// Returns the whole row, so that it can be hidden.
  QWidget* add_row(const QString& label, QWidget* field, const QString& tooltip = {});

  /// A label as wide as every other row's.
  [[nodiscard]] static QLabel* row_label(const QString& text);

 private:
  QVBoxLayout* rows_;
};

/// Widgets side by side, sharing the width of one row.
[[nodiscard]] QWidget* side_by_side(std::initializer_list<QWidget*> widgets);

}  // namespace seamline
