#include "ui/window/exchange_commands.h"

#include <QFile>
#include <QMenu>
#include <algorithm>

#include "app/document/footage_files.h"
#include "app/document/paths.h"
#include "compute/jobs/export/hugin_export.h"
#include "compute/jobs/setup/footage_search.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/question.h"

namespace seamline {
namespace {

/// Hugin reads no video, so it gets stills of the frame on show, if the footage is there.
void export_for_hugin(Document& document, JobRunner& jobs, FileCommands& files, QWidget* window) {
  finish_typing();
  QString file = ask_for_name(window, {FileCommands::tr("Export for Hugin"),
                                       files.suggested_stem() + ".pto",
                                       FileCommands::tr("Hugin projects"),
                                       {"*.pto"}});
  if (file.isEmpty()) return;
  if (!file.endsWith(".pto", Qt::CaseInsensitive)) file += ".pto";
  if (!may_replace(window, file)) return;
  const HuginExport request{.path = to_path(file),
                            .overwrite = QFile::exists(file) ? Overwrite::allow : Overwrite::refuse,
                            .time = document.time(),
                            .project_file = document.origin().path()};
  const auto work = [request, project = document.snapshot()](const Progress& progress) {
    HuginExport own = request;
    own.stills = std::ranges::all_of(project->sources, is_present);
    return export_to_hugin(*project, own, progress);
  };
  jobs.start(FileCommands::tr("Exporting for Hugin"), work, window,
             [&files, file](const HuginExportResult& result) {
               QStringList lines{(result.stills.empty()
                                      ? FileCommands::tr("Wrote %1")
                                      : FileCommands::tr("Wrote %1, with stills of this frame beside it"))
                                     .arg(file)};
               for (const std::string& note : result.notes) lines << QString::fromStdString(note);
               emit files.loader().noted(lines);
             });
}

}  // namespace

QList<QAction*> add_exchange_commands(QMenu& menu, Document& document, JobRunner& jobs, FileCommands& files,
                                      QWidget* window) {
  QAction* hugin =
      add_command(menu, window, {FileCommands::tr("Export for &Hugin…")},
                  [&document, &jobs, &files, window] { export_for_hugin(document, jobs, files, window); });
  menu.addSeparator();
  QAction* apply = add_command(menu, window, {FileCommands::tr("Apply &Template…")}, [&files, window] {
    const QString file =
        ask_for_file(window, {FileCommands::tr("Take the lenses, poses and masks from"), files.folder(),
                              FileCommands::tr("Projects and calibrations"), project_wildcards()});
    if (!file.isEmpty()) files.loader().apply_template(file);
  });
  QAction* relink = add_command(menu, window, {FileCommands::tr("Re&link from Folder…")}, [&files, window] {
    const QString folder =
        ask_for_folder(window, {FileCommands::tr("Look for the missing footage in"), files.folder()});
    if (!folder.isEmpty()) files.loader().relink_folder(folder);
  });
  QAction* relink_file = add_command(menu, window, {FileCommands::tr("Relink &Missing File…")},
                                     [&files] { files.choose_missing(); });
  return {hugin, apply, relink, relink_file};
}

}  // namespace seamline
