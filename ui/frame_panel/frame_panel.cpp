#include "ui/frame_panel/frame_panel.h"

#include <QPainter>

#include "app/document/edits/parameters.h"
#include "compute/core/geometry.h"
#include "compute/core/to_glm.h"
#include "ui/viewport/ink.h"
#include "ui/viewport/outline.h"
#include "ui/viewport/stage.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

void draw_frame(QPainter& painter, const Stage& stage, const Output& output, const QColor& colour) {
  constexpr int kStepsPerSide = 48;
  const auto view = view_geometry({}, output, stage.time);
  const glm::dvec2 last = vector_of(output.size) - 1.0;
  const std::array<glm::dvec2, 5> corners{{{0, 0}, {last.x, 0}, last, {0, last.y}, {0, 0}}};
  Loop loop;
  for (int step = 0; step < 4 * kStepsPerSide; ++step) {
    const int side = step / kStepsPerSide;
    const glm::dvec2 pixel =
        glm::mix(corners.at(side), corners.at(side + 1), 1.0 * step / kStepsPerSide - side);
    Vector ray;
    view_direction(view, {pixel.x, pixel.y}, ray);
    loop.emplace_back(to_glm(ray));
  }
  QPainterPath path;
  for (const QPolygonF& line : trace(loop, stage.view)) path.addPolygon(line);
  draw_line(painter, path, colour, 1.5);
}

void draw_frames(QPainter& painter, const Stage& stage) {
  if (stage.view.mode() == ViewMode::sources || stage.view.mode() == ViewMode::reframe) return;
  const Output& output = stage.project.output;
  const bool whole = output.projection == Projection::equirect && output.fov_degrees.at(stage.time) == 360 &&
                     2 * output.size.height >= output.size.width;
  if (!whole && (output.projection == Projection::equirect || output.projection == Projection::cylindrical))
    draw_frame(painter, stage, output, theme::kWarning);
  if (stage.project.reframe != Project().reframe)
    draw_frame(painter, stage, stage.project.reframe, theme::kAccent);
}

}  // namespace

FramePanel::FramePanel(Document& document, JobRunner& jobs, Preview& preview, Viewport& viewport,
                       QWidget* parent)
    : Panel(document, parent) {
  add_steadying(jobs, preview);
  add_virtual_camera(viewport);
  add_crop(jobs, preview);
  viewport.add_painter(*this, draw_frames);
  on_refresh([&viewport](const Project& project) {
    if (viewport.mode() != ViewMode::reframe && is_animated(project, {Animated::virtual_camera}))
      viewport.repaint_overlay();
  });
}

}  // namespace seamline
