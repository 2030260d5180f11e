#include "ui/calibrate_panel/evidence_overlay.h"

#include <QPainter>
#include <algorithm>
#include <glm/glm.hpp>

#include "app/document/edits/point_edits.h"
#include "compute/core/geometry.h"
#include "compute/core/to_glm.h"
#include "ui/calibrate_panel/error_scale.h"
#include "ui/viewport/ink.h"
#include "ui/viewport/stage.h"

namespace seamline {
namespace {

using kernels::kPi;

constexpr int kMapWidth = 180;
constexpr int kMapHeight = kMapWidth / 2;
constexpr double kCell = kPi / kMapHeight;
/// How far a point vouches for the overlap around it.
constexpr double kReach = glm::radians(12.0);

/// In cells, whose centres are whole numbers.
glm::dvec2 place_of(const glm::dvec3& direction) {
  const glm::dvec2 bearing = bearing_of(direction);
  return glm::dvec2(bearing.x + kPi, kPi / 2 - bearing.y) / kCell - 0.5;
}

Vector direction_of(int x, int y) {
  const double yaw = (x + 0.5) * kCell - kPi;
  const double pitch = kPi / 2 - (y + 0.5) * kCell;
  return {std::sin(yaw) * std::cos(pitch), -std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
}

QImage bare_overlaps(const Project& project, Rational time,
                     const std::vector<std::optional<PointError>>& points) {
  std::vector<CameraSight> sights;
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    if (project.cameras[i].enabled) sights.emplace_back(project, i, time);
  }
  QImage map(kMapWidth, kMapHeight, QImage::Format_Alpha8);
  const double near = std::cos(kReach);
  for (int y = 0; y < kMapHeight; ++y) {
    const double height = direction_of(0, y).y;
    std::vector<Vector> in_band;
    for (const auto& point : points) {
      if (point && std::abs(point->direction.y - height) < kReach) in_band.push_back(point->direction);
    }
    for (int x = 0; x < kMapWidth; ++x) {
      const Vector cell = direction_of(x, y);
      const auto sees = [&](const CameraSight& sight) { return sight.pixel_of(cell).has_value(); };
      const bool bare =
          std::ranges::none_of(in_band, [&](const Vector& point) { return dot(point, cell) > near; }) &&
          std::ranges::count_if(sights, sees) > 1;
      map.scanLine(y)[x] = bare ? 255 : 0;
    }
  }
  return map;
}

double bilinear(const QImage& map, glm::dvec2 place) {
  const glm::ivec2 low(glm::floor(place));
  const glm::dvec2 part = glm::fract(place);
  const auto row = [&](int y) {
    const uchar* cells = map.scanLine(std::clamp(y, 0, kMapHeight - 1));
    return glm::mix<double>(cells[(low.x + kMapWidth) % kMapWidth], cells[(low.x + 1) % kMapWidth], part.x);
  };
  return glm::mix(row(low.y), row(low.y + 1), part.y);
}

QImage stripes() {
  constexpr int kPeriod = 10;
  QImage tile(kPeriod, kPeriod, QImage::Format_ARGB32);
  QColor line = theme::kWarning;
  line.setAlpha(150);
  for (int y = 0; y < kPeriod; ++y) {
    for (int x = 0; x < kPeriod; ++x)
      tile.setPixelColor(x, y, (x + y) % kPeriod < 2 ? line : QColor(0, 0, 0, 60));
  }
  return tile;
}

}  // namespace

void EvidenceOverlay::paint(QPainter& painter, const Stage& stage) {
  if (judged_ != document_.snapshot()) {
    const Document::Snapshot last = std::exchange(judged_, document_.snapshot());
    if (!last || last->cameras != judged_->cameras || last->control_points != judged_->control_points ||
        last->stitch_distance_metres != judged_->stitch_distance_metres) {
      errors_ = point_errors(*judged_);
      bare_ = bare_overlaps(*judged_, stage.time, errors_);
    }
  }
  if (stage.view.mode() != ViewMode::sources) paint_bare(painter, stage);
  paint_points(painter, stage);
}

void EvidenceOverlay::paint_bare(QPainter& painter, const Stage& stage) const {
  constexpr int kBlock = 5;
  const QSize size(static_cast<int>(stage.view.size().x), static_cast<int>(stage.view.size().y));
  const glm::dmat3 horizon = panorama_from_rig(stage.project, stage.time);
  QImage blocks(size / kBlock + QSize(1, 1), QImage::Format_Alpha8);
  for (int y = 0; y < blocks.height(); ++y) {
    uchar* row = blocks.scanLine(y);
    for (int x = 0; x < blocks.width(); ++x) {
      const auto ray = stage.view.ray_at((glm::dvec2(x, y) + 0.5) * double{kBlock});
      row[x] = ray ? static_cast<uchar>(bilinear(bare_, place_of(*ray * horizon))) : 0;
    }
  }
  QImage layer(size, QImage::Format_ARGB32_Premultiplied);
  QPainter onto(&layer);
  onto.setCompositionMode(QPainter::CompositionMode_Source);
  onto.fillRect(layer.rect(), QBrush(stripes()));
  onto.setCompositionMode(QPainter::CompositionMode_DestinationIn);
  onto.setRenderHint(QPainter::SmoothPixmapTransform);
  onto.drawImage(QRect({}, blocks.size() * kBlock), blocks);
  onto.end();
  painter.drawImage(0, 0, layer);
}

void EvidenceOverlay::paint_points(QPainter& painter, const Stage& stage) const {
  const Project& project = *judged_;
  const glm::dmat3 horizon = panorama_from_rig(project, stage.time);
  const Box screen{{}, stage.view.size()};
  const double radius = stage.view.mode() == ViewMode::look_around ? 3 : 2;
  const auto draw = [&](std::optional<glm::dvec2> place, std::size_t point) {
    if (!place || !screen.contains(*place)) return;
    const QColor colour = error_colour(errors_[point]->pixels);
    const bool solid = project.control_points[point].origin == PointOrigin::held_out;
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0, 0, 0, 130));
    painter.drawEllipse(to_qt(*place), radius + 1.5, radius + 1.5);
    painter.setPen(QPen(colour, 1.2));
    painter.setBrush(solid ? QBrush(colour) : QBrush());
    painter.drawEllipse(to_qt(*place), radius, radius);
  };
  for (std::size_t i = 0; i < errors_.size(); ++i) {
    if (!errors_[i]) continue;
    if (stage.view.mode() == ViewMode::sources) {
      for (const Sighting& seen : {project.control_points[i].first, project.control_points[i].second})
        draw(stage.point_of(seen.camera, seen.pixel), i);
    } else {
      const Vector& direction = errors_[i]->direction;
      draw(stage.view.point_of(horizon * to_glm(direction)), i);
    }
  }
}

}  // namespace seamline
