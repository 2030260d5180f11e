// The editor's widgets, and how they follow the document. point_commands.cpp has what the user can do.
#include "ui/point_editor/point_editor.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSplitter>
#include <QVBoxLayout>

#include "app/document/calibrator.h"
#include "app/document/edits/point_edits.h"
#include "app/document/merge.h"
#include "app/document/paths.h"
#include "app/document/timecode.h"
#include "app/preview/preview.h"
#include "ui/calibrate_panel/error_scale.h"
#include "ui/point_editor/pair_pictures.h"
#include "ui/point_editor/point_pane.h"
#include "ui/viewport/ink.h"
#include "ui/viewport/stage.h"
#include "ui/widgets/job_button.h"
#include "ui/widgets/panel.h"
#include "ui/widgets/table.h"

namespace seamline {
namespace {

/// The other camera with which this one shares the most points, or else the most of the sphere.
int best_partner(const Project& project, int camera) {
  int best = (camera + 1) % static_cast<int>(project.cameras.size());
  std::pair most(0, 0.0);
  for (const PairSummary& pair : pair_summaries(project)) {
    if ((pair.first != camera && pair.second != camera) || std::pair(pair.points, pair.overlap) <= most)
      continue;
    most = {pair.points, pair.overlap};
    best = pair.first + pair.second - camera;
  }
  return best;
}

QRectF used_part(const Camera& camera) {
  return (to_qt(crop_box(camera)) & QRectF(0, 0, camera.size.width, camera.size.height))
      .translated(-0.5, -0.5);
}

QString origin_text(PointOrigin origin) {
  return std::array{QObject::tr("Yours"), QObject::tr("Imported"), QObject::tr("Fitted"),
                    QObject::tr("Held out")}
      .at(static_cast<std::size_t>(origin));
}

}  // namespace

PointEditor::PointEditor(Document& document, Preview& preview, JobRunner& jobs, Calibrator& calibrator,
                         QWidget* parent)
    : QWidget(parent),
      document_(document),
      preview_(preview),
      jobs_(jobs),
      list_(new Table({{tr("Point")}, {tr("Kind")}, {tr("Frame")}, {tr("Error, px"), true}})),
      hint_(theme::label({}, "dim")) {
  setObjectName("points");
  QWidget* pictures = side_by_side({make_side(0), make_side(1)});
  pictures->layout()->setSpacing(3);
  hint_->setObjectName("hint");
  hint_->setContentsMargins(12, 5, 12, 5);
  hint_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

  auto* halves = new QSplitter(Qt::Vertical);
  halves->setChildrenCollapsible(false);
  halves->addWidget(pictures);
  halves->addWidget(make_foot(calibrator));
  halves->setStretchFactor(0, 1);
  halves->setSizes({400, 140});
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->addWidget(halves);
  setFocusProxy(sides_[0].pane);
  setTabOrder(sides_[0].pane, sides_[1].pane);
  setTabOrder(sides_[1].pane, list_);

  connect(&document, &Document::was_reset, this, [this] { shown_ = nullptr; });
  connect(&document, &Document::changed, this, &PointEditor::follow_project);
  connect(&document, &Document::time_changed, this, &PointEditor::drop_draft);
  connect(&document, &Document::selection_changed, this, [this] {
    const int camera = document_.selected_camera();
    if (isVisible() && has_pair() && camera != sides_[0].camera && camera != sides_[1].camera)
      set_pair(camera, best_partner(document_.project(), camera));
  });
  connect(&preview, &Preview::sources_changed, this, &PointEditor::show_pictures);
}

QWidget* PointEditor::make_side(int index) {
  Side& side = sides_.at(index);
  side.chooser = narrow_box();
  side.chooser->setObjectName(index == 0 ? "Left camera" : "Right camera");
  side.chooser->setAccessibleName(index == 0 ? tr("Left camera") : tr("Right camera"));
  side.pane = new PointPane;
  side.pane->setObjectName(index == 0 ? "Left picture" : "Right picture");
  connect(side.chooser, &QComboBox::activated, this, [this, index](int camera) {
    std::array pair{sides_[0].camera, sides_[1].camera};
    if (camera == pair.at(1 - index)) pair.at(1 - index) = pair.at(index);
    pair.at(index) = camera;
    set_pair(pair[0], pair[1]);
    setFocus();
  });
  connect(side.pane, &PointPane::clicked, this,
          [this, index](Point pixel, bool on_draft) { click(index, pixel, on_draft); });
  connect(side.pane, &PointPane::picked, this, &PointEditor::select);
  connect(side.pane, &PointPane::drag_started, &document_, &Document::begin_gesture);
  connect(side.pane, &PointPane::dragged, this, [this, index](Point pixel) { move_selected(index, pixel); });
  connect(side.pane, &PointPane::drag_finished, &document_, &Document::end_gesture);

  auto* widget = new QWidget;
  auto* column = new QVBoxLayout(widget);
  column->setContentsMargins({});
  column->setSpacing(0);
  QWidget* head = side_by_side({side.chooser});
  head->layout()->setContentsMargins(6, 5, 6, 5);
  column->addWidget(head);
  column->addWidget(side.pane, 1);
  return widget;
}

QWidget* PointEditor::make_foot(Calibrator& calibrator) {
  list_->setObjectName("Control points");
  list_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  list_->setMinimumHeight(60);
  list_->installEventFilter(this);
  connect(list_, &Table::key_chosen, this, &PointEditor::select);

  auto* buttons = new QVBoxLayout;
  buttons->setSpacing(6);
  auto* fit = new JobButton(tr("Fit to points"),
                            tr("Fits the lenses and poses to the control points of all the cameras."),
                            [this, &calibrator] { return has_pair() ? calibrator.fit() : nullptr; });
  fit->setFixedWidth(170);
  buttons->addWidget(fit);
  const auto add = [&](const QString& text, const QString& tooltip, void (PointEditor::*run)()) {
    QPushButton* button = theme::button(text, tooltip);
    connect(button, &QPushButton::clicked, this, run);
    buttons->addWidget(button);
    need_selection_ << button;
  };
  add(tr("Fine-tune"), tr("Moves the point in the other picture to where it matches best (F)"),
      &PointEditor::fine_tune);
  add(tr("Delete"), tr("Deletes the selected points (Del)"), &PointEditor::delete_selected);
  buttons->addStretch();

  auto* foot = new QWidget;
  auto* grid = new QGridLayout(foot);
  grid->setContentsMargins(0, 0, 8, 4);
  grid->setVerticalSpacing(0);
  grid->setHorizontalSpacing(12);
  grid->addWidget(hint_, 0, 0, 1, 2);
  QWidget* list = side_by_side({list_});
  list->layout()->setContentsMargins(8, 0, 0, 0);
  grid->addWidget(list, 1, 0);
  grid->addLayout(buttons, 1, 1);
  grid->setColumnStretch(0, 1);
  return foot;
}

void PointEditor::showEvent(QShowEvent* /*event*/) {
  preview_.pause();
  follow_project();
  show_pictures();
}

void PointEditor::set_pair(int left, int right) {
  shown_ = document_.snapshot();
  selected_ = -1;
  sides_[0].camera = left;
  sides_[1].camera = right;
  for (Side& side : sides_) {
    side.framed = {};
    side.serial = 0;
    side.pane->set_picture({});
  }
  show_pair();
  show_points();
  drop_draft();
  show_pictures();
}

void PointEditor::follow_project() {
  if (!isVisible()) return;
  const Project& project = document_.project();
  if (!shown_ || !same_cameras(*shown_, project)) {
    const int camera = document_.selected_camera();
    return project.cameras.size() < 2 ? set_pair(-1, -1) : set_pair(camera, best_partner(project, camera));
  }
  const Document::Snapshot last = std::exchange(shown_, document_.snapshot());
  // The selection follows its point through the list, or stays in place if that point has only moved.
  if (selected_ >= 0) {
    const auto same = std::ranges::find(project.control_points, last->control_points[selected_]);
    const bool in_place =
        project.control_points.size() == last->control_points.size() &&
        std::ranges::count(points_between(project, sides_[0].camera, sides_[1].camera), selected_) > 0;
    if (!in_place)
      selected_ =
          same == project.control_points.end() ? -1 : static_cast<int>(same - project.control_points.begin());
  }
  if (last->cameras != project.cameras) show_pair();
  show_points();
}

void PointEditor::show_pair() {
  for (int i = 0; has_pair() && i < 2; ++i) {
    Side& side = sides_.at(i);
    const Camera& camera = shown_->cameras[side.camera];
    if (std::exchange(side.framed, used_part(camera)) != used_part(camera))
      side.pane->set_frame(camera.size, side.framed, upright_turns(*shown_, document_.time(), side.camera));
    side.pane->set_shade(overlap_shade(*shown_, document_.time(), side.camera, sides_.at(1 - i).camera));
  }
}

void PointEditor::show_pictures() {
  if (!isVisible() || !shown_) return;
  for (Side& side : sides_) {
    const int source = has_pair() ? shown_->cameras[side.camera].source : -1;
    const SourcePreview* seen =
        source >= 0 && source < std::ssize(preview_.sources()) ? &preview_.sources()[source] : nullptr;
    if (seen != nullptr && seen->frame && seen->frame.serial() == side.serial) continue;
    if (side.loading) side.loading->cancel();
    if (seen == nullptr || !seen->frame) {
      side.serial = 0;
      side.pane->set_picture({}, seen != nullptr ? QString::fromStdString(seen->state.error) : QString());
      continue;
    }
    side.serial = seen->frame.serial();
    side.loading = jobs_.start(
        {},
        [device = preview_.device(), frame = seen->frame](const Progress&) {
          return picture_levels(device, frame);
        },
        this, [pane = side.pane](std::vector<QImage> levels) { pane->set_picture(std::move(levels)); });
    connect(side.loading, &Job::failed, side.pane,
            [pane = side.pane](const QString& reason) { pane->set_picture({}, reason); });
  }
}

void PointEditor::show_points() {
  const Project& project = *shown_;
  errors_.clear();
  for (const auto& error : point_errors(project))
    errors_.push_back(error ? std::optional(error->pixels) : std::nullopt);

  const Timeline& timeline = preview_.timeline();
  std::vector<Table::Row> rows;
  for (const int index : points_between(project, sides_[0].camera, sides_[1].camera)) {
    const ControlPoint& point = project.control_points[index];
    const std::int64_t frame = timeline.frame_at(point.time);
    rows.push_back(
        {index,
         {{QString::number(rows.size() + 1), 1.0 * index},
          {origin_text(point.origin), static_cast<double>(point.origin),
           is_kept(point) ? theme::kText : theme::kDim},
          {timecode(frame, timeline.rate), static_cast<double>(frame), theme::kDim},
          {error_text(errors_[index]), -errors_[index].value_or(0), error_colour(errors_[index])}}});
  }
  list_->set_rows(std::move(rows));
  list_->setColumnHidden(2, timeline.only_stills);

  for (int i = 0; i < 2; ++i) {
    QComboBox* chooser = sides_.at(i).chooser;
    chooser->clear();
    chooser->setEnabled(has_pair());
    for (int camera = 0; has_pair() && camera < std::ssize(project.cameras); ++camera) {
      const auto shared = points_between(project, camera, sides_.at(1 - i).camera).size();
      const QString name = camera_title(project, camera);
      chooser->addItem(shared == 0 ? name
                                   : tr("%1  ·  %2").arg(name, counted(shared, tr("point"), tr("points"))));
    }
    chooser->setCurrentIndex(sides_.at(i).camera);
  }
  show_marks();
}

void PointEditor::show_marks() {
  const Timeline& timeline = preview_.timeline();
  const std::vector<int> points = points_between(*shown_, sides_[0].camera, sides_[1].camera);
  for (int i = 0; i < 2; ++i) {
    PointPane::Content content{.selected = selected_, .placing = draft_.has_value()};
    for (const int index : points) {
      const ControlPoint& point = shown_->control_points[index];
      content.marks.push_back({index, pixel_in(point, sides_.at(i).camera), error_colour(errors_[index]),
                               timeline.frame_at(point.time) == preview_.frame()});
    }
    if (draft_ && draft_->side == i) content.draft = {draft_->pixel};
    if (draft_ && draft_->side != i && draft_->partner) content.draft = {*draft_->partner, true};
    sides_.at(i).pane->set_content(std::move(content));
  }
  list_->select_key(selected_);
  for (QWidget* widget : need_selection_) widget->setEnabled(selected_ >= 0);
  hint_->setText(hint());
}

QString PointEditor::hint() const {
  if (!has_pair()) return tr("Control points join two cameras. Add more footage first.");
  if (!news_.isEmpty()) return news_;
  if (draft_ && !draft_->partner)
    return tr(
        "The other camera is not thought to see this. If it does, click the same detail there  ·  Esc "
        "cancels");
  if (draft_) {
    return tr("Enter takes the %1, or click the same detail in the other picture  ·  Esc cancels")
        .arg(draft_->matched ? tr("match that was found") : tr("predicted place"));
  }
  if (selected_ >= 0)
    return tr(
        "Drag the point, or nudge it with the arrow keys  ·  Shift for fine steps  ·  N, P for the next or "
        "previous");
  return tr(
      "Click a distant detail that both pictures show  ·  The wheel zooms, a drag pans  ·  Page Down for the "
      "next pair");
}

}  // namespace seamline
