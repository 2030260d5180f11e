// How the keyframe lane and its titles are drawn.
#include <QPainter>
#include <QScrollBar>

#include "app/document/document.h"
#include "app/preview/preview.h"
#include "ui/timeline/key_lane.h"
#include "ui/timeline/time_axis.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

class KeyTitles : public QWidget {
 public:
  explicit KeyTitles(const KeyLane& lane) : lane_(lane) {
    connect(&lane, &KeyLane::state_changed, this, qOverload<>(&QWidget::update));
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    int top = 0;
    for (const QString& title : lane_.titles()) {
      Lane::paint_title(painter, QRect(0, top, width(), KeyLane::kRowHeight - 2), title);
      top += KeyLane::kRowHeight;
    }
  }

 private:
  const KeyLane& lane_;
};

}  // namespace

QWidget* KeyLane::make_titles() const {
  return new KeyTitles(*this);
}

void KeyLane::paint_key(QPainter& painter, const Keyframe& key) const {
  const Project& project = document_.project();
  const QPointF at = point_of(key);
  if (at.x() < kMargin || at.y() < 0 || at.y() > height()) return;
  const double from = key.track.parameter ? at.x() : fade_x(key);
  if (from > width() - kMargin + 1) return;
  const QColor colour = colour_of(key.track);
  const bool off = key.track.is_stroke() &&
                   project.cameras[key.track.camera].strokes[key.track.stroke].strength.at(key.time) < 0.5;
  if (at.x() - from > 1) {
    const double foot = at.y() + kRowHeight / 2.0 - 2;
    QColor wash = colour;
    wash.setAlpha(is_selected(key) ? 130 : 70);
    painter.setPen(Qt::NoPen);
    painter.setBrush(wash);
    painter.drawPolygon(
        QPolygonF({{from, foot}, {off ? from : at.x(), foot - kRowHeight + 4}, {at.x(), foot}}));
  }
  // A key at which a stroke is off is hollow.
  const QColor ink = is_selected(key) ? QColor(Qt::white) : colour;
  painter.setPen(QPen(off ? ink : theme::kCanvas, 1.2));
  painter.setBrush(off ? theme::kCanvas : ink);
  const QPointF across(kMarkRadius, 0);
  const QPointF down(0, kMarkRadius);
  const QRectF box(at - 0.8 * (across + down), at + 0.8 * (across + down));
  switch (key.track.parameter ? easing_of(project, *key.track.parameter, key.time) : Easing::linear) {
    case Easing::linear:
      return painter.drawPolygon(QPolygonF({at - across, at - down, at + across, at + down}));
    case Easing::smooth: return painter.drawEllipse(box);
    case Easing::hold: return painter.drawRect(box);
  }
}

void KeyLane::paint_graphs(QPainter& painter) {
  const Timeline& timeline = preview().timeline();
  const auto seconds = [&](double frames) {
    return timeline.start_seconds.to_double() + frames / timeline.rate.to_double();
  };
  for (int top = 0; top < height(); top += kRowHeight) {
    KeyRow& row = rows_.at(row_at(top));
    const QRect area = track(top, kRowHeight - 2).toRect();
    if (!row.parameter) continue;
    if (row.graph.size() != area.size() * devicePixelRatio()) {
      row.graph = graph_of(row, seconds(axis().first()), seconds(axis().first() + axis().span()), area.size(),
                           devicePixelRatio());
    }
    painter.drawPixmap(area.topLeft(), row.graph);
  }
}

void KeyLane::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::kCanvas);
  for (int top = 0; top < height(); top += kRowHeight)
    painter.drawRoundedRect(track(top, kRowHeight - 2), 3, 3);
  if (preview().timeline().frame_count <= 1) return;
  painter.setClipRect(track(0, height()).adjusted(-kReach, 0, kReach, 0));
  paint_graphs(painter);
  paint_playhead(painter, 0, height());
  // A long take has many keys to a pixel, and one of them says as much.
  const auto paint_all = [&](const std::vector<Keyframe>& keys) {
    std::vector<double> last_x(rows_.size(), -kMarkRadius);
    for (const Keyframe& key : keys) {
      const double x = point_of(key).x();
      if (double& last = last_x.at(row_of(key.track)); x - last >= 2) {
        last = x;
        paint_key(painter, key);
      }
    }
  };
  paint_all(keys_);
  paint_all(selection_);
  if (drag_ && drag_->begun && drag_->hit.grip == Grip::band)
    painter.fillRect(band_of(*drag_), QColor(255, 255, 255, 30));
}

}  // namespace seamline
