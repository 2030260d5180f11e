#pragma once

class QWidget;

namespace seamline {

/// Scrolls the panel that holds a widget to show as much of it as fits, once the layouts have made room for
/// it.
void bring_into_view(QWidget* widget);

}  // namespace seamline
