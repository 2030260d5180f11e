// What the user can do in the point editor, and the keys for it.
#include <QKeyEvent>
#include <algorithm>

#include "app/document/analysis.h"
#include "app/document/edits/point_edits.h"
#include "app/document/job_runner.h"
#include "app/preview/preview.h"
#include "compute/jobs/analyses/calibrate_job.h"
#include "ui/point_editor/point_editor.h"
#include "ui/point_editor/point_pane.h"
#include "ui/widgets/table.h"

namespace seamline {

bool PointEditor::event(QEvent* event) {
  return eventFilter(this, event) || QWidget::event(event);
}

bool PointEditor::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) return false;
  const std::function<void()> command = command_for(*static_cast<QKeyEvent*>(event));
  if (!command) return false;
  event->accept();
  if (event->type() == QEvent::KeyPress) command();
  return true;
}

int PointEditor::focused_side() const {
  return sides_[1].pane->hasFocus() ? 1 : 0;
}

std::function<void()> PointEditor::command_for(const QKeyEvent& key) {
  if (!has_pair()) return nullptr;
  PointPane* pane = sides_.at(focused_side()).pane;
  const auto zoom = [pane](double factor) {
    return [=] { pane->zoom(factor, QRectF(pane->rect()).center()); };
  };
  if (key.modifiers().testFlag(Qt::ControlModifier)) {
    switch (key.key()) {
      case Qt::Key_Plus:
      case Qt::Key_Equal: return zoom(1.5);
      case Qt::Key_Minus: return zoom(1 / 1.5);
      case Qt::Key_0: return [this] { std::ranges::for_each(sides_, &PointPane::fit, &Side::pane); };
      default: return nullptr;
    }
  }
  if (key.modifiers().testFlag(Qt::AltModifier)) return nullptr;
  const auto arrow = [&](QPointF way) -> std::function<void()> {
    if (selected_ < 0 || !pane->hasFocus()) return nullptr;
    return [this, way, fine = key.modifiers().testFlag(Qt::ShiftModifier)] { nudge(way, fine ? 0.1 : 1); };
  };
  const auto step = [this](int steps) {
    return [=, this] {
      if (const int point = list_->key_after(selected_, steps); point >= 0) select(point);
    };
  };
  switch (key.key()) {
    case Qt::Key_Left: return arrow({-1, 0});
    case Qt::Key_Right: return arrow({1, 0});
    case Qt::Key_Up: return arrow({0, -1});
    case Qt::Key_Down: return arrow({0, 1});
    case Qt::Key_N: return step(1);
    case Qt::Key_P: return step(-1);
    case Qt::Key_PageDown: return [this] { step_pair(1); };
    case Qt::Key_PageUp: return [this] { step_pair(-1); };
    case Qt::Key_F: return [this] { fine_tune(); };
    case Qt::Key_Delete:
    case Qt::Key_Backspace: return [this] { delete_selected(); };
    case Qt::Key_Escape: return [this] { select(-1); };
    case Qt::Key_Return:
    case Qt::Key_Enter:
      if (draft_ && draft_->partner) return [this, partner = *draft_->partner] { add_point(partner); };
      return nullptr;
    default: return nullptr;
  }
}

void PointEditor::step_pair(int steps) {
  std::vector<std::pair<int, int>> pairs;
  for (const PairSummary& pair : pair_summaries(document_.project()))
    pairs.emplace_back(pair.first, pair.second);
  if (pairs.empty()) return;
  const std::pair<int, int> now = std::minmax(sides_[0].camera, sides_[1].camera);
  const auto index = steps > 0 ? std::ranges::upper_bound(pairs, now) - pairs.begin()
                               : std::ranges::lower_bound(pairs, now) - pairs.begin() - 1;
  const auto [left, right] = pairs[(index + std::ssize(pairs)) % std::ssize(pairs)];
  set_pair(left, right);
}

void PointEditor::select(int point) {
  selected_ = point;
  if (point >= 0) {
    const ControlPoint chosen = shown_->control_points.at(point);
    preview_.pause();
    preview_.seek(preview_.timeline().frame_at(chosen.time));
    const double scale = sides_.at(focused_side()).pane->scale();
    for (const Side& side : sides_) {
      // The pane under a press holds still, for the drag that may follow.
      if (!side.pane->pressed()) side.pane->reveal(pixel_in(chosen, side.camera), scale);
    }
  }
  drop_draft();
}

