#include "ui/live_panel/live_notices.h"

#include <QAction>
#include <QVBoxLayout>

#include "app/document/calibrator.h"
#include "app/document/live_session.h"
#include "app/document/paths.h"
#include "compute/jobs/footage/timeline.h"
#include "ui/live_panel/live_commands.h"
#include "ui/live_panel/live_text.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// Of those that the stitch uses.
std::vector<int> sources_that_are(InputCondition condition, const Document& document) {
  std::vector<int> found;
  for (int i = 0; i < std::ssize(document.project().sources); ++i) {
    if (is_used(document.project(), i) && condition_of(document, i) == condition) found.push_back(i);
  }
  return found;
}

}  // namespace

LiveNotices::LiveNotices(Document& document, LiveCommands& commands, Calibrator& calibrator)
    : document_(document), commands_(commands), calibrator_(calibrator) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  connect(&document.live(), &LiveSession::changed, this, &LiveNotices::refresh);
  connect(&document, &Document::was_reset, this, [this] {
    for (auto& [topic, shown] : shown_) post(topic, {});
  });
  refresh();
}

void LiveNotices::refresh() {
  post(Topic::waiting, of_waiting());
  post(Topic::locked, of_locked());
  post(Topic::unreachable, of_unreachable());
  post(Topic::silent, of_silent());
  post(Topic::knocked, of_knocked());
  post(Topic::outputs, of_outputs());
  post(Topic::slow, of_slow());
}

void LiveNotices::post(Topic topic, const Notice& notice) {
  Shown& shown = shown_[topic];
  if (std::exchange(shown.lines, notice.lines) == notice.lines) return;
  if (shown.bar) shown.bar->close();
  if (notice.lines.isEmpty()) return;
  shown.bar = new NoticeBar(notice);
  layout()->addWidget(shown.bar);
  shown.bar->show();
}

Notice LiveNotices::of_waiting() const {
  constexpr int kNamedAtOnce = 8;
  QStringList names;
  for (const int source : document_.live().waiting())
    names << to_text(document_.project().sources[source].files.front());
  if (names.isEmpty()) return {};
  const QStringList lines{tr("This live project is not connected. Connect opens:"),
                          names.mid(0, kNamedAtOnce).join(",  ")};
  return {Notice::Kind::info,
          lines + names.mid(kNamedAtOnce),
          {{tr("Connect"), [action = commands_.connect_all()] { action->trigger(); }}}};
}

Notice LiveNotices::of_locked() {
  const std::vector<int> sources = sources_that_are(InputCondition::locked, document_);
  if (sources.empty()) return {};
  const auto ask = [this] {
    commands_.ask_for_passwords();
    post(Topic::locked, {});  // so that it comes back if some are still missing
  };
  return {Notice::Kind::warning,
          {tr("%1: the password is missing or wrong. Passwords do not travel with a project.")
               .arg(cameras_of(document_, sources))},
          {{tr("Type the password…"), ask}}};
}

Notice LiveNotices::of_unreachable() const {
  const std::vector<int> sources = sources_that_are(InputCondition::unreachable, document_);
  if (sources.empty()) return {};
  Notice notice{
      Notice::Kind::warning,
      {tr("%1: no signal yet. A camera joins as soon as it answers.").arg(cameras_of(document_, sources))}};
  for (const int source : sources)
    notice.lines << QString::fromStdString(document_.live().input(source).error);
  if (document_.project().sources[sources.front()].has_address())
    notice.actions = {
        {tr("Change the address…"), [this, source = sources.front()] { commands_.change_address(source); }}};
  return notice;
}

Notice LiveNotices::of_silent() const {
  const std::vector<int> sources = sources_that_are(InputCondition::silent, document_);
  if (sources.empty()) return {};
  return {Notice::Kind::error,
          {tr("%1 went silent. Reconnecting; meanwhile the other cameras and the last picture fill in.")
               .arg(cameras_of(document_, sources))}};
}

Notice LiveNotices::of_knocked() {
  const std::vector<int>& knocked = document_.live().knocked();
  if (knocked.empty()) return {};
  const int camera = knocked.front();
  const auto recalibrate = [this, camera] {
    if (camera >= std::ssize(document_.project().cameras)) return;
    // If that fails or is cancelled, the notice comes back.
    connect(calibrator_.recalibrate(camera), &Job::ended, this, [this] { post(Topic::knocked, {}); });
  };
  return {Notice::Kind::warning,
          {tr("Camera %1 seems to have been knocked: its seams no longer fit. Recalibrating does not stop "
              "the show.")
               .arg(camera)},
          {{tr("Recalibrate"), recalibrate}}};
}

Notice LiveNotices::of_outputs() const {
  const ShowStatus& show = document_.live().show();
  Notice notice{Notice::Kind::error};
  if (document_.live().on_air() && !show.error.empty()) notice.lines << QString::fromStdString(show.error);
  for (const OutputStatus& output : show.outputs) {
    if (output.phase != OutletPhase::retrying) continue;
    notice.lines << (output.from_record_button ? tr("Not recording, and trying again: %1")
                                               : tr("Not sending, and trying again: %1"))
                        .arg(QString::fromStdString(output.error));
  }
  return notice;
}

Notice LiveNotices::of_slow() const {
  // It stays for the rest of the show, or the picture would jump whenever the machine caught up.
  const auto shown = shown_.find(Topic::slow);
  const bool was_slow = shown != shown_.end() && !shown->second.lines.isEmpty();
  if (!document_.live().on_air() || !(was_slow || document_.live().show().too_slow)) return {};
  return {Notice::Kind::warning,
          {tr("This computer has dropped frames of the show to keep up. Lower the size in the Live panel, or "
              "hold the picture.")}};
}

}  // namespace seamline
