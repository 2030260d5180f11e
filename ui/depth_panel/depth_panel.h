#pragma once

#include <QTimer>

#include "compute/stereo/depth_map.h"
#include "ui/widgets/notice_bar.h"
#include "ui/widgets/panel.h"

namespace seamline {

class DepthView;
class Job;
class JobRunner;

/// What is measured and how, what came of it, and its export.
class DepthPanel : public Panel {
  Q_OBJECT

 public:
  struct Context {
    JobRunner& jobs;
    DepthView& view;
    QAction* show_view;             ///< Ticked while the view is on show.
    std::function<QString()> stem;  ///< Where a file that is made from the project belongs, without a suffix.
  };

  DepthPanel(Document& document, Context context, QWidget* parent = nullptr);

  [[nodiscard]] bool exporting() const { return exports_ > 0; }

 signals:
  void noticed(const seamline::Notice& notice);

 private:
  /// What the last map said of itself. It outlasts the view.
  struct Findings {
    std::vector<DepthHint> hints;
    std::optional<DisparityRange> range;
    std::optional<double> nearest;
    QString valid, unit, rows;
  };

  void add_head();
  void add_cameras_section();
  void add_calibration_row(Section* section);
  void add_geometry_rows(Section* section);
  void add_matching_section();
  void add_filters_section();
  void add_export_section();
  void take_findings();
  [[nodiscard]] Job* start_export(int format, bool all_frames);

  Context context_;
  Findings findings_;
  QTimer findings_timer_;
  int exports_ = 0;
};

}  // namespace seamline
