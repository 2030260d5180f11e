#pragma once

#include <QString>
#include <functional>

class QWidget;

namespace seamline {

/// For work that the user must wait for, such as saving. It runs on another thread while the window goes on
/// painting, and keys and clicks wait their turn. If it takes long, `title` is shown. Throws what `work`
/// throws.
void wait_for_work(QWidget* window, const QString& title, const std::function<void()>& work);

}  // namespace seamline
