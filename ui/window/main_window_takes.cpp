// The window's part in ingest: the takes of dropped cards, and their way to the editor and the export queue.
#include <QAction>

#include "app/document/paths.h"
#include "ui/takes/takes_window.h"
#include "ui/widgets/commands.h"
#include "ui/window/editor.h"
#include "ui/window/main_window.h"

namespace seamline {

void MainWindow::add_takes(QMenu& menu) {
  const auto device = [this] { return editor_ != nullptr ? editor_->preview().device() : nullptr; };
  auto* takes = new TakesWindow(document_, jobs_, device, this);
  add_command(menu, this, {tr("Add Camera &Cards…")}, [this] { files_.choose_cards(); });
  QAction* show = add_command(menu, this, {tr("Ta&kes"), Qt::CTRL | Qt::Key_T}, [takes] {
    takes->show();
    takes->activateWindow();
  });
  show->setEnabled(false);
  connect(&files_, &FileCommands::takes_found, takes, [=](const Shoot& shoot, const QString& folder) {
    show->setEnabled(true);
    takes->show_shoot(shoot, folder);
  });
  connect(takes, &TakesWindow::open_requested, this, [this](const QStringList& files, const QString& name) {
    if (files_.may_leave()) files_.loader().open(files, {}, name);
  });
  connect(takes, &TakesWindow::export_requested, this, [this](const std::vector<TakeOutcome>& made) {
    std::vector<TakeToExport> queued;
    for (const TakeOutcome& take : made) {
      if (take.project)
        queued.push_back({*take.project, take.file, to_text(take.file.parent_path() / take.file.stem())});
    }
    exporter_.ask_for_takes(editor_->preview(), std::move(queued));
  });
}

}  // namespace seamline
