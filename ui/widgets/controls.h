// Plain controls as every panel wants them.
#pragma once

#include "ui/widgets/commands.h"
#include "ui/widgets/panel.h"

class QCheckBox;

namespace seamline {

/// Not yet placed. A click leaves the focus where it is, so that Space still plays.
[[nodiscard]] QCheckBox* tick_box(const QString& text, const QString& tooltip);

/// A tick box that shows the document and edits it, as Panel's own controls do.
QCheckBox* add_tick(Panel& panel, Section* section, const QString& text, const QString& tooltip,
                    Panel::Read<bool> read, Panel::Write<bool> write);

/// Refills the box only if its items differ, so that a list that is open stays as it is.
void show_items(QComboBox* box, const QStringList& items, int current);

/// camera_title() for each.
[[nodiscard]] QStringList camera_titles(const Project& project);

/// A toggle that starts on, and is remembered under `setting`. `set` is told at once, and of every change.
QAction* add_remembered_toggle(QMenu& menu, QObject* owner, const Command& command, const char* setting,
                               const std::function<void(bool)>& set);

}  // namespace seamline
