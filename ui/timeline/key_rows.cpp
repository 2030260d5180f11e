#include "ui/timeline/key_rows.h"

#include <QCoreApplication>
#include <QPainter>
#include <algorithm>

#include "ui/viewport/camera_colour.h"
#include "ui/widgets/theme.h"

namespace seamline {

std::vector<KeyRow> key_rows(const Project& project, const std::vector<KeyRow>& before) {
  std::vector<KeyRow> rows{{QCoreApplication::translate("seamline::KeyLane", "Seams")}};
  if (std::ranges::any_of(project.cameras, [](const Camera& camera) { return !camera.strokes.empty(); }))
    rows.push_back({QCoreApplication::translate("seamline::KeyLane", "Strokes")});
  for (const Parameter& parameter : parameters_of(project)) {
    if (!is_animated(project, parameter)) continue;
    KeyRow& row = rows.emplace_back(KeyRow{name_of(parameter), parameter, is_baked(project, parameter)});
    for (const Curve* curve : curves_of(project, parameter)) row.curves.push_back(*curve);
    const auto old = std::ranges::find(before, row.parameter, &KeyRow::parameter);
    if (old != before.end() && old->curves == row.curves) row.graph = old->graph;
  }
  return rows;
}

QColor colour_of(const KeyTrack& track) {
  if (!track.parameter) return track.is_seams() ? theme::kAccent : camera_colour(track.camera);
  return is_of_camera(*track.parameter) ? camera_colour(track.parameter->owner) : theme::kWarning;
}

QPixmap graph_of(const KeyRow& row, double from_seconds, double to_seconds, QSize size, double pixel_ratio) {
  constexpr int kStep = 2;
  constexpr double kInset = 2.5;
  QPixmap graph(size * pixel_ratio);
  graph.setDevicePixelRatio(pixel_ratio);
  graph.fill(Qt::transparent);
  QPainter painter(&graph);
  painter.setRenderHint(QPainter::Antialiasing);
  QColor ink = colour_of({.parameter = row.parameter});
  ink.setAlpha(140);
  painter.setPen(QPen(ink, 0));
  for (const Curve& curve : row.curves) {
    if (curve.keys().empty()) continue;
    QPolygonF line;
    for (int x = 0; x <= size.width(); x += kStep) {
      const double seconds = std::lerp(from_seconds, to_seconds, 1.0 * x / size.width());
      line << QPointF(x, curve.at(Rational::from_seconds(seconds)));
    }
    // By its keys, so that scrolling keeps the scale; but a baked curve's detail shows on zooming in.
    const auto [low, high] = [&] {
      if (row.baked) return std::pair(line.boundingRect().top(), line.boundingRect().bottom());
      const auto [least, most] = std::ranges::minmax(curve.keys(), {}, &Key::value);
      return std::pair(least.value, most.value);
    }();
    if (high <= low) continue;
    for (QPointF& point : line)
      point.setY(std::lerp(size.height() - kInset, kInset, (point.y() - low) / (high - low)));
    painter.drawPolyline(line);
  }
  return graph;
}

}  // namespace seamline
