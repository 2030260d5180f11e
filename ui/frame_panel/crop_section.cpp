#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include "app/document/analysis.h"
#include "app/preview/preview.h"
#include "compute/core/geometry.h"
#include "compute/jobs/analyses/crop_job.h"
#include "ui/frame_panel/frame_panel.h"
#include "ui/output_panel/output_monitor.h"
#include "ui/widgets/job_button.h"
#include "ui/widgets/scrolling.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// All that a panorama of this projection can show, with the footage's detail.
void uncrop(Project& project, Projection projection) {
  Output& output = project.output;
  output = {.projection = projection, .sampling = output.sampling, .rate = output.rate};
  output.size = detail_size(project, output);
}

}  // namespace

void FramePanel::add_crop(JobRunner& jobs, const Preview& preview) {
  Section* section = add_section(tr("Crop"));
  QComboBox* shape = narrow_box();
  shape->addItems({tr("Equirectangular"), tr("Cylindrical")});
  QComboBox* width = narrow_box();
  width->addItems({tr("The largest picture"), tr("180°")});
  const auto chosen = [shape] {
    return shape->currentIndex() == 1 ? Projection::cylindrical : Projection::equirect;
  };

  const auto start = [=, this, &jobs, device = preview.device()] {
    const CropOptions options{.degrees = width->currentIndex() == 1 ? std::optional(180.0) : std::nullopt};
    bring_into_view(section);
    return start_analysis(document(), jobs, tr("Cropping"), tr("Crop"),
                          [=, projection = chosen()](Project project, const Progress& progress) {
                            if (project.output.projection != projection) uncrop(project, projection);
                            project.output = cropped_to_coverage(device, project, options, progress);
                            return project;
                          });
  };
  section->add(
      side_by_side({new JobButton(tr("Crop to covered"),
                                  tr("Frames the exported panorama so that it has no hole."), start, false),
                    edit_button(tr("Uncrop"), tr("Exports the whole sphere again."),
                                [](Project& project) { uncrop(project, Projection::equirect); })}));
  section->add_row(tr("Panorama"), shape,
                   tr("360° players take equirectangular. Cylindrical suits a flat screen."));
  section->add_row(tr("Across"), width, tr("How wide the crop is."));
  section->add(new OutputMonitor(preview, jobs));
  QLabel* result = theme::paragraph();
  result->setObjectName("crop result");
  result->setAlignment(Qt::AlignCenter);
  section->add(result);

  on_refresh([=, this, last = Projection::equirect](const Project& project) mutable {
    const Output& output = project.output;
    if (std::exchange(last, output.projection) != output.projection)
      shape->setCurrentIndex(output.projection == Projection::cylindrical ? 1 : 0);
    result->setText(
        tr("%1 × %2 pixels, %L3° across")
            .arg(output.size.width)
            .arg(output.size.height)
            .arg(is_cube(output.projection) ? 360 : output.fov_degrees.at(document().time()), 0, 'f', 1));
  });
}

}  // namespace seamline
