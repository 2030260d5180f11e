#include "ui/live_panel/live_strip.h"

#include <QAction>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolBar>

#include "app/document/document.h"
#include "app/document/live_session.h"
#include "app/preview/preview.h"
#include "compute/media/live/live_source.h"
#include "ui/live_panel/health_lanes.h"
#include "ui/live_panel/live_commands.h"
#include "ui/live_panel/live_text.h"
#include "ui/live_panel/sound_meter.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/theme.h"

namespace seamline {

LiveStrip::LiveStrip(Document& document, Preview& preview, LiveCommands& commands)
    : document_(document), tally_(theme::label()), clock_(theme::label()), figures_(theme::label({}, "dim")) {
  setObjectName("live strip");
  tally_->setObjectName("tally");
  tally_->setAlignment(Qt::AlignCenter);
  tally_->setFixedSize(fontMetrics().horizontalAdvance(tr("CONNECTING")) + 28, 26);
  clock_->setObjectName("showclock");
  clock_->setAccessibleName(tr("Length of the show"));
  figures_->setObjectName("show figures");
  figures_->setFixedWidth(fontMetrics().horizontalAdvance(tr("%1 fps · %2 Mbit/s").arg("00.0", "000.0")) +
                          16);
  auto* meter = new SoundMeter(document.live(), preview, false);
  meter->setFixedWidth(110);

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 8, 10, 8);
  row->setSpacing(10);
  for (QWidget* label : {tally_, clock_, figures_}) row->addWidget(label);
  row->addWidget(new HealthLanes(document), 1);
  row->addWidget(meter);
  row->addWidget(make_monitoring(preview, commands));
  for (QPushButton* button : {commands.go_live_button(), commands.record_button()}) {
    button->setFixedWidth(fontMetrics().horizontalAdvance(tr("Stop recording")) + 36);
    row->addWidget(button);
  }
  connect(&document.live(), &LiveSession::changed, this, &LiveStrip::show_state);
  show_state();
}

QWidget* LiveStrip::make_monitoring(Preview& preview, LiveCommands& commands) {
  QAction* listen = add_toggle(
      commands.menu(), this,
      {tr("&Listen"), {}, "muted", tr("Plays the sound here. Use headphones near the microphones")},
      [&preview](bool on) { preview.set_listening(on); });
  connect(listen, &QAction::toggled, this,
          [listen](bool on) { listen->setIcon(theme::icon(on ? "sound" : "muted")); });
  QAction* hold = add_toggle(commands.menu(), this,
                             {tr("&Hold the Picture"), Qt::Key_Space, "pause",
                              tr("Freezes the picture in this window only. The show goes on")},
                             [&preview](bool on) { preview.set_held(on); });
  hold->setAutoRepeat(false);
  const auto reset = [=, this] {
    for (QAction* action : {listen, hold}) {
      action->setChecked(false);
      action->setEnabled(is_live(document_.project()) && document_.live().rig());
    }
  };
  connect(&document_.live(), &LiveSession::rig_changed, this, reset);
  connect(&preview, &Preview::live_changed, this, reset);
  reset();

  auto* bar = new QToolBar;
  bar->setIconSize({16, 16});
  bar->addActions({listen, hold});
  return bar;
}

void LiveStrip::show_state() {
  const LiveSession& live = document_.live();
  const ShowStatus& show = live.show();
  double kilobits = 0;
  bool reaches_anyone = false;
  for (const OutputStatus& output : show.outputs) {
    if (output.phase != OutletPhase::sending) continue;
    kilobits += output.kilobits_per_second;
    reaches_anyone |= !output.from_record_button;
  }
  // The lamp is red only while something is really getting out.
  const bool sending = std::ranges::count(show.outputs, OutletPhase::sending, &OutputStatus::phase) > 0;
  const bool lit = show.streaming ? reaches_anyone : show.recording && sending;
  tally_->setText(!live.on_air()   ? tr("OFF AIR")
                  : !lit           ? (show.streaming ? tr("CONNECTING") : tr("STARTING"))
                  : show.streaming ? tr("ON AIR")
                                   : tr("RECORDING"));
  theme::set_role(tally_, lit ? "air" : live.on_air() ? "standby" : "dim");
  clock_->setText(clock_text(live.on_air() ? show.seconds : 0));
  clock_->setEnabled(live.on_air());
  figures_->setText(
      live.on_air() ? tr("%1 fps · %2 Mbit/s")
                              .arg(QString::number(show.frames_per_second, 'f', 1), megabits_text(kilobits)) +
                          '\n' + tr("%1 dropped").arg(show.dropped)
      : live.rig() ? tr("Preview only")
                   : tr("Not connected"));
  theme::set_role(figures_, live.on_air() && show.too_slow ? "warning" : "dim");
}

}  // namespace seamline
