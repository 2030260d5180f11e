#include "ui/masks_panel/masks_panel.h"

#include <QLabel>
#include <QMenu>
#include <QPushButton>

#include "app/document/analysis.h"
#include "app/document/edits/mask_edits.h"
#include "app/document/merge.h"
#include "app/preview/preview.h"
#include "compute/core/limits.h"
#include "compute/jobs/seams/masks_job.h"
#include "ui/masks_panel/sections.h"
#include "ui/viewport/camera_colour.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/job_button.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

struct Optimised {
  std::vector<SeamKey> keys;
  double cost_before = 0, cost_after = 0;
};

}  // namespace

MasksPanel::MasksPanel(Document& document, JobRunner& jobs, Preview& preview, Viewport& viewport, QMenu& menu,
                       std::function<void()> raise)
    : Panel(document),
      jobs_(jobs),
      preview_(preview),
      viewport_(viewport),
      menu_(menu),
      raise_(std::move(raise)),
      seams_(document, jobs, preview, this),
      message_(theme::paragraph()) {
  for (int camera = 0; camera < kMaxCameras; ++camera) {
    const QRgb colour = camera_colour(camera).rgb();
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    inspection_.colours.push_back({byte(qRed(colour)), byte(qGreen(colour)), byte(qBlue(colour))});
  }
  add_optimise_buttons();
  add_status();
  add_view_rows(*this);
  add_paint_section(*this);
  add_blend_section(*this);
  add_parallax_section(*this);
  add_optimiser_section(*this);
  add_order_section(*this);
  add_mask_files_section(*this);
  connect(&document, &Document::selection_changed, this, &MasksPanel::inspect);
  connect(&preview, &Preview::timeline_changed, this, &Panel::refresh);
  connect(&preview, &Preview::transport_changed, this, &Panel::refresh);
}

void MasksPanel::add_optimise_buttons() {
  auto* range = new JobButton(tr("Optimise"),
                              tr("Finds the seams that hide best. On video it plans them over the marked "
                                 "range or the whole take, and "
                                 "moves them out of the way of what passes."),
                              [this] { return optimise(preview_.is_live()); });
  auto* frame = new JobButton(
      tr("This frame"),
      tr("Finds the best seams for the frame on show. They replace the seams that hold there."),
      [this] { return optimise(true); }, false);
  frame->setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
  add_to_head(side_by_side({range, frame}));
  on_refresh([=, this](const Project& /*project*/) {
    const bool moves = preview_.timeline().frame_count > 1;
    frame->setVisible(moves);
    range->button()->setText(!moves             ? tr("Optimise seams")
                             : preview_.range() ? tr("Optimise the range")
                                                : tr("Optimise the take"));
  });
  const auto add = [this](const Command& command, const JobButton* starter) {
    add_command(menu_, this, command, [this, starter] {
      raise_();
      if (starter->currentWidget() == starter->button()) starter->button()->click();
    });
  };
  add({tr("&Optimise Seams"), Qt::CTRL | Qt::Key_M}, range);
  add({tr("Optimise This &Frame"), Qt::CTRL | Qt::SHIFT | Qt::Key_M}, frame);
}

