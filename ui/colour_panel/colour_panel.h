#pragma once

#include <QCoreApplication>

#include "app/document/job_runner.h"
#include "compute/jobs/analyses/colour_job.h"
#include "ui/widgets/panel.h"

namespace seamline {

/// Matches the cameras' colours, shows what that found, and trims the selected camera by hand.
class ColourPanel : public Panel {
  Q_DECLARE_TR_FUNCTIONS(ColourPanel)

 public:
  ColourPanel(Document& document, JobRunner& jobs, std::shared_ptr<Device> device, QWidget* parent = nullptr);

 private:
  void add_match(JobRunner& jobs, std::shared_ptr<Device> device);
  void add_options();
  void add_solved();
  void add_trims();
  void add_vignetting();
  /// Keeps the box's items as `first` and then the cameras.
  void list_cameras(QComboBox* box, const QStringList& first, const Read<int>& current);

  ColourOptions options_;
};

}  // namespace seamline
