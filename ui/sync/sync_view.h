#pragma once

#include <QPointer>
#include <QWidget>

#include "app/document/document.h"
#include "app/document/job_runner.h"
#include "compute/jobs/analyses/sync_job.h"

class QDoubleSpinBox;
class QLabel;
class QVBoxLayout;

namespace seamline {

class Waveform;
class WaveformLanes;

/// A wide strip with Synchronise and, for each source, its offset, how sure that is, and its waveform. It
/// reads no sound until it is shown.
class SyncView : public QWidget {
  Q_OBJECT

 public:
  SyncView(Document& document, JobRunner& jobs, std::shared_ptr<Device> device, QWidget* parent = nullptr);

  /// Of a job on the project as it now is. A source's confidence shows for as long as it has that offset.
  void show_result(const SyncResult& result);

  [[nodiscard]] QSize sizeHint() const override;

 signals:
  void seek_requested(seamline::Rational time);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  /// What is known of a source, whatever its offset.
  struct Clip {
    Source source;
    std::shared_ptr<const Waveform> waveform;
    QPointer<Job> reading;
    bool asked = false;
    QString error;
    std::optional<SourceSync> found;
  };
  struct Row {
    QWidget* widget = nullptr;
    QLabel* name = nullptr;
    QDoubleSpinBox* offset = nullptr;
    QLabel* state = nullptr;
  };

  [[nodiscard]] QWidget* make_header(std::shared_ptr<Device> device);
  void add_row();
  void follow_sources();
  void read(const std::shared_ptr<Clip>& clip);
  void refresh();

  Document& document_;
  JobRunner& jobs_;
  WaveformLanes* lanes_;
  QVBoxLayout* column_;
  QLabel* message_;
  std::vector<std::shared_ptr<Clip>> clips_;
  std::vector<Row> rows_;
};

}  // namespace seamline