Job* MasksPanel::optimise(bool one_frame) {
  MasksJob job;
  if (const auto range = preview_.range()) job = {range->first, range->end};
  const Document::Snapshot start = document().snapshot();
  const auto work = [start, job, one_frame, device = preview_.device(), time = preview_.time(),
                     frames = one_frame ? preview_.shown_frames()
                                        : std::vector<Image>()](const Progress& progress) -> Optimised {
    const Project& project = *start;
    if (!one_frame) {
      MasksResult found = optimise_masks(device, project, job, progress);
      return {std::move(found.keys), found.cost_before, found.cost_after};
    }
    if (frames.size() != project.sources.size()) throw Error("there is no frame on show to optimise yet");
    Optimiser optimiser(device);
    optimiser.follow(project, time);
    optimiser.set_frames(frames);
    const SeamSolution& solution = optimiser.solve(progress);
    Seams seams = project.seams;
    set_seam_masks(seams, time, optimiser.masks(solution.owners));
    return {seams.keys, solution.cost_before, solution.cost_after};
  };
  // The keys that it began with, and all that paint and the feather make of them. The result replaces any of
  // these.
  const auto replaceable = std::make_shared<std::vector<std::vector<SeamKey>>>(1, start->seams.keys);
  const auto is_replaceable = [replaceable](const std::vector<SeamKey>& keys) {
    return std::ranges::find(*replaceable, keys) != replaceable->end();
  };
  const auto following = std::make_shared<QObject>();
  connect(&seams_, &LiveSeams::followed, following.get(),
          [=](const std::vector<SeamKey>& from, const std::vector<SeamKey>& to) {
            if (is_replaceable(from) && !is_replaceable(to)) replaceable->push_back(to);
          });
  const auto adopt = [this, start, is_replaceable, following](const Optimised& done) {
    const Document::Snapshot present = document().snapshot();
    if (!same_cameras(*start, *present))
      return say(tr("The cameras changed meanwhile, so the optimised seams were not used. Optimise again."),
                 "warning");
    if (!is_replaceable(present->seams.keys))
      return say(
          tr("You changed the seam keys meanwhile, so the optimised seams were not used. Optimise again."),
          "warning");
    if (!seams_.adopt(tr("Optimise Seams"), *start, done.keys)) return;
    say((*start == *present ? tr("The cost went from %1 to %2.")
                            : tr("The cost went from %1 to %2, before your latest edits."))
            .arg(done.cost_before, 0, 'f', 2)
            .arg(done.cost_after, 0, 'f', 2));
  };
  Job* started = jobs_.start(tr("Optimising seams"), work, this, [this, adopt](const Optimised& done) {
    document().between_gestures([adopt, done] { adopt(done); });
  });
  cancel_on_leaving(document(), *started);
  connect(started, &Job::ended, this, [this, started] {
    if (started->notes().isEmpty()) return;
    const bool warned = said_role_ == std::string_view("warning");
    say(((warned ? QStringList{said_} : QStringList()) + started->notes()).join('\n'), "warning");
  });
  return started;
}

void MasksPanel::add_status() {
  // One label, so that the controls below stay where they are.
  message_->setObjectName("Seams status");
  add_to_head(message_);
  const auto describe = [this] {
    // Late seams are no new edit.
    if (said_step_ == document().history().step()) return;
    const auto keys = document().project().seams.keys.size();
    say(keys == 0   ? tr("Seams run down the middle of each overlap.")
        : keys == 1 ? tr("One set of seams holds throughout.")
                    : tr("%1 seam keys. Paint and the feather reach them all.").arg(keys));
    said_step_ = 0;
  };
  connect(&document(), &Document::changed, this, describe);
  connect(&seams_, &LiveSeams::progressed, this, &MasksPanel::show_status);
  connect(&seams_, &LiveSeams::failed, this,
          [this](const QString& reason) { say(tr("The optimiser failed: %1").arg(reason), "error"); });
  describe();
}

void MasksPanel::say(const QString& text, const char* role) {
  said_ = text;
  said_role_ = role;
  said_step_ = document().history().step();
  show_status();
}

void MasksPanel::show_status() {
  const bool sweeping = seams_.sweeping();
  const QString text = sweeping ? tr("Updating every seam key… %1%").arg(seams_.percent_swept()) : said_;
  if (text == message_->text()) return;
  message_->setText(text);
  theme::set_role(message_, sweeping ? "dim" : said_role_);
}

void MasksPanel::set_view(MaskView view) {
  inspection_.view = view;
  inspect();
  refresh();
}

void MasksPanel::set_shows_paint(bool shows) {
  inspection_.shows_paint = shows;
  inspect();
  refresh();
}

void MasksPanel::inspect() {
  inspection_.camera = std::max(document().selected_camera(), 0);
  preview_.set_inspection(isVisible() ? inspection_ : Inspection());
}

void MasksPanel::showEvent(QShowEvent* event) {
  Panel::showEvent(event);
  inspect();
}

void MasksPanel::hideEvent(QHideEvent* event) {
  Panel::hideEvent(event);
  inspect();
}

}  // namespace seamline
