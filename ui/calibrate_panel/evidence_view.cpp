#include "ui/calibrate_panel/evidence_view.h"

#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <algorithm>

#include "app/document/calibrator.h"
#include "compute/calibrate/parallax_error.h"
#include "compute/core/limits.h"
#include "ui/calibrate_panel/error_scale.h"
#include "ui/widgets/panel.h"
#include "ui/widgets/table.h"

namespace seamline {
namespace {

constexpr int kMostRows = 8;
constexpr int kBeforeColumn = 2;

Table* make_table(const QString& subject) {
  auto* table = new Table({{subject},
                           {EvidenceView::tr("Points"), true},
                           {EvidenceView::tr("Before"), true},
                           {EvidenceView::tr("Error"), true},
                           {EvidenceView::tr("Evidence"), true}});
  table->setObjectName(subject + " table");
  table->setAccessibleName(subject);
  table->setFocusPolicy(Qt::TabFocus);
  table->header()->setSectionResizeMode(table->header()->count() - 1, QHeaderView::ResizeToContents);
  return table;
}

/// The weakest sorts first.
Table::Cell evidence_cell(Evidence evidence) {
  const std::array<Table::Cell, 3> cells{{{EvidenceView::tr("None"), 0, theme::kWarning},
                                          {EvidenceView::tr("Thin"), 1, theme::kWarning},
                                          {EvidenceView::tr("Good"), 2, theme::kDim}}};
  return cells.at(static_cast<std::size_t>(evidence));
}

Table::Row make_row(int key, const QString& name, int points, std::optional<double> before,
                    std::optional<double> now, const Table::Cell& evidence, const QString& tooltip) {
  return {key,
          {{name, 1.0 * key},
           {QString::number(points), 1.0 * points, theme::kDim},
           {error_text(before), -before.value_or(0), theme::kDim},
           {error_text(now), -now.value_or(0), error_colour(now)},
           evidence},
          tooltip};
}

int key_of(const PairSummary& pair) {
  return pair.first * kMaxCameras + pair.second;
}

}  // namespace

EvidenceView::EvidenceView(Document& document, const Calibrator& calibrator, QObject* parent)
    : QObject(parent),
      document_(document),
      calibrator_(calibrator),
      verdict_(new QWidget),
      figure_(theme::label({}, "figure")),
      was_(theme::label({}, "dim")),
      basis_(theme::paragraph()),
      caution_(theme::paragraph({}, "warning")),
      cameras_(make_table(tr("Camera"))),
      overlaps_(make_table(tr("Pair"))) {
  figure_->setObjectName("error");
  was_->setObjectName("error before");
  basis_->setObjectName("basis");
  caution_->setObjectName("caution");
  figure_->setToolTip(theme::tooltip(tr("How far apart two cameras put the same detail, in a panorama %1 "
                                        "pixels wide. Near objects add to it, however "
                                        "good the calibration.")
                                         .arg(kErrorPanoramaWidth)));
  was_->setContentsMargins(0, 0, 0, 2);
  auto* grid = new QGridLayout(verdict_);
  grid->setContentsMargins(0, 2, 0, 2);
  grid->setVerticalSpacing(2);
  grid->addWidget(figure_, 0, 0);
  grid->addWidget(was_, 0, 1, Qt::AlignBottom);
  grid->addWidget(basis_, 1, 0, 1, 2);
  grid->addWidget(caution_, 2, 0, 1, 2);
  grid->setColumnStretch(1, 1);

  soon_.setSingleShot(true);
  soon_.setInterval(std::chrono::milliseconds(120));
  connect(&soon_, &QTimer::timeout, this, &EvidenceView::judge);
  connect(&calibrator, &Calibrator::outcome_changed, this, &EvidenceView::judge);
  connect(cameras_, &Table::key_chosen, &document, &Document::select_camera);
  const auto pair_of = [this](int key) {
    const auto pair = std::ranges::find(pairs_, key, key_of);
    return judged_ == document_.snapshot() && pair != pairs_.end() ? std::optional(*pair) : std::nullopt;
  };
  connect(overlaps_, &Table::clicked, this, [=, this] {
    for (const int key : overlaps_->selected_keys()) {
      if (const auto pair = pair_of(key)) emit pair_chosen(*pair);
    }
  });
  connect(overlaps_, &Table::key_opened, this, [=, this](int key) {
    if (const auto pair = pair_of(key)) emit pair_opened(pair->first, pair->second);
  });
}

QWidget* EvidenceView::cameras() const {
  return cameras_;
}

QWidget* EvidenceView::overlaps() const {
  return overlaps_;
}

QWidget* EvidenceView::key() {
  const auto entry = [](const QColor& colour, const QString& symbol, const QString& text) {
    return QString("<span style='color:%1'>%2</span>&nbsp;%3")
        .arg(colour.name(), symbol, text.toHtmlEscaped().replace(' ', "&nbsp;"));
  };
  QLabel* label = theme::paragraph();
  label->setTextFormat(Qt::RichText);
  label->setText(QStringList{entry(theme::kGood, "●", tr("under %1 px").arg(kGoodPixels)),
                             entry(theme::kWarning, "●", tr("under %1 px").arg(kBadPixels)),
                             entry(theme::kError, "●", tr("more")), entry(theme::kText, "○", tr("fitted")),
                             entry(theme::kWarning, "////", tr("overlap without points"))}
                     .join("&nbsp;&nbsp; "));
  return label;
}

void EvidenceView::refresh() {
  cameras_->select_key(document_.selected_camera());
  if (!judged_) return judge();
  if (judged_ != document_.snapshot() && !soon_.isActive()) soon_.start();
}

void EvidenceView::judge() {
  judged_ = document_.snapshot();
  const std::optional<Project> before = calibrator_.before();
  pairs_ = pair_summaries(*judged_);
  const std::vector<PairSummary> pairs_before = before ? pair_summaries(*before) : std::vector<PairSummary>();
  show_verdict(before, show_cameras(before, pairs_before));
  show_overlaps(pairs_before);
  for (Table* table : {cameras_, overlaps_}) {
    table->setColumnHidden(kBeforeColumn, !before || judged_->control_points.empty());
    table->fit_rows(kMostRows);
  }
  cameras_->select_key(document_.selected_camera());
}

void EvidenceView::show_verdict(const std::optional<Project>& before, bool thin) {
  const Project& project = *judged_;
  const std::optional<double> error = median_error_pixels(project);
  const std::optional<double> was = before ? median_error_pixels(*before) : std::nullopt;
  const std::vector<std::optional<PointError>> errors = point_errors(project);
  std::size_t all = 0;
  std::size_t held_out = 0;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    all += errors[i] ? 1 : 0;
    held_out += errors[i] && project.control_points[i].origin == PointOrigin::held_out ? 1 : 0;
  }
  const bool guessed = std::ranges::count(project.cameras, Provenance::guessed, &Camera::provenance) > 0;
  theme::set_role(figure_, error ? "figure" : "title");
  figure_->setText(error     ? tr("%1 px").arg(error_text(error))
                   : guessed ? tr("Not calibrated")
                             : tr("Not measured"));
  was_->setText(error && was ? tr("was %1 px").arg(error_text(was)) : QString());
  if (project.cameras.size() < 2) {
    basis_->setText(tr("Calibration needs two cameras that overlap."));
  } else if (!error) {
    basis_->setText(guessed ? tr("The cameras are a first guess.")
                            : tr("There are no control points to judge by."));
  } else if (held_out > 0) {
    basis_->setText(
        tr("Median of %1 kept out of the fit.").arg(counted(held_out, tr("match"), tr("matches"))));
  } else {
    basis_->setText(tr("Median of %1. None was kept out of the fit, so it proves little.")
                        .arg(counted(all, tr("point"), tr("points"))));
  }
  if (const auto own = median_error_without_parallax_pixels(project);
      own && error > std::max(kGoodPixels, 2 * *own)) {
    basis_->setText(
        basis_->text() + ' ' +
        tr("Near things cause most of it: without their parallax it is %1 px.").arg(error_text(own)));
  }

