#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include "app/document/analysis.h"
#include "app/preview/preview.h"
#include "compute/jobs/analyses/stabilise_job.h"
#include "compute/steady/path.h"
#include "ui/frame_panel/frame_panel.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/job_button.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// The settings may have been changed while the motion was measured, and those hold.
void take_motion(Stabilisation& settings, const Stabilisation& measured) {
  settings.origin = measured.origin;
  settings.up = measured.up;
  settings.motion = measured.motion;
  if (settings.mode == Steadying::off) settings.mode = measured.mode;
  steady::bake(settings);
}

QString account_of(const Steadied& steadied) {
  const QString text = steadied.stabilisation.origin == MotionOrigin::gyro
                           ? FramePanel::tr("The gyro shows %L1° of shake.")
                           : FramePanel::tr("The pictures show %L1° of shake.");
  QStringList sentences{text.arg(steadied.shake_degrees, 0, 'f', 2)};
  for (const std::string& note : steadied.notes) {
    const QString line = QString::fromStdString(note);
    sentences << line.left(1).toUpper() + line.mid(1) + '.';
  }
  return sentences.join(' ');
}

/// What the panel says of the motion: the last measurement's own account, for as long as that is in use.
struct Account {
  Orientation motion;
  QString text;
  bool warns = false;

  void show(QLabel& label, const Stabilisation& settings) const {
    const bool own = !text.isEmpty() && settings.motion == motion;
    label.setText(own                              ? text
                  : !steady::is_measured(settings) ? FramePanel::tr("The rig's motion has not been measured.")
                  : settings.origin == MotionOrigin::gyro ? FramePanel::tr("Measured from the gyro.")
                                                          : FramePanel::tr("Measured from the pictures."));
    if (const char* role = own && warns ? "warning" : "dim"; label.property("role").toString() != role)
      theme::set_role(&label, role);
  }
};

}  // namespace

void FramePanel::add_steadying(JobRunner& jobs, const Preview& preview) {
  QComboBox* origin = narrow_box();
  origin->addItems({tr("Automatic"), tr("Pictures"), tr("Gyro")});
  const auto account = std::make_shared<Account>();
  const auto use = [this, account](const Steadied& steadied) {
    document().between_gestures([this, account, steadied] {
      *account = {steadied.stabilisation.motion, account_of(steadied), !steadied.notes.empty()};
      document().edit(tr("Stabilise"),
                      [&](Project& project) { take_motion(project.stabilisation, steadied.stabilisation); });
      refresh();
    });
  };
  const auto start = [this, &jobs, origin, use, device = preview.device()] {
    StabiliseOptions options;
    if (origin->currentIndex() > 0) options.origin = static_cast<MotionOrigin>(origin->currentIndex() - 1);
    const auto work = [device, options, project = document().snapshot()](const Progress& progress) {
      return stabilise(device, *project, options, progress);
    };
    Job* job = jobs.start(tr("Stabilising"), work, this, use);
    job->set_rate_unit(tr("fps"));
    cancel_on_leaving(document(), *job);
    return job;
  };
  auto* button =
      new JobButton(tr("Stabilise"), tr("Measures how the rig turned, and steadies the sphere."), start);
  add_to_head(button);
  QLabel* result = theme::paragraph();
  result->setObjectName("stabilisation result");
  add_to_head(result);

  Section* section = add_section(tr("Stabilisation"));
  QComboBox* mode = add_choice(
      section, tr("Steadying"), tr("Smooth follows the rig's slow turns. Lock keeps one direction."),
      {tr("Off"), tr("Smooth"), tr("Lock")},
      [](const Project& project) { return static_cast<int>(project.stabilisation.mode); },
      [](Project& project, int index) {
        project.stabilisation.mode = static_cast<Steadying>(index);
        steady::bake(project.stabilisation);
      });
  connect(mode, &QComboBox::activated, this, [this, button](int index) {
    const bool idle = button->currentWidget() == button->button();
    if (index > 0 && idle && !steady::is_measured(document().project().stabilisation))
      button->button()->click();
  });
  ValueSlider* smoothing = add_slider(
      section, {tr("Smoothing"), tr("How slowly the view follows the rig."), tr(" s"), 0.1, 5, 2, 0.02, 1},
      [](const Project& project) { return project.stabilisation.smoothing_seconds; },
      [](Project& project, double seconds) {
        project.stabilisation.smoothing_seconds = std::clamp(seconds, 0.01, 60.0);
        steady::bake(project.stabilisation);
      });
  QCheckBox* level = add_tick(
      *this, section, tr("Lock the horizon"), tr("Keeps the horizon level however the rig leans."),
      [](const Project& project) { return project.stabilisation.lock_horizon; },
      [](Project& project, bool locked) {
        project.stabilisation.lock_horizon = locked;
        steady::bake(project.stabilisation);
      });
  section->add_row(tr("Motion"), origin,
                   tr("Automatic takes a gyro if the footage has one that agrees with the pictures."));

  on_refresh([=, &preview](const Project& project) {
    const Stabilisation& settings = project.stabilisation;
    const bool moves = !preview.is_live() && preview.timeline().frame_count > 1;
    button->button()->setEnabled(moves);
    section->setVisible(moves || steady::is_measured(settings));
    moves ? account->show(*result, settings) : result->setText(tr("Only recorded video can be stabilised."));
    smoothing->setEnabled(settings.mode == Steadying::smooth);
    level->setEnabled(settings.mode != Steadying::off);
  });
  connect(&preview, &Preview::timeline_changed, this, &Panel::refresh);
}

}  // namespace seamline
