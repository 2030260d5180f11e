#include "ui/timeline/marker_lane.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QPainter>
#include <QToolTip>
#include <algorithm>

#include "app/document/document.h"
#include "app/document/timecode.h"
#include "app/preview/preview.h"
#include "compute/jobs/footage/marks.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr int kHeight = 19;
constexpr double kFlagRadius = 4.5;
constexpr int kLongestName = 200;

}  // namespace

MarkerLane::MarkerLane(TimeAxis& axis, Document& document)
    : Lane(axis, "markers", tr("Markers")), document_(document), name_(new QLineEdit(this)) {
  setFixedHeight(kHeight);
  name_->setObjectName("marker name");
  name_->setAccessibleName(tr("Marker's name"));
  name_->setMaxLength(kLongestName);
  name_->setFont(small_font());
  name_->setStyleSheet("padding: 0 3px");
  name_->hide();
  connect(name_, &QLineEdit::editingFinished, this, &MarkerLane::take_name);
  connect(&document, &Document::changed, this, qOverload<>(&QWidget::update));
  connect(&document, &Document::was_reset, this, [this] {
    renamed_.reset();
    name_->hide();
  });
}

const std::vector<Marker>& MarkerLane::markers() const {
  return document_.project().marks.markers;
}

QRectF MarkerLane::box_of(std::size_t index) const {
  const Marker& marker = markers()[index];
  const double left = x_of_time(marker.time) - kFlagRadius - 1;
  const double limit =
      index + 1 < markers().size() ? x_of_time(markers()[index + 1].time) - kFlagRadius - 2 : width();
  const double flag = 2 * kFlagRadius + 2;
  if (limit - left <= flag) return {left, 0, flag, kHeight - 2};
  const int name = QFontMetrics(small_font()).horizontalAdvance(QString::fromStdString(marker.name));
  return {left, 0, std::min(flag + name + 6, limit - left), kHeight - 2};
}

std::optional<Marker> MarkerLane::marker_at(QPointF position) const {
  for (std::size_t i = markers().size(); i-- > 0;) {
    if (x_of_time(markers()[i].time) - kFlagRadius - 1 > position.x()) continue;
    return position.x() <= box_of(i).right() ? std::optional(markers()[i]) : std::nullopt;
  }
  return std::nullopt;
}

std::optional<Marker> MarkerLane::marker_on(std::int64_t frame) const {
  const auto found = std::ranges::find(
      markers(), frame, [this](const Marker& marker) { return preview().timeline().frame_at(marker.time); });
  return found == markers().end() ? std::nullopt : std::optional(*found);
}

void MarkerLane::add(std::int64_t frame) {
  if (const auto marker = marker_on(frame)) return ask_for_name(*marker);
  auto number = markers().size();
  Marker marker{preview().timeline().time_of(frame)};
  while (marker.name.empty() || std::ranges::count(markers(), marker.name, &Marker::name) > 0)
    marker.name = tr("Marker %1").arg(++number).toStdString();
  document_.edit(tr("Add marker"), [&](Project& project) { put_marker(project.marks, marker); });
}

void MarkerLane::add_at_playhead() {
  add(preview().frame());
}

void MarkerLane::remove(const Marker& marker) {
  document_.edit(tr("Delete marker"), [&](Project& project) { std::erase(project.marks.markers, marker); });
}

void MarkerLane::remove_at_playhead() {
  if (const auto marker = marker_on(preview().frame())) remove(*marker);
}

void MarkerLane::go_to_marker(int direction) {
  std::optional<std::int64_t> found;
  for (const Marker& marker : markers()) {
    const std::int64_t frame = preview().timeline().frame_at(marker.time);
    if ((frame - preview().frame()) * direction > 0 && (direction < 0 || !found)) found = frame;
  }
  if (found) preview().step(*found - preview().frame());
}

void MarkerLane::ask_for_name(const Marker& marker) {
  constexpr int kWidth = 180;
  preview().pause();
  renamed_ = marker;
  name_->setText(QString::fromStdString(marker.name));
  name_->setGeometry(
      std::max(0, std::min(static_cast<int>(x_of_time(marker.time) + kFlagRadius) + 1, width() - kWidth)), 0,
      kWidth, kHeight - 1);
  name_->show();
  name_->selectAll();
  name_->setFocus();
}