  QStringList cautions = calibrator_.warnings();
  if (cautions.isEmpty() && error && thin)
    cautions << tr("Some cameras rest on little evidence: check their seams.");
  QStringList unplaced;
  for (const int camera : calibrator_.unplaced()) unplaced << QString::number(camera);
  if (!unplaced.isEmpty()) {
    cautions = {
        (unplaced.size() == 1 ? tr("Camera %1 could not be placed.") : tr("Cameras %1 could not be placed."))
            .arg(unplaced.join(", ")) +
        tr(" Try another frame, a preset, or three control points in each overlap.")};
  }
  for (QString& line : cautions) line = theme::sentence(line);
  caution_->setText(cautions.join('\n'));
  caution_->setVisible(!cautions.isEmpty());
}

bool EvidenceView::show_cameras(const std::optional<Project>& before,
                                const std::vector<PairSummary>& pairs_before) {
  const std::vector<CameraReport> now = camera_summaries(*judged_, pairs_);
  const std::vector<CameraReport> then =
      before ? camera_summaries(*before, pairs_before) : std::vector<CameraReport>(now.size());
  const std::vector<int> unplaced = calibrator_.unplaced();
  std::vector<Table::Row> rows;
  bool thin = false;
  for (int i = 0; i < std::ssize(now); ++i) {
    const Camera& camera = judged_->cameras[i];
    Table::Cell evidence = evidence_cell(now[i].evidence);
    QString tooltip = camera_title(*judged_, i);
    if (!camera.enabled) {
      evidence = {tr("Off"), 3, theme::kFaint};
    } else if (std::ranges::count(unplaced, i) > 0) {
      evidence = {tr("Failed"), -2, theme::kError};
    } else if (camera.provenance == Provenance::inferred) {
      evidence = {tr("Inferred"), -1, theme::kWarning};
      tooltip += tr("\nIts overlaps have no detail, so it was placed from the shape of the rig.");
    } else if (judged_->control_points.empty()) {
      evidence.colour = theme::kDim;
    }
    thin |= camera.enabled && now[i].evidence != Evidence::good;
    rows.push_back(make_row(i, QString::number(i), now[i].points, then[i].error_pixels, now[i].error_pixels,
                            evidence, tooltip));
  }
  cameras_->set_rows(std::move(rows));
  return thin;
}

void EvidenceView::show_overlaps(const std::vector<PairSummary>& pairs_before) {
  std::vector<Table::Row> rows;
  for (const PairSummary& pair : pairs_) {
    const auto then = std::ranges::find(pairs_before, key_of(pair), key_of);
    Table::Cell evidence = evidence_cell(pair.evidence);
    if (judged_->control_points.empty()) evidence.colour = theme::kDim;
    rows.push_back(make_row(key_of(pair), QString("%1 – %2").arg(pair.first).arg(pair.second), pair.points,
                            then == pairs_before.end() ? std::nullopt : then->error_pixels, pair.error_pixels,
                            evidence,
                            tr("%1 held out. %2% of the overlap has a point nearby.\nClick to look at it, "
                               "double-click to edit its points.")
                                .arg(pair.held_out)
                                .arg(std::lround(100 * pair.covered))));
  }
  overlaps_->set_rows(std::move(rows));
}

}  // namespace seamline
