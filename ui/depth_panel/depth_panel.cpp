#include "ui/depth_panel/depth_panel.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>
#include <algorithm>
#include <cmath>

#include "app/document/edits/depth_edits.h"
#include "app/document/paths.h"
#include "ui/depth_panel/depth_text.h"
#include "ui/depth_panel/depth_view.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// Figures that changed with every frame could not be read.
constexpr std::chrono::milliseconds kFindingsInterval{250};
constexpr DisparityRange kUsualRange{0, 127};
constexpr double kUsualNearestMetres = 0.5;

bool has_pair(const Project& project) {
  return project.depth.pair.has_value();
}

void swap_pair(Project& project) {
  if (project.depth.pair) set_pair_camera(project, false, project.depth.pair->second);
}

/// The hint that one click can act on.
const DepthHint* curable(const std::vector<DepthHint>& hints) {
  const auto hint = std::ranges::find_if(hints, [](const DepthHint& each) {
    return each.trouble == DepthTrouble::swapped || (each.trouble == DepthTrouble::short_range && each.range);
  });
  return hint == hints.end() ? nullptr : &*hint;
}

}  // namespace

DepthPanel::DepthPanel(Document& document, Context context, QWidget* parent)
    : Panel(document, parent), context_(std::move(context)) {
  add_head();
  add_cameras_section();
  add_matching_section();
  add_filters_section();
  add_export_section();

  findings_timer_.setSingleShot(true);
  findings_timer_.setInterval(kFindingsInterval);
  connect(&findings_timer_, &QTimer::timeout, this, &DepthPanel::take_findings);
  connect(&context_.view.depth(), &DepthPreview::changed, this, [this] {
    if (!findings_timer_.isActive()) findings_timer_.start();
  });
  connect(&document, &Document::was_reset, this, [this] { findings_ = {}; });
}

void DepthPanel::take_findings() {
  const DepthMap& map = context_.view.depth().picture().map;
  Findings found{map.hints, findings_.range, findings_.nearest};
  // A hint that came or went would move the slider that is being dragged.
  if (document().in_gesture()) {
    found.hints = findings_.hints;
    findings_timer_.start();
  }
  if (map.distance) {
    if (map.pair) found.range = map.range;
    if (!map.pair && map.unit == DepthUnit::metres) found.nearest = map.nearest;
    found.valid = percent_text(map.valid_fraction);
    found.unit = map.unit == DepthUnit::metres ? tr("in metres") : tr("relative");
  }
  if (map.rows) {
    found.rows =
        map.rows->measured_pixels - map.rows->remaining_pixels < 0.05
            ? pixels_text(map.rows->remaining_pixels, 2)
            : tr("%1, corrected from %2")
                  .arg(pixels_text(map.rows->remaining_pixels, 2), pixels_text(map.rows->measured_pixels, 2));
  }
  findings_ = std::move(found);
  refresh();
}

void DepthPanel::add_head() {
  QPushButton* show = action_button(context_.show_view, tr("Show depth"));
  theme::set_role(show, "primary");
  QPushButton* split = theme::button(tr("Show depth of a stereo picture"),
                                     tr("Takes the picture's halves as the left and the right camera"));
  theme::set_role(split, "primary");
  connect(split, &QPushButton::clicked, this, [this] {
    const bool done = document().edit(tr("Stereo pair"), [](Project& project) {
      split_source(project, likely_layout(project.cameras.front().size));
    });
    if (done) context_.show_view->setChecked(true);
  });
  QLabel* summary = theme::paragraph();
  summary->setObjectName("summary");
  QLabel* hints = theme::paragraph({}, "warning");
  hints->setObjectName("hints");
  QPushButton* cure = theme::button({}, {});
  cure->setObjectName("cure");
  connect(cure, &QPushButton::clicked, this, [this, cure] {
    const DepthHint* hint = curable(findings_.hints);
    if (hint == nullptr) return;
    const DepthHint taken = *hint;
    findings_.hints.clear();
    document().edit(cure->text(), [&](Project& project) {
      if (taken.trouble == DepthTrouble::swapped) return swap_pair(project);
      project.depth.disparities = taken.range;
    });
  });
  for (QWidget* widget : std::initializer_list<QWidget*>{show, split, summary, hints, cure})
    add_to_head(widget);

  connect(context_.show_view, &QAction::toggled, this, &Panel::refresh);
  on_refresh([=, this](const Project& project) {
    const bool lone = project.cameras.size() == 1 && project.sources.size() == 1;
    const bool shown = context_.show_view->isChecked();
    show->setText(shown ? tr("Hide depth") : tr("Show depth"));
    show->setVisible(!lone);
    split->setVisible(lone);
    summary->setText(!findings_.valid.isEmpty()
                         ? tr("%1 of the picture has depth, %2.").arg(findings_.valid, findings_.unit)
                     : lone  ? tr("Depth needs two views of the scene.")
                     : shown ? tr("Nothing is measured yet.")
                             : tr("Depth is measured where cameras overlap."));
    QStringList lines;
    for (const DepthHint& hint : findings_.hints) lines << theme::sentence(QString::fromStdString(hint.text));
    hints->setText(lines.join('\n'));
    hints->setVisible(!lines.isEmpty());
    const DepthHint* hint = curable(findings_.hints);
    cure->setVisible(hint != nullptr);
    if (hint == nullptr) return;
    const DisparityRange range = hint->range.value_or(kUsualRange);
    cure->setText(hint->trouble == DepthTrouble::swapped
                      ? tr("Swap left and right")
                      : tr("Search from %1 to %2 px").arg(range.min).arg(range.max));
  });
}

