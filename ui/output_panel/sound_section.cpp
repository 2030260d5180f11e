#include "ui/output_panel/sound_section.h"

#include <QComboBox>
#include <QPushButton>

#include "app/document/paths.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/panel.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// Leaves the sound as it was if the user cancels.
void choose_file(QWidget* parent, Project& project) {
  const auto& near = project.sound.file.empty() ? project.sources.front().files.front() : project.sound.file;
  const QString file = ask_for_file(parent, {Panel::tr("Choose a sound file"), to_text(near.parent_path())});
  if (file.isEmpty()) return;
  project.sound.choice = SoundChoice::file;
  project.sound.file = to_path(file);
}

}  // namespace

Section* add_sound_section(Panel& panel, bool open) {
  Section* section = panel.add_section(Panel::tr("Sound"), open);
  const auto only_for = [&](SoundChoice choice, QWidget* row) {
    panel.show_when(row, [choice](const Project& project) { return project.sound.choice == choice; });
  };
  const auto pick_file = [&panel] {
    // The dialog runs an event loop, so it must not be opened in the middle of an edit.
    Project chosen = panel.document().project();
    choose_file(&panel, chosen);
    panel.document().edit(Panel::tr("Sound"), [&](Project& project) { project.sound = chosen.sound; });
    panel.refresh();
  };

  QComboBox* source = panel.add_choice(
      section, Panel::tr("Source"), Panel::tr("What is heard in playback and written to a video."),
      {Panel::tr("First camera with sound"), Panel::tr("A chosen camera"), Panel::tr("A separate file"),
       Panel::tr("None")},
      [](const Project& project) { return static_cast<int>(project.sound.choice); },
      [](Project& project, int index) {
        const auto choice = static_cast<SoundChoice>(index);
        if (choice != SoundChoice::file || !project.sound.file.empty()) project.sound.choice = choice;
      });
  QObject::connect(source, &QComboBox::activated, &panel, [&panel, pick_file](int index) {
    if (static_cast<SoundChoice>(index) != panel.document().project().sound.choice) pick_file();
  });

  QComboBox* cameras = panel.add_choice(
      section, Panel::tr("Camera"), {}, {}, [](auto& project) -> auto& { return project.sound.camera; });
  panel.on_refresh([cameras](const Project& project) {
    while (cameras->count() > std::ssize(project.cameras)) cameras->removeItem(cameras->count() - 1);
    while (cameras->count() < std::ssize(project.cameras))
      cameras->addItem(Panel::tr("Camera %1").arg(cameras->count()));
    cameras->setCurrentIndex(project.sound.camera);
  });
  only_for(SoundChoice::camera, cameras->parentWidget());

  auto* file = new QPushButton;
  file->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QObject::connect(file, &QPushButton::clicked, &panel, pick_file);
  panel.on_refresh([file](const Project& project) {
    file->setText(theme::button_text(to_text(project.sound.file.filename())));
    file->setToolTip(theme::tooltip(to_text(project.sound.file)));
  });
  only_for(SoundChoice::file, section->add_row(Panel::tr("File"), file));
  only_for(SoundChoice::file,
           panel.add_slider(
               section,
               {Panel::tr("Offset"), Panel::tr("The time in the sound file at which the project starts."),
                " s", -10, 10, 3, 0.005},
               [](const Project& project) { return project.sound.offset_seconds.to_double(); },
               [](Project& project, double seconds) {
                 project.sound.offset_seconds = Rational::from_seconds(seconds);
               }));
  return section;
}

}  // namespace seamline
