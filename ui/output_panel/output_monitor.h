#pragma once

#include <QCoreApplication>
#include <QImage>
#include <QWidget>
#include <memory>

namespace seamline {

class JobRunner;
class Preview;
class Composer;

/// The exported picture in small, with its projection and framing, which the viewport does not show. It is
/// of the frame at which the preview last rested, and costs nothing while it is hidden.
class OutputMonitor : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(OutputMonitor)

 public:
  OutputMonitor(const Preview& preview, JobRunner& jobs, QWidget* parent = nullptr);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  void refresh();

  const Preview& preview_;
  JobRunner& jobs_;
  std::shared_ptr<Composer> composer_;  ///< The running job's alone.
  bool running_ = false;
  bool outdated_ = false;
  QImage picture_;
};

}  // namespace seamline
