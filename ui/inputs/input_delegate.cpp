#include "ui/inputs/input_delegate.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/viewport/camera_colour.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr int kRowHeight = 60;
constexpr QSize kThumbnail{56, 48};

QRect eye_rect(const QRect& row) {
  return {row.right() - 29, row.top() + 8, 24, 24};
}

void paint_thumbnail(QPainter& painter, const QRect& box, const InputRow& row) {
  painter.setBrush(theme::kCanvas);
  painter.drawRoundedRect(box, 3, 3);
  if (row.failed || row.thumbnail.isNull()) {
    const QIcon symbol =
        row.failed ? theme::icon("warning", theme::kError) : theme::icon("film", theme::kFaint);
    symbol.paint(&painter, QRect(box.center() - QPoint(8, 8), QSize(18, 18)));
    return;
  }
  const QRect part =
      QTransform::fromScale(row.thumbnail.width(), row.thumbnail.height()).mapRect(row.part).toAlignedRect();
  const qreal density = painter.device()->devicePixelRatio();
  QImage picture =
      row.thumbnail.copy(part).scaled(box.size() * density, Qt::KeepAspectRatio, Qt::SmoothTransformation);
  picture.setDevicePixelRatio(density);
  const QSize margin = (box.size() - picture.size() / density) / 2;
  painter.drawImage(box.topLeft() + QPoint(margin.width(), margin.height()), picture);
}

}  // namespace

void InputDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const {
  const InputRow& row = rows_.at(index.row());
  const QRect area = option.rect.adjusted(6, 1, -2, -1);
  const bool hovered = option.state.testFlag(QStyle::State_MouseOver);
  const bool selected = option.state.testFlag(QStyle::State_Selected);
  painter->save();
  painter->setRenderHint(QPainter::Antialiasing);
  painter->setPen(Qt::NoPen);
  if (selected || hovered) {
    painter->setBrush(selected ? theme::kRaised : theme::kRaised.darker(120));
    painter->drawRoundedRect(area, 5, 5);
  }
  theme::icon(row.enabled ? "eye" : "eye-off",
              hovered || selected || !row.enabled ? theme::kDim : theme::kFaint)
      .paint(painter, eye_rect(option.rect).adjusted(4, 4, -4, -4));

  painter->setOpacity(row.enabled ? 1 : 0.4);
  const QRect box(area.topLeft() + QPoint(5, 5), kThumbnail);
  paint_thumbnail(*painter, box, row);

  const QString number = QString::number(index.row());
  const QFontMetrics& metrics = option.fontMetrics;
  const QRect badge(box.right() + 9, area.top() + 11, std::max(16, metrics.horizontalAdvance(number) + 6),
                    16);
  painter->setBrush(camera_colour(index.row()));
  painter->drawRoundedRect(badge, 4, 4);
  QFont small = option.font;
  small.setPointSizeF(small.pointSizeF() * 0.9);
  painter->setFont(QFont(small.families(), -1, QFont::DemiBold).resolve(small));
  painter->setPen(theme::kCanvas);
  painter->drawText(badge, Qt::AlignCenter, number);

  const auto write = [&](const QRect& line, const QString& text, const QFont& font, const QColor& colour) {
    painter->setFont(font);
    painter->setPen(colour);
    painter->drawText(line, Qt::AlignVCenter,
                      painter->fontMetrics().elidedText(text, Qt::ElideMiddle, line.width()));
  };
  write({QPoint(badge.right() + 7, badge.top()), QPoint(eye_rect(option.rect).left(), badge.bottom())},
        row.name, option.font, theme::kText);
  QRect detail(QPoint(badge.left(), badge.bottom() + 5), QPoint(area.right() - 4, badge.bottom() + 21));
  if (row.lamp.isValid()) {
    painter->setPen(Qt::NoPen);
    painter->setBrush(row.lamp);
    painter->drawEllipse(QPointF(detail.left() + 4, detail.center().y() + 0.5), 3.5, 3.5);
    detail.setLeft(detail.left() + 13);
  }
  write(detail, row.detail, small, row.failed || row.lamp == theme::kError ? theme::kError : theme::kDim);
  painter->restore();
}

QSize InputDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const {
  return {kThumbnail.width(), kRowHeight};
}

bool InputDelegate::editorEvent(QEvent* event, QAbstractItemModel* /*model*/,
                                const QStyleOptionViewItem& option, const QModelIndex& index) {
  const auto* mouse = dynamic_cast<QMouseEvent*>(event);
  if (mouse == nullptr || mouse->button() != Qt::LeftButton ||
      !eye_rect(option.rect).contains(mouse->position().toPoint())) {
    return false;
  }
  if (event->type() != QEvent::MouseButtonRelease) emit eye_clicked(index.row());
  return true;
}

}  // namespace seamline
