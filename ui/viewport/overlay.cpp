#include "ui/viewport/overlay.h"

#include <QPainter>
#include <QPainterPath>
#include <algorithm>
#include <cmath>

#include "ui/viewport/camera_colour.h"
#include "ui/viewport/stage.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr QColor kShade{0, 0, 0, 110};
constexpr std::size_t kCrowd = 8;  ///< More outlines than this would hide the picture unless they were thin.

QPointF point_of(glm::dvec2 point) {
  return {point.x, point.y};
}

QRectF rect_of(const Box& box) {
  return {point_of(box.origin), point_of(box.at({1, 1}))};
}

/// Over a dark edge, so that it shows on any picture. Lines of one pixel take Qt's fast path, so a thick
/// one is several of those.
void stroke(QPainter& painter, const QPainterPath& path, const QColor& colour, double width,
            Qt::PenStyle style = Qt::SolidLine) {
  const double pixel = 1 / painter.device()->devicePixelRatioF();
  const int across = static_cast<int>(std::lround(width / pixel));
  const auto draw = [&](const QColor& ink, double x, double y) {
    painter.strokePath(path.translated(QPointF(x, y) * pixel), QPen(ink, 0, style));
  };
  const double first = (1 - across) / 2.0;
  draw(kShade, first + across, first + across);
  for (int i = 0; i < across; ++i) {
    draw(colour, first + i, first + i);
    if (across > 1) draw(colour, first + i, -first - i);
  }
}

void badge(QPainter& painter, QPointF centre, int camera, bool selected) {
  const double radius = 0.72 * painter.fontMetrics().height();
  // A camera that looks backwards has its middle on the panorama's edge.
  const QRectF screen(0, 0, painter.device()->width(), painter.device()->height());
  if (!screen.contains(centre)) return;
  centre.setX(std::clamp(centre.x(), radius + 2, screen.right() - radius - 2));
  const QRectF box(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
  painter.setPen(QPen(camera_colour(camera), 1.5));
  painter.setBrush(selected ? camera_colour(camera) : QColor(0, 0, 0, 170));
  painter.drawEllipse(box);
  painter.setPen(selected ? theme::kCanvas : theme::kText);
  painter.drawText(box, Qt::AlignCenter, QString::number(camera));
}

void caption(QPainter& painter, const QRectF& picture, const QString& text) {
  constexpr int kPadding = 6;
  const QFontMetrics metrics = painter.fontMetrics();
  const QString shown =
      metrics.elidedText(text, Qt::ElideMiddle, static_cast<int>(picture.width()) - 4 * kPadding);
  if (shown.isEmpty()) return;
  QRectF box(0, 0, metrics.horizontalAdvance(shown) + 2 * kPadding, metrics.height() + kPadding);
  box.moveBottomLeft(picture.bottomLeft() + QPointF(kPadding, -kPadding));
  painter.setPen(Qt::NoPen);
  painter.setBrush(QColor(0, 0, 0, 170));
  painter.drawRoundedRect(box, 4, 4);
  painter.setPen(theme::kText);
  painter.drawText(box, Qt::AlignCenter | Qt::TextSingleLine, shown);
}

}  // namespace

Overlay::Overlay(QWidget* parent) : QWidget(parent) {
  setAttribute(Qt::WA_TransparentForMouseEvents);
}

void Overlay::set_content(Content content) {
  if (!content.project) content = {.message = content.message};
  if (content.project && !outlines_move(*content.project)) content.time = 0;
  if (content == content_) return;
  if (content.project != content_.project || content.time != content_.time) outlines_.reset();
  content_ = std::move(content);
  update();
}

void Overlay::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  if (!content_.message.isEmpty()) {
    painter.fillRect(rect(), theme::kCanvas);
    painter.setPen(theme::kWarning);
    painter.drawText(rect().adjusted(40, 0, -40, 0), Qt::AlignCenter | Qt::TextWordWrap, content_.message);
  } else if (content_.project && content_.view.mode() == ViewMode::sources) {
    paint_crops(painter);
  } else if (content_.project) {
    if (!outlines_) outlines_ = outlines_of(*content_.project, content_.time);
    paint_outlines(painter);
  }
}

void Overlay::paint_outlines(QPainter& painter) const {
  const auto path_of = [&](const Loop& loop) {
    QPainterPath path;
    for (const QPolygonF& line : trace(loop, content_.view)) path.addPolygon(line);
    return path;
  };
  for (const bool selected : {false, true}) {
    if (!selected && content_.selected_only) continue;
    for (const Outline& outline : *outlines_) {
      if ((outline.camera == content_.selected) != selected) continue;
      const QColor colour = camera_colour(outline.camera);
      stroke(painter, path_of(outline.rim), colour, selected ? 3 : outlines_->size() > kCrowd ? 1 : 1.5);
      for (const Loop& mask : outline.masks) stroke(painter, path_of(mask), colour, 1, Qt::DashLine);
      if (const auto middle = outline.middle ? content_.view.point_of(*outline.middle) : std::nullopt) {
        badge(painter, point_of(*middle), outline.camera, selected);
      }
    }
  }
}

void Overlay::paint_crops(QPainter& painter) const {
  const Project& project = *content_.project;
  const Stage stage{content_.view, project, content_.time};
  std::vector<QRectF> pictures(project.sources.size());
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    const Camera& camera = project.cameras[i];
    const Box picture = stage.picture_of(i);
    if (picture.empty()) continue;
    pictures[camera.source] = rect_of(picture) & rect();
    const QColor colour = camera.enabled ? camera_colour(i) : theme::kDim;
    const QRectF crop = rect_of(stage.crop_of(i));
    painter.setClipRect(rect_of(picture).adjusted(-2, -2, 2, 2));

    QPainterPath rim;
    camera.crop.shape == CropShape::circle ? rim.addEllipse(crop) : rim.addRect(crop);
    // Thin, since it is lined up with the edge of the lens's image.
    if (camera.crop.shape != CropShape::none || i == content_.selected) {
      stroke(painter, rim, colour, i == content_.selected ? 2 : 1);
    }
    for (const PolygonMask& mask : camera.masks) {
      QPolygonF corners;
      for (const Point& point : mask.points) {
        corners << point_of(picture.at((glm::dvec2(point.x, point.y) + 0.5) / vector_of(camera.size)));
      }
      QPainterPath path;
      path.addPolygon(corners);
      path.closeSubpath();
      stroke(painter, path, colour, 1, Qt::DashLine);
    }
    badge(painter, crop.center(), i, i == content_.selected);
  }
  painter.setClipping(false);
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    if (pictures[i].isEmpty() || project.sources[i].files.empty()) continue;
    caption(painter, pictures[i], QString::fromStdString(project.sources[i].files[0].filename().string()));
  }
}

}  // namespace seamline
