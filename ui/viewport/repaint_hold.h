#pragma once

#include <QPointer>
#include <QTimer>
#include <QWidget>

namespace seamline {

/// Puts off a window's next repaint for a moment. Qt composes and swaps the whole window for any widget that
/// changes, so the control that made an edit would keep the edit's picture waiting for a screen refresh.
class RepaintHold : public QObject {
 public:
  RepaintHold();
  ~RepaintHold() override { release(); }

  /// Until release(), or for about two refreshes. A hold that is under way is not prolonged.
  void hold(QWidget* window);
  void release();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QPointer<QWidget> window_;
  QTimer limit_;
  bool requested_ = false;
};

}  // namespace seamline
