#include <QDir>
#include <QPushButton>

#include "app/document/analysis.h"
#include "app/document/paths.h"
#include "app/preview/preview.h"
#include "compute/jobs/seams/mask_files.h"
#include "compute/jobs/seams/masks_job.h"
#include "compute/project/file_bytes.h"
#include "compute/project/png.h"
#include "ui/masks_panel/masks_panel.h"
#include "ui/masks_panel/seams_wait.h"
#include "ui/masks_panel/sections.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/question.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

QString start_folder(const Document& document) {
  const std::filesystem::path& file = document.origin().path();
  return to_text((file.empty() ? document.project().sources.front().files.front() : file).parent_path());
}

void write_seams(MasksPanel& panel) {
  const QString folder =
      ask_for_folder(&panel, {MasksPanel::tr("Write Masks To"), start_folder(panel.document())});
  if (folder.isEmpty()) return;
  const bool replaces = !QDir(folder).entryList({"camera-*.png"}).isEmpty();
  const Question question{.text = MasksPanel::tr("That folder has masks in it already."),
                          .detail = MasksPanel::tr("Files called camera-0.png and so on will be replaced."),
                          .destroy = MasksPanel::tr("Replace")};
  if (replaces && ask(&panel, question) != Answer::destroy) return;
  if (!wait_for_seams(panel.window())) return;
  const auto write = [=, project = panel.document().snapshot(), device = panel.preview().device(),
                      frame = panel.preview().frame()](const Progress& progress) {
    MaskFiles files(*project, to_path(folder), replaces ? Overwrite::allow : Overwrite::refuse);
    return files.write(first_masks(device, *project, {frame}, progress)).size();
  };
  panel.jobs().start(MasksPanel::tr("Writing masks"), write, &panel, [&panel, folder](std::size_t count) {
    panel.say(MasksPanel::tr("Wrote %1 masks to %2.").arg(QString::number(count), QDir(folder).dirName()));
  });
}

void read_seams(MasksPanel& panel) {
  const QString folder =
      ask_for_folder(&panel, {MasksPanel::tr("Read Masks From"), start_folder(panel.document())});
  if (folder.isEmpty()) return;
  MasksJob job;
  if (const auto range = panel.preview().range()) job = {range->first, range->end};
  start_analysis(panel.document(), panel.jobs(), MasksPanel::tr("Reading masks"),
                 MasksPanel::tr("Read Masks"),
                 [=, device = panel.preview().device()](Project project, const Progress& progress) {
                   project.seams.keys =
                       keys_with_masks(device, project, read_masks(project, to_path(folder)), job, progress);
                   return project;
                 });
}

void read_paint(MasksPanel& panel, MaskRole role) {
  const QString file = ask_for_file(&panel, {MasksPanel::tr("Read Paint From"),
                                             start_folder(panel.document()),
                                             MasksPanel::tr("PNG pictures"),
                                             {"*.png"}});
  if (file.isEmpty()) return;
  const auto add = [role, camera = panel.document().selected_camera()](Project& project,
                                                                       const Raster& raster) {
    if (camera < std::ssize(project.cameras)) project.cameras[camera].bitmaps.push_back({role, raster});
  };
  const auto read = [add, path = to_path(file),
                     project = panel.document().snapshot()](const Progress& /*progress*/) {
    try {
      const Raster raster = raster_from_png(file_bytes(path));
      Project trial = *project;
      add(trial, raster);
      validate(trial);
      return raster;
    } catch (const Error& error) {
      throw Error("{}: {}", path.string(), error.what());
    }
  };
  Job* job =
      panel.jobs().start(MasksPanel::tr("Reading a mask"), read, &panel, [&panel, add](const Raster& raster) {
        panel.document().between_gestures([&panel, add, raster] {
          panel.seams().edit(MasksPanel::tr("Read Paint"), Rework::reroute, panel.document().time(),
                             [&](Project& project) { add(project, raster); });
        });
      });
  cancel_on_leaving(panel.document(), *job);
}

}  // namespace

void add_mask_files_section(MasksPanel& panel) {
  Section* section = panel.add_section(MasksPanel::tr("PNG files"), false);
  const auto button = [&panel](const QString& text, const QString& tooltip,
                               const std::function<void()>& run) {
    QPushButton* made = theme::button(text, tooltip);
    QObject::connect(made, &QPushButton::clicked, &panel, run);
    return made;
  };
  section->add_row(
      MasksPanel::tr("Seams"),
      side_by_side(
          {button(MasksPanel::tr("Write…"),
                  MasksPanel::tr(
                      "Writes each camera's mask on this frame to a folder, as camera-0.png and so on."),
                  [&panel] { write_seams(panel); }),
           button(MasksPanel::tr("Read…"),
                  MasksPanel::tr(
                      "Uses a folder of such masks as the seams, over the marked range or the whole take."),
                  [&panel] { read_seams(panel); })}));
  section->add_row(
      MasksPanel::tr("Paint"),
      side_by_side(
          {button(MasksPanel::tr("Take…"),
                  MasksPanel::tr("Takes from the selected camera wherever a picture is white."),
                  [&panel] { read_paint(panel, MaskRole::include); }),
           button(MasksPanel::tr("Never…"),
                  MasksPanel::tr("Never takes from the selected camera wherever a picture is white."),
                  [&panel] { read_paint(panel, MaskRole::exclude); })}));
}

}  // namespace seamline
