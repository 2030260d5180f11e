#pragma once

#include <QCoreApplication>
#include <QStatusBar>

class QHBoxLayout;
class QLabel;

namespace seamline {

class Job;
class Preview;
class Viewport;

/// The pixel under the cursor, the running jobs, the preview's frame rate and the device.
class StatusBar : public QStatusBar {
  Q_DECLARE_TR_FUNCTIONS(StatusBar)

 public:
  explicit StatusBar(QWidget* parent = nullptr);

  void watch(const Preview& preview, const Viewport& viewport);
  void show_job(Job& job);
  /// Takes the readout's place for a few seconds.
  void flash(const QString& text);

 private:
  QLabel* readout_;
  QHBoxLayout* jobs_;
  QLabel* rate_;
  QLabel* device_;
};

}  // namespace seamline
