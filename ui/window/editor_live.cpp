// The editor's part in a live project: the running picture, the strip under it, the notices and the panel.
#include <QDesktopServices>
#include <QToolBar>
#include <QUrl>
#include <QVBoxLayout>

#include "app/document/document.h"
#include "app/document/live_session.h"
#include "app/document/paths.h"
#include "app/document/timecode.h"
#include "ui/live_panel/live_notices.h"
#include "ui/live_panel/live_panel.h"
#include "ui/live_panel/live_strip.h"
#include "ui/viewport/viewport.h"
#include "ui/window/editor.h"
#include "ui/window/view_bar.h"

namespace seamline {
namespace {

Notice notice_of(const OutputStatus& recording, const std::filesystem::path& cameras_folder) {
  QStringList lines{
      Editor::tr("Recorded %1 to %2").arg(duration_text(recording.seconds), to_text(recording.file))};
  if (!cameras_folder.empty())
    lines << Editor::tr("The cameras' own recordings, with their project, are in %1")
                 .arg(to_text(cameras_folder));
  const auto show = [folder = to_text(recording.file.parent_path())] {
    QDesktopServices::openUrl(QUrl::fromLocalFile(folder));
  };
  return {Notice::Kind::info, lines, {{Editor::tr("Show the folder"), show}}};
}

}  // namespace

QWidget* Editor::make_live_panel(JobRunner& jobs, LiveCommands& commands) {
  LiveSession& live = document_.live();
  connect(&live, &LiveSession::rig_changed, &preview_, [this, &live] { preview_.set_rig(live.rig()); });
  connect(&live, &LiveSession::noted, this, &Editor::noted);
  connect(&live, &LiveSession::recorded, this,
          [this](const OutputStatus& recording, const std::filesystem::path& cameras) {
            emit noticed(notice_of(recording, cameras));
          });
  live.set_device(preview_.device());
  centre_->insertWidget(1, new LiveNotices(document_, commands, *calibrator_));

  auto* bar = new QToolBar;
  bar->setObjectName("livebar");
  bar->setMovable(false);
  bar->addWidget(new LiveStrip(document_, preview_, commands));
  addToolBarBreak(Qt::BottomToolBarArea);
  addToolBar(Qt::BottomToolBarArea, bar);
  const auto show_bar = [this, bar, &live] { bar->setVisible(preview_.is_live() || live.on_air()); };
  connect(&preview_, &Preview::sources_changed, bar, show_bar);
  connect(&live, &LiveSession::polled, bar, show_bar);
  connect(&preview_, &Preview::live_changed, bar, [this, show_bar] {
    show_bar();
    if (preview_.is_live()) show_panel(tr("Live"));
  });

  return new LivePanel(document_, jobs, preview_, commands, [this] {
    view_bar_->leave_points();
    viewport_->set_mode(ViewMode::reframe);
    viewport_->setFocus();
  });
}

}  // namespace seamline
