// The Depth panel's export.
#include <QComboBox>
#include <QDesktopServices>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QStandardItemModel>
#include <QUrl>

#include "app/document/job_runner.h"
#include "app/document/paths.h"
#include "app/preview/preview.h"
#include "compute/jobs/depth/depth_export.h"
#include "ui/depth_panel/depth_panel.h"
#include "ui/depth_panel/depth_text.h"
#include "ui/depth_panel/depth_view.h"
#include "ui/export/destination.h"
#include "ui/export/export_types.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/job_button.h"
#include "ui/widgets/question.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

struct Format {
  QString title;
  const char* suffix;
  DepthContent content;
  QString meaning;
  bool video = false;
};

std::vector<Format> formats() {
  using enum DepthContent;
  const QString metres =
      DepthPanel::tr("Floats in metres, or relative without a baseline. Invalid is infinity.");
  const QString pixels = DepthPanel::tr("Floats in pixels, left x minus right x. Invalid is infinity.");
  const QString colours = DepthPanel::tr("The view's colours and picture blend. Invalid is black.");
  return {
      {DepthPanel::tr("Distance, OpenEXR"), "exr", distance, metres},
      {DepthPanel::tr("Distance, PFM"), "pfm", distance, metres},
      {DepthPanel::tr("Distance, 16-bit PNG"), "png", distance, DepthPanel::tr("Millimetres. Invalid is 0.")},
      {DepthPanel::tr("Distance, depth video"), "mkv", distance,
       DepthPanel::tr("Millimetres as depth-yuv420. Invalid is Y = 255."), true},
      {DepthPanel::tr("Disparity, OpenEXR"), "exr", disparity, pixels},
      {DepthPanel::tr("Disparity, PFM"), "pfm", disparity, pixels},
      {DepthPanel::tr("Colour map, PNG"), "png", colour, colours},
      {DepthPanel::tr("Colour map, JPEG"), "jpg", colour, colours},
      {DepthPanel::tr("Colour map, MP4 video"), "mp4", colour, colours, true},
      {DepthPanel::tr("Point cloud, PLY"), "ply", distance,
       DepthPanel::tr(
           "Coloured points in metres, or relative without a baseline. Invalid pixels are left out.")}};
}

Notice notice_of(const std::filesystem::path& file, const DepthExportResult& result,
                 const QStringList& notes) {
  const QString name = to_text(file.filename());
  QStringList lines{
      result.output.frames == 1
          ? DepthPanel::tr("Exported %1.").arg(name)
          : DepthPanel::tr("Exported %1: %2 frames.").arg(name, QString::number(result.output.frames))};
  lines.front() +=
      ' ' + DepthPanel::tr("%1 of its pixels have depth.").arg(percent_text(result.valid_fraction));
  if (result.unit == "relative")
    lines << DepthPanel::tr("Its distances are relative, because the baseline is not known.");
  for (const DepthHint& hint : result.last.hints) lines << QString::fromStdString(hint.text);
  const QUrl folder = QUrl::fromLocalFile(to_text(file.parent_path()));
  return {result.last.hints.empty() && notes.isEmpty() ? Notice::Kind::info : Notice::Kind::warning,
          lines + notes,
          {{DepthPanel::tr("Show folder"), [folder] { QDesktopServices::openUrl(folder); }}}};
}

}  // namespace