void DepthPanel::add_cameras_section() {
  Section* section = add_section(tr("Cameras"));
  add_choice(
      section, tr("Measure"),
      tr("The whole rig gives distance all round. Two cameras are rectified from the project's lenses and "
         "poses, or "
         "from a calibration file. A rectified pair is matched as it is."),
      {tr("The whole rig"), tr("Two cameras"), tr("A rectified pair")},
      [](const Project& project) { return static_cast<int>(subject_of(project)); },
      [](Project& project, int index) { set_subject(project, static_cast<DepthSubject>(index)); });

  for (const bool right : {false, true}) {
    QComboBox* box = narrow_box();
    const QString label = right ? tr("Right") : tr("Left");
    show_when(section->add_row(
                  label, box,
                  tr("Depth is for the left camera's picture. Choose the other side's camera to swap them.")),
              has_pair);
    connect(box, &QComboBox::activated, this, [=, this](int camera) {
      document().edit(tr("Stereo pair"), [&](Project& project) { set_pair_camera(project, right, camera); });
    });
    on_refresh([=](const Project& project) {
      if (!project.depth.pair) return;
      show_items(box, camera_titles(project), right ? project.depth.pair->second : project.depth.pair->first);
    });
  }

  const auto layout_button = [this](const QString& text, PairLayout layout) {
    return edit_button(text,
                       tr("Takes these halves of the picture as a stereo pair, in place of the cameras"),
                       [layout](Project& project) { split_source(project, layout); });
  };
  show_when(section->add_row(tr("Halves"),
                             side_by_side({layout_button(tr("Side by side"), PairLayout::side_by_side),
                                           layout_button(tr("Stacked"), PairLayout::top_bottom)})),
            [](const Project& project) { return project.sources.size() == 1; });
  add_calibration_row(section);
  add_geometry_rows(section);

  QLabel* rows = theme::label();
  show_when(section->add_row(
                tr("Row error"), rows,
                tr("How far apart the two pictures' rows are, as a median. Under half a pixel is good.")),
            has_pair);
  rows->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  rows->setMinimumHeight(fontMetrics().height() + 6);
  on_refresh(
      [this, rows](const Project&) { rows->setText(findings_.rows.isEmpty() ? "–" : findings_.rows); });
}

void DepthPanel::add_calibration_row(Section* section) {
  QPushButton* choose = theme::button(tr("Choose…"), {});
  choose->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QToolButton* clear = theme::tool_button("close", tr("Do without the calibration file"));
  clear->setObjectName("No calibration");
  show_when(section->add_row(tr("Calibration"), side_by_side({choose, clear}),
                             tr("A stereo calibration from OpenCV or Kalibr, or Middlebury's calib.txt.")),
            has_pair);
  const auto set = [this](const QString& file) {
    document().edit(tr("Stereo calibration"),
                    [&](Project& project) { project.depth.calibration = to_path(file); });
  };
  connect(clear, &QToolButton::clicked, this, [set] { set({}); });
  connect(choose, &QPushButton::clicked, this, [this, set] {
    const QString file =
        ask_for_file(this, {tr("Choose a stereo calibration"), QFileInfo(context_.stem()).path(),
                            tr("Calibrations"), stereo_calibration_wildcards()});
    if (!file.isEmpty()) set(file);
  });
  on_refresh([=](const Project& project) {
    const std::filesystem::path& file = project.depth.calibration;
    choose->setText(file.empty() ? tr("Choose…") : theme::button_text(to_text(file.filename())));
    choose->setToolTip(file.empty() ? QString() : theme::tooltip(to_text(file)));
    clear->setVisible(!file.empty());
  });
}

