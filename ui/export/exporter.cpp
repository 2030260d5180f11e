#include "ui/export/exporter.h"

#include <QFileInfo>

#include "app/document/job_runner.h"
#include "app/document/paths.h"
#include "app/document/timecode.h"
#include "app/preview/preview.h"
#include "compute/jobs/footage/marks.h"
#include "compute/media/write/writer.h"
#include "ui/export/export_dialog.h"
#include "ui/export/queue_window.h"
#include "ui/export/snapshot.h"
#include "ui/export/takes_dialog.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/question.h"

namespace seamline {
namespace {

Notice::Action folder_action(const std::filesystem::path& file) {
  return {Exporter::tr("Show folder"), [file] { show_in_folder(file); }};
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
    : document_(document), jobs_(jobs), window_(window), queue_(jobs) {
  connect(&document_, &Document::was_reset, this, [this] {
    last_file_.clear();
    last_preset_.reset();
  });
  connect(&queue_, &ExportQueue::ended, this, &Exporter::report);
}

Exporter::~Exporter() {
  delete queue_window_;  // before the queue that it shows
}

void Exporter::ask(Preview& preview, const QString& stem, PresetChoice preset) {
  preview.pause();
  const bool as_before = !preset || preset == last_preset_;
  ExportContext context{.stem = stem,
                        .preset = as_before ? last_preset_ : preset,
                        .file = as_before ? last_file_ : QString(),
                        .timeline = preview.timeline(),
                        .playhead = preview.frame(),
                        .frame_settings = frame_settings_,
                        .project_file = document_.origin().path(),
                        .queue = &queue_};
  if (const auto range = marked_frames(document_.project().marks, context.timeline))
    context.marked = {range->first, range->end};

  auto* dialog = new ExportDialog(document_.project(), context, window_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, this, [this, dialog, &preview] { start(*dialog, preview); });
  connect(&document_, &Document::was_reset, dialog, &QDialog::reject);
  dialog->open();
}

void Exporter::ask_for_takes(const Preview& preview, std::vector<TakeToExport> takes) {
  if (takes.empty()) return;
  auto* dialog = new TakesDialog(std::move(takes), queue_, window_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, this,
          [this, dialog, &preview] { enqueue(preview, dialog->exports()); });
  dialog->open();
}

void Exporter::start(const ExportDialog& dialog, const Preview& preview) {
  const Project& project = dialog.project();
  document_.edit(tr("Export settings"), [&](Project& open) {
    open.sound = project.sound;
    if (dialog.preset()) return;
    // A picture's settings would not suit the next video, here or on the command line.
    const bool video = output_kind(dialog.options().path) == OutputKind::video;
    (video ? open.export_settings : frame_settings_) = project.export_settings;
  });
  last_file_ = to_text(dialog.options().path);
  last_preset_ = dialog.preset();
  enqueue(preview, {{project, dialog.options()}}, dialog.farm());
}

void Exporter::enqueue(const Preview& preview, const std::vector<std::pair<Project, ExportOptions>>& exports,
                       const std::optional<FarmOptions>& farm) {
  try {
    for (const auto& [project, options] : exports) queue_.add(preview.device(), project, options, farm);
  } catch (const Error& error) {
    emit finished({Notice::Kind::error, {error.what()}});
    return;
  }
  if (queue_.items().back().state != ExportItem::State::waiting ||
      (queue_window_ && queue_window_->isVisible()))
    return;
  const QString line = exports.size() == 1
                           ? tr("%1 is in the queue.").arg(to_text(exports.front().second.path.filename()))
                           : tr("%1 exports are in the queue.").arg(exports.size());
  emit finished({Notice::Kind::info, {line}, {{tr("Show queue"), [this] { show_queue(); }}}});
}

void Exporter::show_queue() {
  if (!queue_window_) queue_window_ = new QueueWindow(queue_, window_);
  queue_window_->show();
  queue_window_->raise();
  queue_window_->activateWindow();
}

void Exporter::report(const ExportItem& item) {
  // The window itself reports a job's failure.
  if (item.state != ExportItem::State::done) return;
  const ExportResult& result = item.result;
  QString name = to_text(item.files.front().filename());
  if (item.files.size() > 1) name = tr("%1 and %2 more").arg(name, QString::number(item.files.size() - 1));
  QStringList lines{result.frames == 1
                        ? tr("Exported %1.").arg(name)
                        : tr("Exported %1: %2 frames in %3, with %4.")
                              .arg(name, QString::number(result.frames), duration_text(item.seconds),
                                   QString::fromStdString(result.encoder))};
  if (output_kind(item.options.path) == OutputKind::raw) lines << layout_text(result);
  emit finished({item.notes.isEmpty() ? Notice::Kind::info : Notice::Kind::warning,
                 lines + item.notes,
                 {folder_action(item.options.path)}});
}

void Exporter::save_snapshot(const QImage& picture, const QString& stem) {
  QString suggestion = stem + "-view.png";
  for (int n = 2; QFileInfo::exists(suggestion); ++n) suggestion = stem + QString("-view-%1.png").arg(n);
  const QString chosen =
      ask_for_name(window_, {tr("Save a snapshot"), suggestion, tr("Pictures"), {"*.png", "*.jpg"}});
  if (chosen.isEmpty() || !may_replace(window_, snapshot_name(chosen))) return;
  const std::filesystem::path file = to_path(snapshot_name(chosen));
  const Job* job = jobs_.start(tr("Saving the snapshot"),
                               [picture, file, project = document_.snapshot()](const Progress&) {
                                 write_snapshot(picture, file, *project);
                               });
  connect(job, &Job::succeeded, this, [this, file] {
    emit finished(
        {Notice::Kind::info, {tr("Saved %1.").arg(to_text(file.filename()))}, {folder_action(file)}});
  });
}

}  // namespace seamline
