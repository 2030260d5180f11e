#include "ui/export/export_commands.h"

#include <QClipboard>
#include <QGuiApplication>

#include "ui/export/exporter.h"
#include "ui/export/snapshot.h"
#include "ui/widgets/commands.h"

namespace seamline {

QList<QAction*> add_export_commands(QMenu& menu, Exporter& exporter,
                                    const std::function<Viewport&()>& viewport,
                                    const std::function<QString()>& stem) {
  add_command(menu, &exporter, {Exporter::tr("Export Q&ueue"), Qt::CTRL | Qt::SHIFT | Qt::Key_E},
              [&exporter] { exporter.show_queue(); });
  const auto take = [viewport] { return snapshot_of(viewport()); };
  return {add_command(menu, &exporter, {Exporter::tr("Save Sna&pshot…"), Qt::CTRL | Qt::SHIFT | Qt::Key_P},
                      [&exporter, take, stem] { exporter.save_snapshot(take(), stem()); }),
          add_command(menu, &exporter, {Exporter::tr("&Copy Snapshot"), Qt::CTRL | Qt::SHIFT | Qt::Key_C},
                      [take] { QGuiApplication::clipboard()->setImage(take()); })};
}

}  // namespace seamline
