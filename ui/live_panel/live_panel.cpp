#include "ui/live_panel/live_panel.h"

#include <QComboBox>
#include <QDir>
#include <QLabel>
#include <QPushButton>

#include "app/document/live_session.h"
#include "app/document/paths.h"
#include "compute/media/live/live_source.h"
#include "ui/live_panel/live_commands.h"
#include "ui/live_panel/live_text.h"
#include "ui/live_panel/sound_meter.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// The items are automatic, none, each camera, and the sound file if there is one.
constexpr int kFirstCameraItem = 2;

int sound_item(const Project& project) {
  switch (project.sound.choice) {
    case SoundChoice::automatic: return 0;
    case SoundChoice::none: return 1;
    case SoundChoice::camera: return kFirstCameraItem + project.sound.camera;
    default: return kFirstCameraItem + static_cast<int>(project.cameras.size());
  }
}

void choose_sound(Project& project, int item) {
  const int camera = item - kFirstCameraItem;
  project.sound.choice = item == 0                              ? SoundChoice::automatic
                         : item == 1                            ? SoundChoice::none
                         : camera < std::ssize(project.cameras) ? SoundChoice::camera
                                                                : SoundChoice::file;
  if (project.sound.choice == SoundChoice::camera) project.sound.camera = camera;
}

}  // namespace

LivePanel::LivePanel(Document& document, JobRunner& jobs, const Preview& preview, LiveCommands& commands,
                     const std::function<void()>& steer)
    : Panel(document), commands_(commands) {
  add_ways_in();
  add_head();
  add_inputs_section(*this, jobs);
  add_destinations_section(*this, steer);
  add_sound(preview);
  add_recording();
  connect(&document.live(), &LiveSession::changed, this, &Panel::refresh);
}

bool LivePanel::has_show(const Project& project) const {
  return is_live(project) || document().live().on_air();
}

Section* LivePanel::add_live_section(const QString& title) {
  Section* section = add_section(title);
  show_when(section, [this](const Project& project) { return has_show(project); });
  return section;
}

void LivePanel::add_ways_in() {
  QPushButton* add = action_button(commands_.add_cameras(), tr("Add live cameras…"));
  theme::set_role(add, "primary");
  const std::initializer_list<QWidget*> widgets{
      add, action_button(commands_.project_as_live(), tr("Play this project as if live")),
      theme::paragraph(tr("Stitch network or USB cameras as they film, and stream or record the result. "
                          "Files can stand in for cameras, so that you can rehearse."))};
  for (QWidget* widget : widgets) {
    add_to_head(widget);
    show_when(widget, [this](const Project& project) { return !has_show(project); });
  }
}

void LivePanel::add_head() {
  QWidget* buttons = side_by_side({commands_.go_live_button(), commands_.record_button()});
  add_to_head(buttons);
  show_when(buttons, [this](const Project& project) { return has_show(project); });

  QPushButton* connect_all = action_button(commands_.connect_all(), tr("Connect"));
  theme::set_role(connect_all, "primary");
  QLabel* waiting = theme::paragraph();
  waiting->setObjectName("would open");
  add_to_head(connect_all);
  add_to_head(waiting);
  on_refresh([=, this](const Project& project) {
    QStringList lines;
    for (const int source : document().live().waiting())
      lines << to_text(project.sources[source].files.front());
    waiting->setText(tr("This opens:\n%1").arg(lines.join('\n')));
    waiting->setVisible(!lines.isEmpty());
    connect_all->setVisible(!lines.isEmpty());
  });
}

void LivePanel::add_sound(const Preview& preview) {
  Section* section = add_live_section(tr("Sound"));
  section->add(new SoundMeter(document().live(), preview, true));
  QComboBox* source =
      add_choice(section, tr("Sound from"), tr("What is sent and recorded."), {}, sound_item, choose_sound);
  on_refresh([source](const Project& project) {
    QStringList items{tr("First camera with sound"), tr("None")};
    for (int i = 0; i < std::ssize(project.cameras); ++i) items << tr("Camera %1").arg(i);
    if (!project.sound.file.empty()) items << to_text(project.sound.file.filename());
    show_items(source, items, sound_item(project));
  });
  add_slider(
      section,
      {tr("Sound delay"), tr("Raise it if the sound comes before the picture."), tr(" ms"), -200, 1000, 0, 5},
      [](const Project& project) { return 1000 * project.live.sound_delay_seconds.to_double(); },
      [](Project& project, double ms) {
        project.live.sound_delay_seconds = Rational::from_seconds(ms / 1000);
      });
}

void LivePanel::add_recording() {
  Section* section = add_live_section(tr("Recording"));
  auto* folder = new QPushButton;
  folder->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  folder->setFocusPolicy(Qt::TabFocus);
  folder->setIcon(theme::icon("folder", theme::kDim));
  section->add_row(tr("Folder"), folder);
  connect(folder, &QPushButton::clicked, this, [this] {
    const QString chosen = ask_for_folder(
        this,
        {tr("Choose where recordings go"), to_text(LiveSession::recording_folder(document().project()))});
    if (!chosen.isEmpty())
      document().edit(tr("Recording folder"),
                      [&](Project& project) { project.live.recording_folder = to_path(chosen); });
  });
  add_choice(
      section, tr("Records"), tr("Changes apply to the next recording."),
      {tr("The sphere"), tr("The flat view")},
      [](const Project& project) { return project.live.record_reframed ? 1 : 0; },
      [](Project& project, int item) { project.live.record_reframed = item == 1; });
  add_tick(
      *this, section, tr("Record each camera too"),
      tr("Untouched, with a project, for a better stitch later."),
      [](const Project& project) { return project.live.record_cameras; },
      [](Project& project, bool on) { project.live.record_cameras = on; });
  QLabel* state = theme::paragraph();
  state->setObjectName("recording state");
  section->add(state);

  on_refresh([=, this](const Project& project) {
    const std::filesystem::path place = LiveSession::recording_folder(project);
    folder->setText(theme::button_text(QDir(to_text(place)).dirName()));
    folder->setToolTip(theme::tooltip(to_text(place)));
    const std::vector<OutputStatus>& outputs = document().live().show().outputs;
    const auto last =
        std::ranges::find_if(outputs.rbegin(), outputs.rend(), &OutputStatus::from_record_button);
    state->setVisible(last != outputs.rend());
    if (last == outputs.rend()) return;
    state->setText(!last->error.empty() ? theme::sentence(QString::fromStdString(last->error))
                                        : QString("%1\n%2 · %3")
                                              .arg(to_text(last->file.filename()), clock_text(last->seconds),
                                                   bytes_text(last->bytes)));
    theme::set_role(state, last->error.empty() ? "dim" : "error");
  });
}

}  // namespace seamline
