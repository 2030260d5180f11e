#pragma once

#include <QImage>
#include <QStyledItemDelegate>
#include <vector>

namespace seamline {

/// What the list shows of one camera.
struct InputRow {
  QString name;
  QString detail;
  bool failed = false;
  bool enabled = true;
  QColor lamp;  ///< Of a live source's state; invalid for a file.
  QImage thumbnail;
  QRectF part{0, 0, 1, 1};  ///< Of the thumbnail that the camera uses, as fractions.
  bool operator==(const InputRow&) const = default;
};

/// Draws a camera's thumbnail, number, file and state, and the eye that switches it on and off.
class InputDelegate : public QStyledItemDelegate {
  Q_OBJECT

 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  /// True if they differ from those before.
  bool set_rows(const std::vector<InputRow>& rows) { return std::exchange(rows_, rows) != rows; }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 signals:
  void eye_clicked(int camera);

 protected:
  bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override;

 private:
  std::vector<InputRow> rows_;
};

}  // namespace seamline
