#include "ui/colour_panel/gain_table.h"

#include <QMouseEvent>
#include <QPainter>

#include "app/document/edits/camera_edits.h"
#include "ui/viewport/camera_colour.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr int kNameWidth = 40;
constexpr int kValueWidth = 52;

QString stops_text(double stops) {
  const QString size = QString::number(std::abs(stops), 'f', 2);
  return size == "0.00" ? size : (stops < 0 ? "−" : "+") + size;
}

}  // namespace

GainTable::GainTable(Document& document, QWidget* parent) : QWidget(parent), document_(document) {
  setObjectName("solved values");
  setAccessibleName(tr("Solved values"));
  setToolTip(theme::tooltip(
      tr("Each camera's correction at the playhead, in stops. A graph shows an exposure that changes.")));
}

void GainTable::refresh() {
  rows_ = {{tr("Camera"), tr("Exp."), tr("Temp."), tr("Tint")}};
  QStringList spoken;
  last_seconds_ = 0;
  for (const Camera& camera : document_.project().cameras) {
    const Curve& exposure = camera.correction.exposure_stops;
    const WhiteBalance balance = white_balance(camera.correction, document_.time());
    rows_.append({QString::number(spoken.size()), stops_text(exposure.at(document_.time())),
                  stops_text(balance.warmth), stops_text(balance.tint)});
    spoken << rows_.back().join(' ');
    if (!exposure.keys().empty())
      last_seconds_ = std::max(last_seconds_, exposure.keys().back().time.to_double());
  }
  setAccessibleDescription(spoken.join('\n'));
  setFixedHeight(kRowHeight * static_cast<int>(rows_.size()));
  update();
}

void GainTable::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const std::vector<Camera>& cameras = document_.project().cameras;
  for (int row = 0; row < std::min<qsizetype>(rows_.size(), std::ssize(cameras) + 1); ++row) {
    const int camera = row - 1;
    const QRectF box(0, row * kRowHeight, width(), kRowHeight);
    if (row > 0) {
      painter.setPen(Qt::NoPen);
      painter.setBrush(theme::kRaised);
      if (camera == document_.selected_camera()) painter.drawRoundedRect(box, 3, 3);
      painter.setBrush(camera_colour(camera));
      painter.drawEllipse(QPointF(9, box.center().y()), 3.5, 3.5);
      painter.setPen(QPen(camera_colour(camera), 1.2));
      paint_graph(painter, box.adjusted(kNameWidth, 2, -3 * kValueWidth, -2),
                  cameras[camera].correction.exposure_stops);
    }
    painter.setPen(row == 0 ? theme::kDim : cameras[camera].enabled ? theme::kText : theme::kFaint);
    painter.drawText(box.adjusted(row == 0 ? 0 : 20, 0, 0, 0), Qt::AlignVCenter, rows_[row][0]);
    for (int column = 1; column < 4; ++column) {
      painter.drawText(box.adjusted(0, 0, (column - 3) * kValueWidth - 6, 0),
                       Qt::AlignVCenter | Qt::AlignRight, rows_[row][column]);
    }
  }
}

void GainTable::paint_graph(QPainter& painter, const QRectF& box, const Curve& curve) const {
  const std::vector<Key>& keys = curve.keys();
  if (keys.empty() || last_seconds_ <= 0) return;
  const auto [lowest, highest] = std::ranges::minmax(keys, {}, &Key::value);
  // A small change looks small.
  const double range = std::max(highest.value - lowest.value, 0.5);
  const auto point_at = [&](Rational time) {
    return QPointF(
        box.left() + box.width() * std::clamp(time.to_double() / last_seconds_, 0.0, 1.0),
        box.center().y() - box.height() * (curve.at(time) - (lowest.value + highest.value) / 2) / range);
  };
  QPolygonF line;
  for (int x = 0; x <= box.width(); ++x)
    line << point_at(Rational::from_seconds(last_seconds_ * x / box.width()));
  painter.drawPolyline(line);
  painter.setBrush(theme::kText);
  painter.setPen(Qt::NoPen);
  painter.drawEllipse(point_at(document_.time()), 2, 2);
}

void GainTable::mousePressEvent(QMouseEvent* event) {
  const int camera = event->position().toPoint().y() / kRowHeight - 1;
  if (camera >= 0 && camera < std::ssize(document_.project().cameras)) document_.select_camera(camera);
}

}  // namespace seamline
