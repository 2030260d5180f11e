#include "ui/live_panel/live_commands.h"

#include <QMenu>
#include <QPushButton>

#include "app/document/edits/live_edits.h"
#include "app/document/footage_files.h"
#include "app/document/live_session.h"
#include "ui/live_panel/dialogs.h"
#include "ui/live_panel/live_text.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/question.h"
#include "ui/widgets/theme.h"
#include "ui/window/file_commands.h"

namespace seamline {
namespace {

QPushButton* air_button(QAction* action, const QString& off, const QString& on, const char* off_role) {
  QPushButton* button = action_button(action, off);
  const auto show = [=] {
    button->setText(action->isChecked() ? on : off);
    theme::set_role(button, action->isChecked() ? "air" : off_role);
  };
  QObject::connect(action, &QAction::changed, button, show);
  show();
  return button;
}

}  // namespace

LiveCommands::LiveCommands(Document& document, JobRunner& jobs, FileCommands& files, QMenu& menu,
                           QWidget* window)
    : QObject(window), document_(document), jobs_(jobs), files_(files), menu_(menu), window_(window) {
  // The session says whether these are on, and a click only asks for the opposite.
  const auto add_switch = [this](const Command& command, const std::function<void(bool)>& set) {
    QAction* action = add_toggle(menu_, this, command, [](bool) {});
    action->setAutoRepeat(false);
    connect(action, &QAction::triggered, this, [this, set](bool on) {
      set(on);
      show_state();
    });
    return action;
  };
  add_cameras_ = add_command(menu, this,
                             {tr("&Add Live Cameras…"),
                              Qt::CTRL | Qt::SHIFT | Qt::Key_L,
                              {},
                              tr("Network streams, USB cameras and pipes")},
                             [this] { choose_cameras(); });
  add_command(menu, this, {tr("Add &Files as If Live…")}, [this] { choose_files(); });
  demo_as_live_ =
      add_command(menu, this, {tr("Open the &Demo as If Live")}, [this] { files_.open_demo(true); });
  project_as_live_ =
      add_switch({tr("&Play This Project as If Live"), {}, {}, tr("Loops its files in the place of cameras")},
                 [this](bool on) {
                   document_.edit(on ? tr("Play as if live") : tr("Play as files"),
                                  [on](Project& project) { play_as_live(project, on); });
                 });
  menu.addSeparator();
  connect_ = add_command(
      menu, this, {tr("&Connect"), {}, {}, tr("Opens the addresses and devices that the project names")},
      [this] { connect_cameras(); });
  hang_up_ = add_command(
      menu, this,
      {tr("D&isconnect"), {}, {}, tr("Lets go of the cameras. End the stream and the recording first")},
      [this] { document_.live().hang_up(); });
  menu.addSeparator();
  go_live_ =
      add_switch({tr("&Go Live"), Qt::CTRL | Qt::Key_G, {}, tr("Sends to every destination that is ticked")},
                 [this](bool on) { set_streaming(on); });
  record_ =
      add_switch({tr("&Record"), Qt::CTRL | Qt::Key_R, {}, tr("Writes a new file in the recording folder")},
                 [this](bool on) { document_.live().set_recording(on); });
  menu.addSeparator();

  connect(&document, &Document::changed, this, &LiveCommands::show_state);
  connect(&document.live(), &LiveSession::changed, this, &LiveCommands::show_state);
  show_state();
}

QPushButton* LiveCommands::go_live_button() const {
  return air_button(go_live_, tr("Go live"), tr("End the stream"), "primary");
}

QPushButton* LiveCommands::record_button() const {
  return air_button(record_, tr("Record"), tr("Stop recording"), "");
}

void LiveCommands::show_state() {
  const LiveSession& live = document_.live();
  const Project& project = document_.project();
  project_as_live_->setChecked(plays_files_as_live(project));
  project_as_live_->setEnabled(!live.on_air() && !std::ranges::all_of(project.sources, &Source::has_address));
  connect_->setEnabled(!live.waiting().empty());
  hang_up_->setEnabled(live.can_hang_up());
  go_live_->setChecked(live.show().streaming);
  record_->setChecked(live.show().recording);
  for (QAction* action : {go_live_, record_}) action->setEnabled(live.rig() != nullptr);
}

void LiveCommands::choose_cameras() {
  const std::optional<NewCameras> chosen = ask_for_cameras(window_, document_.live(), jobs_);
  if (!chosen) return;
  switch (chosen->kind) {
    case NewCameras::Kind::typed: return bring_in(chosen->inputs, {.pipe_format = chosen->pipe_format});
    case NewCameras::Kind::files: return choose_files();
    case NewCameras::Kind::demo: return files_.open_demo(true);
  }
}

void LiveCommands::choose_files() {
  const QStringList files = ask_for_files(
      window_, {tr("Play files as if live"), files_.folder(), tr("Footage"), footage_wildcards()});
  if (!files.isEmpty()) bring_in(gather_files(files), {.as_live = true});
}

void LiveCommands::bring_in(const QStringList& inputs, const LiveChoices& choices) {
  if (!document_.is_blank() && !files_.demo_is_open()) return files_.loader().add(inputs, choices);
  if (files_.may_leave()) files_.loader().open(inputs, choices);
}

void LiveCommands::connect_cameras() {
  document_.live().allow(document_.snapshot()->sources);
  ask_for_passwords();
}

void LiveCommands::ask_for_passwords() {
  Login login;
  for (int i = 0; i < std::ssize(document_.project().sources); ++i) {
    if (condition_of(document_, i) == InputCondition::locked && !ask_for_source(i, login)) return;
  }
}

void LiveCommands::change_address(int source) {
  Login none;
  const std::vector<Source>& sources = document_.project().sources;
  if (source < std::ssize(sources) && sources[source].has_address()) ask_for_source(source, none);
}

bool LiveCommands::ask_for_source(int source, Login& login) {
  const std::vector<std::filesystem::path> before = document_.project().sources.at(source).files;
  const std::optional<Source> changed = ask_for_address(window_, document_, source, login);
  // A job may have changed the list while the dialog was open.
  const std::vector<Source>& now = document_.project().sources;
  if (!changed || source >= std::ssize(now) || now[source].files != before) return false;
  document_.live().allow({&*changed, 1});
  return document_.edit(tr("Camera address"), [&](Project& project) {
    Source& edited = project.sources[source];
    std::tie(edited.files, edited.live, edited.format) =
        std::tie(changed->files, changed->live, changed->format);
  });
}

bool LiveCommands::change_destination(int index) {
  const Document::Snapshot before = document_.snapshot();
  const std::vector<Destination>& all = before->live.destinations;
  const bool adds = index < 0 || index >= std::ssize(all);
  const std::optional<Destination> changed =
      ask_for_destination(window_, *before, adds ? Destination() : all[index]);
  return changed &&
         document_.edit(adds ? tr("Add destination") : tr("Change destination"), [&](Project& project) {
           std::vector<Destination>& list = project.live.destinations;
           (adds || index >= std::ssize(list) ? list.emplace_back() : list[index]) = *changed;
         });
}

void LiveCommands::set_streaming(bool on) {
  const auto destinations = [this]() -> const auto& {
    return document_.project().live.destinations;
  };
  if (on && std::ranges::none_of(destinations(), &Destination::enabled) && !change_destination(-1)) return;
  for (int i = 0; on && i < std::ssize(destinations()); ++i) {
    if (destinations()[i].enabled && !has_secrets(destinations()[i]) && !change_destination(i)) return;
  }
  document_.live().set_streaming(on);
}

bool may_end_show(QWidget* parent, const LiveSession& live) {
  if (!live.on_air()) return true;
  const bool streaming = live.show().streaming;
  return ask(parent,
             {.text =
                  streaming ? LiveCommands::tr("You are on air.") : LiveCommands::tr("You are recording."),
              .detail = streaming
                            ? LiveCommands::tr(
                                  "Leaving this project ends the stream. What has been recorded is kept.")
                            : LiveCommands::tr("Leaving this project ends the recording, which is kept."),
              .destroy = LiveCommands::tr("End the show")}) == Answer::destroy;
}

}  // namespace seamline
