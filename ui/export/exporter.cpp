#include "ui/export/exporter.h"

#include <QDesktopServices>
#include <QFileInfo>
#include <QUrl>

#include "app/document/job_runner.h"
#include "app/document/paths.h"
#include "app/document/timecode.h"
#include "app/preview/preview.h"
#include "compute/media/writer.h"
#include "ui/export/export_dialog.h"
#include "ui/export/export_types.h"

namespace seamline {
namespace {

QString suffix_for(const Project& project, const Timeline& timeline) {
  if (timeline.frame_count <= 1) return ".jpg";
  const auto codec = project.export_settings.codec;
  return codec == Codec::prores ? ".mov" : codec == Codec::ffv1 ? ".mkv" : ".mp4";
}

/// The same for every spelling of the file's folder.
QString place_of(const std::filesystem::path& file) {
  return QFileInfo(to_text(file.parent_path())).canonicalFilePath() + '/' + to_text(file.filename());
}

/// A raw file cannot say this itself, and is of no use without it.
QString layout_text(const ExportResult& result) {
  const ImageFormat& format = result.format;
  return Exporter::tr("Read it as %1, %2×%3, %4 fps.")
      .arg(QString::fromStdString(std::string(describe(format.pixels).name)))
      .arg(format.size.width)
      .arg(format.size.height)
      .arg(rate_text(result.rate));
}

}  // namespace

Exporter::Exporter(Document& document, JobRunner& jobs, QWidget* window)
    : document_(document), jobs_(jobs), window_(window) {
  connect(&document_, &Document::was_reset, this, [this] { last_file_.clear(); });
}

void Exporter::ask(Preview& preview, const QString& stem) {
  preview.pause();
  ExportContext context{.suggested_file = last_file_,
                        .timeline = preview.timeline(),
                        .playhead = preview.frame(),
                        .frame_settings = frame_settings_,
                        .project_file = document_.origin().path(),
                        .is_being_written = [this](const std::filesystem::path& file) {
                          return writing_.contains(place_of(file));
                        }};
  if (last_file_.isEmpty()) {
    const int type = export_type_of("any" + suffix_for(document_.project(), context.timeline));
    // The ending keeps the suggestion clear of footage that is named like its project.
    context.suggested_file = with_type(stem + "-360.mp4", export_types()[type]);
  }
  if (const auto range = preview.range()) context.marked = {range->first, range->end};

  auto* dialog = new ExportDialog(document_.project(), context, window_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, this, [this, dialog, &preview] { start(*dialog, preview); });
  connect(&document_, &Document::was_reset, dialog, &QDialog::reject);
  dialog->open();
}

void Exporter::start(const ExportDialog& dialog, const Preview& preview) {
  const Project& project = dialog.project();
  document_.edit(tr("Export settings"), [&](Project& open) {
    open.sound = project.sound;
    // A picture's settings would not suit the next video, here or on the command line.
    const bool video = output_kind(dialog.options().path) == OutputKind::video;
    (video ? open.export_settings : frame_settings_) = project.export_settings;
  });
  const ExportOptions& options = dialog.options();
  last_file_ = to_text(options.path);

  const auto result = std::make_shared<ExportResult>();
  const QString name = to_text(options.path.filename());
  Job* job =
      jobs_.start(tr("Exporting %1").arg(name), [=, device = preview.device()](const Progress& progress) {
        *result = export_project(device, project, options, progress);
      });
  job->set_rate_unit(tr("fps"));
  writing_ << place_of(options.path);
  connect(job, &Job::ended, this, [this, place = writing_.back()] { writing_.removeOne(place); });

  QElapsedTimer clock;
  clock.start();
  connect(job, &Job::succeeded, this, [=, this] {
    const QString time = duration_text(static_cast<double>(clock.elapsed()) / 1000);
    const QString line = result->frames == 1 ? tr("Exported %1.").arg(name)
                                             : tr("Exported %1: %2 frames in %3, with %4.")
                                                   .arg(name, QString::number(result->frames), time,
                                                        QString::fromStdString(result->encoder));
    QStringList lines{line};
    if (output_kind(options.path) == OutputKind::raw) lines << layout_text(*result);
    const QUrl folder = QUrl::fromLocalFile(to_text(options.path.parent_path()));
    emit finished({job->notes().isEmpty() ? Notice::Kind::info : Notice::Kind::warning,
                   lines + job->notes(),
                   {{tr("Show folder"), [folder] { QDesktopServices::openUrl(folder); }}}});
  });
}

}  // namespace seamline