void DepthPanel::add_export_section() {
  Section* section = add_section(tr("Export"));
  QComboBox* format = narrow_box();
  for (const Format& each : formats()) format->addItem(each.title);
  section->add_row(tr("Format"), format, tr("What is written, and in which kind of file."));
  QComboBox* frames = narrow_box();
  frames->addItems({tr("This frame"), tr("All frames")});
  QWidget* frames_row =
      section->add_row(tr("Frames"), frames, tr("Several frames go into a video, or numbered files."));
  QLabel* meaning = theme::paragraph();
  section->add(meaning);
  auto* start = new JobButton(
      tr("Export depth…"), tr("Measures at the full size, and writes a file"),
      [=, this] { return start_export(format->currentIndex(), frames->currentIndex() == 1); }, false);
  section->add(start);

  const Preview& preview = context_.view.depth().preview();
  connect(format, &QComboBox::activated, this, [=, this](int index) {
    if (formats().at(index).video) frames->setCurrentIndex(1);
    refresh();
  });
  for (const auto signal : {&Preview::timeline_changed, &Preview::transport_changed, &Preview::live_changed})
    connect(&preview, signal, this, &Panel::refresh);
  on_refresh([=, &preview, all = formats()](const Project& project) {
    const bool moves = preview.timeline().frame_count > 1;
    for (int i = 0; i < std::ssize(all); ++i) {
      const bool offered =
          (project.depth.pair || all[i].content != DepthContent::disparity) && (moves || !all[i].video);
      qobject_cast<QStandardItemModel*>(format->model())->item(i)->setEnabled(offered);
      if (!offered && format->currentIndex() == i) format->setCurrentIndex(0);
    }
    const Format& chosen = all.at(format->currentIndex());
    if (!moves) frames->setCurrentIndex(0);
    frames->setItemText(1, preview.range() ? tr("From in to out") : tr("All frames"));
    frames_row->setVisible(moves);
    frames_row->setEnabled(!chosen.video);
    meaning->setText(preview.is_live()
                         ? tr("Record the cameras in the Live panel, and export depth from the recording.")
                         : chosen.meaning);
    start->button()->setEnabled(!preview.is_live());
  });
}

Job* DepthPanel::start_export(int format, bool all_frames) {
  finish_typing();
  const Format chosen = formats().at(format);
  DepthView& view = context_.view;
  Preview& preview = view.depth().preview();
  preview.pause();
  const QString suffix = QString(".") + chosen.suffix;
  const QString ending = chosen.content == DepthContent::disparity ? "-disparity" : "-depth";
  QString file = ask_for_name(
      this, {tr("Export depth"), context_.stem() + ending + suffix, chosen.title, {'*' + suffix}});
  if (file.isEmpty()) return nullptr;
  if (file.endsWith(suffix, Qt::CaseInsensitive)) file.chop(suffix.size());
  const OutputKind kind = chosen.video ? OutputKind::video
                          : all_frames ? OutputKind::sequence
                                       : OutputKind::still;
  file = with_type(file, {"", chosen.suffix, kind});
  const PlayRange range = all_frames ? preview.range().value_or(PlayRange{0, preview.timeline().frame_count})
                                     : PlayRange{preview.frame(), preview.frame() + 1};
  const QString existing = kind == OutputKind::sequence
                               ? first_existing_frame(to_path(file), range.first, range.end)
                           : QFileInfo::exists(file) ? file
                                                     : QString();
  if (!existing.isEmpty() && !may_replace(this, existing)) return nullptr;

  DepthExportOptions options{
      .output = {.path = to_path(file),
                 .overwrite = existing.isEmpty() ? Overwrite::refuse : Overwrite::allow,
                 .frames = {range.first, range.end},
                 .project_file = document().origin().path()},
      .content = chosen.content};
  if (chosen.content == DepthContent::colour) {
    options.picture_share = view.picture_share();
    if (const DepthMap& map = view.depth().picture().map; map.distance && view.mode() <= DepthMode::disparity)
      options.scale = scale_of(
          map, view.mode() == DepthMode::disparity ? DepthQuantity::disparity : DepthQuantity::distance);
  }

  const auto result = std::make_shared<DepthExportResult>();
  Job* job = context_.jobs.start(
      tr("Exporting %1").arg(to_text(options.output.path.filename())),
      [=, device = preview.device(), project = document().snapshot()](const Progress& progress) {
        *result = export_depth(device, *project, options, progress);
      });
  job->set_rate_unit(tr("fps"));
  ++exports_;
  connect(job, &Job::ended, this, [this] { --exports_; });
  connect(job, &Job::succeeded, this,
          [=, this] { emit noticed(notice_of(options.output.path, *result, job->notes())); });
  return job;
}

}  // namespace seamline
