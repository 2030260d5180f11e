#include "ui/viewport/annotation.h"

#include <QPainter>
#include <QPainterPath>

#include "ui/viewport/camera_colour.h"
#include "ui/viewport/ink.h"
#include "ui/viewport/stage.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr std::size_t kCrowd = 8;  ///< More outlines than this would hide the picture unless they were thin.

}  // namespace

Annotation::Annotation(QWidget* parent, std::function<void(QPainter&)> paint_more)
    : QWidget(parent), paint_more_(std::move(paint_more)) {
  setAttribute(Qt::WA_TransparentForMouseEvents);
}

void Annotation::set_content(Content content) {
  if (!content.project) content = {.message = content.message};
  if (content.project && !outlines_move(*content.project)) content.time = 0;
  if (content == content_) return;
  if (content.project != content_.project || content.time != content_.time) outlines_.reset();
  content_ = std::move(content);
  update();
}

void Annotation::paintEvent(QPaintEvent* /*event*/) {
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
  if (content_.message.isEmpty()) paint_more_(painter);
}

void Annotation::paint_outlines(QPainter& painter) const {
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
      draw_line(painter, path_of(outline.rim), colour, selected ? 3 : outlines_->size() > kCrowd ? 1 : 1.5);
      for (const Loop& mask : outline.masks) draw_line(painter, path_of(mask), colour, 1, Qt::DashLine);
      if (const auto middle = outline.middle ? content_.view.point_of(*outline.middle) : std::nullopt) {
        draw_badge(painter, to_qt(*middle), outline.camera, selected);
      }
    }
  }
}

void Annotation::paint_crops(QPainter& painter) const {
  const Project& project = *content_.project;
  const Stage stage{content_.view, project, content_.time};
  std::vector<QRectF> pictures(project.sources.size());
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    const Camera& camera = project.cameras[i];
    const Box picture = stage.picture_of(i);
    if (picture.empty()) continue;
    pictures[camera.source] = to_qt(picture) & rect();
    const QColor colour = camera.enabled ? camera_colour(i) : theme::kDim;
    const QRectF crop = to_qt(stage.crop_of(i));
    painter.setClipRect(to_qt(picture).adjusted(-2, -2, 2, 2));

    QPainterPath rim;
    camera.crop.shape == CropShape::circle ? rim.addEllipse(crop) : rim.addRect(crop);
    // Thin, since it is lined up with the edge of the lens's image.
    if (camera.crop.shape != CropShape::none || i == content_.selected) {
      draw_line(painter, rim, colour, i == content_.selected ? 2 : 1);
    }
    for (const PolygonMask& mask : camera.masks) {
      draw_line(painter, path_in_view(stage, i, mask.points), colour, 1, Qt::DashLine);
    }
    draw_badge(painter, crop.center(), i, i == content_.selected);
  }
  painter.setClipping(false);
  for (std::size_t i = 0; i < pictures.size(); ++i) {
    if (pictures[i].isEmpty() || project.sources[i].files.empty()) continue;
    draw_caption(painter, pictures[i],
                 QString::fromStdString(project.sources[i].files[0].filename().string()));
  }
}

}  // namespace seamline