void MarkerLane::take_name() {
  const std::optional<Marker> marker = std::exchange(renamed_, std::nullopt);
  if (name_->hasFocus()) setFocus();
  name_->hide();
  if (!marker) return;
  document_.edit(tr("Rename marker"), [&](Project& project) {
    const auto found = std::ranges::find(project.marks.markers, *marker);
    if (found != project.marks.markers.end()) found->name = name_->text().trimmed().toStdString();
  });
}

void MarkerLane::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  const auto marker = marker_at(event->position());
  if (marker) drag_ = Drag{*marker, event->position().x() - x_of_time(marker->time)};
  preview().step((marker ? preview().timeline().frame_at(marker->time) : frame_at(event->position().x())) -
                 preview().frame());
}

void MarkerLane::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) return;
  const double x = event->position().x() - drag_->grip_x;
  if (!drag_->begun) {
    if (std::abs(x - x_of_time(drag_->marker.time)) < 3) return;
    drag_->begun = true;
    document_.begin_gesture();
  }
  const std::int64_t frame = frame_at(x);
  if (marker_on(frame)) return;
  const Marker moved{preview().timeline().time_of(frame), drag_->marker.name};
  document_.edit(tr("Move marker"), [&](Project& project) {
    if (std::erase(project.marks.markers, drag_->marker) > 0) put_marker(project.marks, moved);
  });
  drag_->marker = moved;
  preview().seek(frame);
}

void MarkerLane::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || !drag_) return;
  if (drag_->begun) document_.end_gesture();
  drag_.reset();
}

void MarkerLane::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  if (const auto marker = marker_at(event->position())) return ask_for_name(*marker);
  add(frame_at(event->position().x()));
}

void MarkerLane::keyPressEvent(QKeyEvent* event) {
  if (is_delete(*event)) return remove_at_playhead();
  if (event->key() != Qt::Key_Escape || !renamed_) return Lane::keyPressEvent(event);
  renamed_.reset();
  take_name();
}

bool MarkerLane::event(QEvent* event) {
  if (claim_delete(*event)) return true;
  if (event->type() != QEvent::ToolTip) return Lane::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QString text = tr("Double-click to add a marker");
  if (const auto marker = marker_at(help->pos())) {
    const Timeline& timeline = preview().timeline();
    text = QString::fromStdString(marker->name) + "  ·  " +
           timecode(timeline.frame_at(marker->time), timeline.rate);
  }
  QToolTip::showText(help->globalPos(), theme::tooltip(text), this);
  return true;
}

void MarkerLane::contextMenuEvent(QContextMenuEvent* event) {
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  if (const auto marker = marker_at(event->pos())) {
    menu->addAction(tr("Rename"), this, [=, this] { ask_for_name(*marker); });
    menu->addAction(tr("Delete"), this, [=, this] { remove(*marker); });
  }
  menu->addAction(tr("Delete All Markers"), this, [this] {
    document_.edit(tr("Delete markers"), [](Project& project) { project.marks.markers.clear(); });
  });
  menu->popup(event->globalPos());
}

void MarkerLane::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(small_font());
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::kCanvas);
  painter.drawRoundedRect(track(0, kHeight - 2), 3, 3);
  paint_playhead(painter, 0, kHeight);
  double last_x = 0;
  for (std::size_t i = 0; i < markers().size(); ++i) {
    const double x = x_of_time(markers()[i].time);
    if (x < kMargin || x > width() - kMargin + 1 || std::exchange(last_x, x) == x) continue;
    const bool current = preview().timeline().frame_at(markers()[i].time) == preview().frame();
    painter.setPen(Qt::NoPen);
    painter.setBrush(current ? QColor(Qt::white) : theme::kGood);
    painter.drawPolygon(QPolygonF(
        {{x, 2}, {x + kFlagRadius, 7}, {x + kFlagRadius, 14}, {x - kFlagRadius, 14}, {x - kFlagRadius, 7}}));
    const QRectF name = box_of(i).adjusted(2 * kFlagRadius + 5, 0, 0, 0);
    if (name.width() < 2 * kFlagRadius) continue;
    painter.setPen(current ? theme::kText : theme::kDim);
    painter.drawText(name, Qt::AlignVCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(QString::fromStdString(markers()[i].name),
                                                      Qt::ElideRight, static_cast<int>(name.width())));
  }
}

}  // namespace seamline
