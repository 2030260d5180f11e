#pragma once

#include <QPointer>
#include <memory>

#include "app/document/job_runner.h"
#include "compute/jobs/footage/waveform.h"
#include "ui/timeline/lane.h"

namespace seamline {

/// The waveform of the sound that is played and exported.
class SoundLane : public Lane {
  Q_OBJECT

 public:
  explicit SoundLane(TimeAxis& axis);

  /// Null while it is being read, and for silence.
  [[nodiscard]] const Waveform* waveform() const { return heard_.waveform.get(); }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  struct Heard {
    Source source;
    std::shared_ptr<const Waveform> waveform;
  };

  void follow();

  std::shared_ptr<const Project> project_;  ///< That was last listened to.
  Heard heard_;
  QString caption_;
  QPointer<Job> job_;
  JobRunner background_;
};

}  // namespace seamline