void PointEditor::drop_draft() {
  draft_.reset();
  news_.clear();
  if (matching_) matching_->cancel();
  if (shown_) show_marks();
}

void PointEditor::click(int side, Point pixel, bool on_draft) {
  if (!has_pair()) return;
  const Sighting seen{sides_.at(side).camera, pixel};
  if (!CameraSight(*shown_, seen.camera, document_.time()).holds(pixel)) return;
  if (draft_ && draft_->side != side)
    return add_point(on_draft && draft_->matched ? *draft_->partner : pixel);

  preview_.pause();
  select(-1);
  const Side& other = sides_.at(1 - side);
  const auto partner = predict_partner(*shown_, document_.time(), seen, other.camera);
  draft_ = {side, pixel, partner};
  show_marks();
  if (!partner) return;
  other.pane->reveal(*partner, sides_.at(side).pane->scale());
  const ControlPoint guess{seen, {other.camera, *partner}, document_.time()};
  matching_ = jobs_.start(
      {},
      [guess, device = preview_.device(), project = shown_,
       rig = RunningRig(document_)](const Progress& progress) {
        return rig.glance(*project, progress, [&](const Project& files) {
          return refine_control_point(device, files, guess, progress);
        });
      },
      this,
      [this](const std::optional<ControlPoint>& found) {
        if (!found || !draft_) return;
        draft_->partner = found->second.pixel;
        draft_->matched = true;
        show_marks();
      });
}

void PointEditor::add_point(Point partner) {
  const ControlPoint point{{sides_.at(draft_->side).camera, draft_->pixel},
                           {sides_.at(1 - draft_->side).camera, partner},
                           document_.time()};
  if (document_.edit(tr("Add control point"),
                     [&](Project& project) { project.control_points.push_back(point); }))
    selected_ = static_cast<int>(shown_->control_points.size()) - 1;
  drop_draft();
}

void PointEditor::move_selected(int side, Point pixel) {
  if (selected_ < 0) return;
  document_.edit(tr("Move control point"), [&](Project& project) {
    move_point(project, selected_, {sides_.at(side).camera, pixel});
  });
}

void PointEditor::nudge(QPointF way, double pixels) {
  const Side& side = sides_.at(focused_side());
  const Point step = side.pane->pixel_at(way * side.pane->scale() * pixels) - side.pane->pixel_at({});
  move_selected(focused_side(), pixel_in(shown_->control_points[selected_], side.camera) + step);
}

void PointEditor::fine_tune() {
  if (selected_ < 0) return;
  drop_draft();
  const ControlPoint before = shown_->control_points[selected_];
  ControlPoint guess = before;
  if (guess.first.camera != sides_.at(focused_side()).camera) std::swap(guess.first, guess.second);
  matching_ = jobs_.start(
      {},
      [guess, device = preview_.device(), project = shown_,
       rig = RunningRig(document_)](const Progress& progress) {
        return rig.glance(*project, progress, [&](const Project& files) {
          return refine_control_point(device, files, guess, progress);
        });
      },
      this,
      [this, before](const std::optional<ControlPoint>& found) {
        if (selected_ < 0 || !isVisible() || shown_->control_points[selected_] != before) return;
        if (found) {
          document_.edit(tr("Fine-tune control point"),
                         [&](Project& project) { move_point(project, selected_, found->second); });
        } else {
          news_ = tr("Nothing nearby matches clearly, so the point stays where it is.");
          show_marks();
        }
      });
}

void PointEditor::delete_selected() {
  const std::vector<int> points = list_->selected_keys();
  if (points.empty()) return;
  // The selection moves on to the next row, so that the worst points go one key at a time.
  int next = points.size() == 1 ? list_->key_after(points[0], 1) : -1;
  if (next > points[0]) --next;
  selected_ = -1;
  document_.edit(points.size() == 1 ? tr("Delete control point") : tr("Delete control points"),
                 [&](Project& project) { remove_points(project, points); });
  select(next);
}

}  // namespace seamline