void DepthPanel::add_geometry_rows(Section* section) {
  const auto focal = [](const Project& project) { return project.cameras.front().lens.focal_pixels; };
  const auto is_bare = [](const Project& project) {
    return project.cameras.size() == 2 && subject_of(project) == DepthSubject::rectified;
  };
  show_when(add_slider(section,
                       {tr("Focal length"),
                        tr("Of the rectified pictures. It is a guess until you set it, and metres are only "
                           "as right as it is."),
                        " px", 100, 4000, 1, 1, std::nullopt},
                       focal,
                       [](Project& project, double pixels) {
                         set_pair_geometry(project, baseline_of(project), pixels);
                       }),
            is_bare);
  show_when(
      add_slider(
          section,
          {tr("Baseline"),
           tr("Between the two lenses. With the focal length it gives metres. At 0, distances are relative."),
           " mm", 0, 500, 1, 0.1},
          [](const Project& project) { return 1000 * baseline_of(project); },
          [focal](Project& project, double millimetres) {
            set_pair_geometry(project, millimetres / 1000, focal(project));
          }),
      is_bare);
}

void DepthPanel::add_matching_section() {
  Section* section = add_section(tr("Matching"));
  add_choice(
      section, tr("Method"), tr("Semi-global matching is the more accurate, and census the faster."),
      {tr("Census"), tr("Semi-global")}, [](auto& project) -> auto& { return project.depth.method; });

  const auto range = [this](const Project& project) {
    return project.depth.disparities.value_or(findings_.range.value_or(kUsualRange));
  };
  const auto nearest = [this](const Project& project) {
    return project.depth.nearest_metres.value_or(findings_.nearest.value_or(kUsualNearestMetres));
  };
  add_tick(
      *this, section, tr("Automatic range"),
      tr("Finds how near and how far the scene is. Moving a slider turns it off."),
      [](const Project& project) {
        return has_pair(project) ? !project.depth.disparities : !project.depth.nearest_metres;
      },
      [=](Project& project, bool on) {
        if (has_pair(project)) {
          project.depth.disparities = on ? std::nullopt : std::optional(range(project));
        } else {
          project.depth.nearest_metres = on ? std::nullopt : std::optional(nearest(project));
        }
      });
  for (const bool most : {false, true}) {
    ValueSlider* slider = add_slider(
        section,
        {most ? tr("Nearest") : tr("Farthest"),
         most ? tr("The greatest disparity that is searched.") : tr("The least disparity that is searched."),
         " px", 0, 1, 0, 1, std::nullopt},
        [=](const Project& project) { return most ? range(project).max : range(project).min; },
        [=](Project& project, double value) {
          const DisparityRange old = range(project);
          const auto end = static_cast<int>(std::lround(value));
          project.depth.disparities = most ? DisparityRange{std::min(old.min, end), end}
                                           : DisparityRange{end, std::max(old.max, end)};
        });
    on_refresh([=](const Project& project) {
      const double reach = 64 * std::ceil(project.cameras.front().size.width / 256.0);
      slider->set_range(-reach / 4, reach);
      slider->setVisible(has_pair(project));
    });
  }
  show_when(
      add_slider(
          section,
          {tr("Nearest"), tr("The least distance that is searched."), " m", 0.1, 3, 2, 0.01, std::nullopt},
          nearest, [](Project& project, double metres) { project.depth.nearest_metres = metres; }),
      std::not_fn(has_pair));

  const DepthSettings usual;
  add_slider(
      section,
      {tr("Confidence"),
       tr("A match must beat the next best by this much. Raise it to drop doubtful pixels."), "%", 0, 50, 1,
       0.1, 100 * usual.confidence},
      [](const Project& project) { return 100 * project.depth.confidence; },
      [](Project& project, double percent) { project.depth.confidence = percent / 100; });
  add_slider(
      section,
      {tr("Consistency"),
       tr("How far the left and right pictures' disparities may differ. Lower it to drop hidden pixels."),
       " px", 0, 5, 1, 0.05, usual.consistency_pixels},
      [](auto& project) -> auto& { return project.depth.consistency_pixels; });
}

void DepthPanel::add_filters_section() {
  Section* section = add_section(tr("Filters"), false);
  QWidget* speckles = add_slider(
      section,
      {tr("Speckles"), tr("For semi-global matching: islands of fewer pixels are dropped."), " px", 0, 1000,
       0, 2, DepthSettings().speckle_pixels},
      [](const Project& project) { return project.depth.speckle_pixels; },
      [](Project& project, double pixels) {
        project.depth.speckle_pixels = static_cast<int>(std::lround(pixels));
      });
  QWidget* median = add_tick(
      *this, section, tr("Median"), tr("For semi-global matching: smooths away single pixels."),
      [](const Project& project) { return project.depth.median; },
      [](Project& project, bool on) { project.depth.median = on; });
  add_tick(
      *this, section, tr("Fill holes"),
      tr("Gives an invalid pixel the depth of its farther neighbour, which is a guess."),
      [](const Project& project) { return project.depth.fill; },
      [](Project& project, bool on) { project.depth.fill = on; });
  on_refresh([=](const Project& project) {
    for (QWidget* filter : {speckles, median}) filter->setEnabled(project.depth.method == StereoMethod::sgm);
  });
}

}  // namespace seamline
