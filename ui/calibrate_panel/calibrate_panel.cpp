#include "ui/calibrate_panel/calibrate_panel.h"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

#include "app/document/auto_stitch.h"
#include "app/document/calibrator.h"
#include "app/preview/preview.h"
#include "ui/calibrate_panel/evidence_overlay.h"
#include "ui/calibrate_panel/evidence_view.h"
#include "ui/calibrate_panel/horizon_tool.h"
#include "ui/calibrate_panel/stage_list.h"
#include "ui/camera_panel/preset_button.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/job_button.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

enum class Frames { whole_take, marked, playhead };

std::vector<Rational> times_of(Frames frames, const Preview& preview) {
  constexpr int kMarkedFrames = 4;
  if (frames == Frames::playhead) return {preview.time()};
  std::vector<Rational> times;
  if (const auto range = preview.range(); range && frames == Frames::marked) {
    for (int i = 0; i < kMarkedFrames; ++i) {
      times.push_back(preview.timeline().time_of(range->first + (range->end - range->first) * (2 * i + 1) /
                                                                    (2 * std::int64_t{kMarkedFrames})));
    }
    times.erase(std::unique(times.begin(), times.end()), times.end());
  }
  return times;
}

}  // namespace

CalibratePanel::CalibratePanel(Document& document, const CalibrateLinks& links, QWidget* parent)
    : Panel(document, parent), links_(links) {
  links_.menu.addSeparator();
  add_head();
  add_horizon();
  add_evidence();
  add_options();
  add_rig();
}

void CalibratePanel::add_head() {
  auto* calibrate =
      new JobButton(tr("Calibrate"), tr("Finds every camera's lens and pose from the footage."), [this] {
        links_.calibrator.calibrate();
        return nullptr;
      });
  connect(&links_.calibrator, &Calibrator::started, calibrate,
          [calibrate](Job* job) { calibrate->follow(*job); });
  add_to_head(calibrate);
  add_to_head(new StageList(links_.automatic));

  stitch_all_ = add_command(links_.menu, this,
                            {tr("Stitch &Automatically"),
                             {},
                             {},
                             tr("Synchronises, calibrates, levels, matches colour and places seams")},
                            [this] { links_.automatic.start(); });
  QAction* alone =
      add_command(links_.menu, this, {tr("&Calibrate")}, [this] { links_.calibrator.calibrate(); });
  const auto enable = [=, this] {
    for (QAction* action : {stitch_all_, alone}) action->setEnabled(links_.automatic.has_work());
    calibrate->button()->setEnabled(links_.automatic.has_work());
  };
  connect(&document(), &Document::changed, this, enable);
  enable();
}

void CalibratePanel::add_evidence() {
  auto* evidence = new EvidenceView(document(), links_.calibrator, this);
  add_to_head(evidence->verdict());
  connect(evidence, &EvidenceView::pair_opened, this, links_.edit_pair);
  connect(evidence, &EvidenceView::pair_chosen, this, [this](const PairSummary& pair) {
    links_.points_view->isChecked() ? links_.edit_pair(pair.first, pair.second)
                                    : links_.viewport.look_towards(pair.direction);
  });
  on_refresh([evidence](const Project&) { evidence->refresh(); });

  QPushButton* show =
      theme::button(tr("Evidence"), tr("Shows the control points on the picture, coloured by their error, "
                                       "and stripes where cameras overlap without any."));
  show->setCheckable(true);
  QWidget* key = evidence->key();
  key->hide();
  add_to_head(side_by_side({show, action_button(links_.points_view, tr("Edit points")),
                            action_button(links_.move_tool, tr("Move camera"))}));
  add_to_head(key);
  connect(show, &QPushButton::toggled, key, &QWidget::setVisible);
  links_.viewport.add_painter(
      *key, [overlay = std::make_shared<EvidenceOverlay>(document())](QPainter& painter, const Stage& stage) {
        overlay->paint(painter, stage);
      });

  add_section(tr("Cameras"))->add(evidence->cameras());
  add_section(tr("Overlaps"))->add(evidence->overlaps());
}

void CalibratePanel::add_horizon() {
  Section* section = add_section(tr("Horizon"));
  auto* level = new JobButton(
      tr("Level"), tr("Stands the panorama upright by its edges and its horizon. The front stays."),
      [this] { return links_.calibrator.level(); }, false);
  QPushButton* drag = action_button(links_.horizon_tool, tr("Drag to level"));
  section->add(side_by_side({level, drag}));
  add_orientation(
      section, tr("the whole rig"), [](auto& project) -> auto& { return project.horizon; });

  auto* tool = new HorizonTool(document(), this);
  Viewport* viewport = &links_.viewport;
  connect(links_.horizon_tool, &QAction::toggled, this, [=, this](bool chosen) {
    if (chosen) viewport->set_tool(*tool, *this);
  });
  connect(viewport, &Viewport::tool_changed, this,
          [=, this] { links_.horizon_tool->setChecked(viewport->panel_tool() == tool); });
}

void CalibratePanel::add_options() {
  Section* section = add_section(tr("Calibration options"), false);
  const auto add = [section](const QString& label, const QString& tooltip, const QStringList& items) {
    QComboBox* box = narrow_box();
    box->addItems(items);
    section->add_row(label, box, tooltip);
    return box;
  };
  const QComboBox* start = add(tr("Start from"),
                               tr("The cameras as they are get refined, and are searched for afresh only if "
                                  "they do not fit the footage."),
                               {tr("The cameras as they are"), tr("The pictures alone")});
  const QComboBox* solve = add(tr("Solve"), tr("Keep the lenses if they were measured with a chart."),
                               {tr("Lenses and poses"), tr("Poses only")});
  const QComboBox* frames =
      add(tr("Look at"),
          tr("Choose frames with distant detail in every overlap. Without marks, the marked range is the "
             "whole take."),
          {tr("Sharp frames of the take"), tr("The marked range"), tr("The frame at the playhead")});
  show_when(frames->parentWidget(),
            [this](const Project&) { return !links_.preview.timeline().only_stills; });
  connect(&links_.preview, &Preview::timeline_changed, this, &Panel::refresh);
  links_.calibrator.set_request([=, this] {
    return CalibrateJob{
        {.from_scratch = start->currentIndex() == 1, .keep_lenses = solve->currentIndex() == 1},
        times_of(static_cast<Frames>(frames->currentIndex()), links_.preview)};
  });
}

void CalibratePanel::add_rig() {
  Section* section = add_section(tr("Rig"));
  QPushButton* sync = action_button(links_.sync_view, tr("Sync"));
  section->add(side_by_side({new PresetButton(document(), tr("Presets")), sync}));
  show_when(sync, [this](const Project& project) {
    return project.sources.size() > 1 && !links_.preview.timeline().only_stills;
  });
  section->add(action_button(stitch_all_, tr("Stitch automatically")));
}

}  // namespace seamline
