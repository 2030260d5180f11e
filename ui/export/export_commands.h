#pragma once

#include <QList>
#include <functional>

class QAction;
class QMenu;
class QString;

namespace seamline {

class Exporter;
class Viewport;

/// Adds the queue and the snapshots to a menu, and returns those commands that need an open project. `stem`
/// gives the path, without a suffix, to suggest.
QList<QAction*> add_export_commands(QMenu& menu, Exporter& exporter,
                                    const std::function<Viewport&()>& viewport,
                                    const std::function<QString()>& stem);

}  // namespace seamline
