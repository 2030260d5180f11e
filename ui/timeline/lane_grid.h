// The timeline's rows lie in a grid, each as a title and a lane.
#pragma once

#include <QString>

class QGridLayout;
class QWidget;

namespace seamline {

void add_lane(QGridLayout& grid, QWidget* title, QWidget* lane);
/// Returns the title's widget.
QWidget* add_lane(QGridLayout& grid, const QString& title, QWidget* lane);

}  // namespace seamline
