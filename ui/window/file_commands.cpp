#include "ui/window/file_commands.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>

#include "app/document/edits/depth_edits.h"
#include "app/document/footage_files.h"
#include "app/document/paths.h"
#include "compute/jobs/setup/relink.h"
#include "compute/jobs/takes/cards.h"
#include "compute/jobs/takes/shoot.h"
#include "compute/project/project_file.h"
#include "ui/live_panel/live_commands.h"
#include "ui/masks_panel/seams_wait.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/question.h"
#include "ui/widgets/wait.h"

namespace seamline {
namespace {

constexpr int kRecentCount = 10;

/// scripts/run keeps the demo here too.
QString demo_folder() {
  return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/seamline/demo";
}

/// Beside the cameras' folders, but never on a card.
QString folder_for_takes(const QString& dropped, bool one_of_several) {
  const QFileInfo folder(QDir::cleanPath(QFileInfo(dropped).absoluteFilePath()));
  const QString place = one_of_several ? folder.path() : folder.filePath();
  const bool on_card = place.contains("/DCIM", Qt::CaseInsensitive) || QDir(place).exists("DCIM");
  const bool usable = !on_card && QFileInfo(place).isWritable();
  return QDir(usable ? place : QStandardPaths::writableLocation(QStandardPaths::MoviesLocation))
      .filePath(FileCommands::tr("Takes"));
}

}  // namespace

FileCommands::FileCommands(Document& document, JobRunner& jobs, QWidget* window)
    : document_(document), jobs_(jobs), loader_(document, jobs), window_(window) {
  connect(&loader_, &Loader::opened, this, [this] {
    if (!demo_is_open()) remember(document_.origin().path());
  });
}

void FileCommands::take(const QStringList& paths) {
  const QStringList files = gather_files(paths);
  const bool folders =
      std::ranges::all_of(paths, [](const QString& path) { return QFileInfo(path).isDir(); });
  if (folders && !paths.isEmpty() && std::ranges::none_of(files, Loader::is_project))
    return take_folders(paths);
  take_files(files);
}

void FileCommands::take_folders(const QStringList& folders) {
  std::vector<std::filesystem::path> paths;
  for (const QString& folder : folders) paths.push_back(to_path(QFileInfo(folder).absoluteFilePath()));
  const auto look = [paths](const Progress& progress) { return find_takes(paths, progress); };
  jobs_.start(tr("Looking for takes"), look, this, [=, this](const Shoot& shoot) {
    if (shoot.takes.size() > 1)
      return emit takes_found(shoot, folder_for_takes(folders.front(), folders.size() > 1));
    QStringList files = gather_files(folders);
    // A folder stands for itself if there is no footage at its top.
    if (!shoot.takes.empty() &&
        std::ranges::any_of(folders, [&](const QString& folder) { return files.contains(folder); })) {
      files.clear();
      for (const std::filesystem::path& file : shoot.takes.front().files()) files << to_text(file);
    }
    const bool named = folders.size() == 1 && !shoot.takes.empty();
    take_files(files, named ? QDir(folders.front()).canonicalPath().section('/', -1) : QString());
  });
}

void FileCommands::take_files(const QStringList& files, const QString& name) {
  const bool has_project = std::ranges::any_of(files, Loader::is_project);
  if (const Job* job = loader_.opening_files(); job != nullptr && !has_project) {
    connect(job, &Job::ended, this, [=, this] {
      if (!job->cancelling()) take_files(files, name);
    });
  } else if (files.size() == 1 && is_calibration_file(files.front()) && !document_.is_blank() &&
             !demo_is_open()) {
    loader_.apply_template(files.front());
  } else if (!has_project && !document_.is_blank() &&
             (!demo_is_open() || std::ranges::all_of(files, is_sound_file))) {
    loader_.add(files);
  } else if (may_leave()) {
    loader_.open(files, {}, name);
  }
}

void FileCommands::choose_project() {
  const QString file = ask_for_file(
      window_, {tr("Open a project"), folder(), tr("Projects and calibrations"), project_wildcards()});
  if (!file.isEmpty() && may_leave()) loader_.open({file});
}

void FileCommands::choose_footage() {
  const QStringList files =
      ask_for_files(window_, {tr("Add footage"), folder(), tr("Footage"), footage_wildcards()});
  if (!files.isEmpty()) take(files);
}

void FileCommands::choose_pair() {
  const QStringList files = ask_for_files(
      window_, {tr("Choose the left and right files, or one that holds both, and any calibration"), folder(),
                tr("Footage and calibrations"), footage_wildcards() + stereo_calibration_wildcards()});
  if (!files.isEmpty() && may_leave()) loader_.open_pair(files);
}

void FileCommands::choose_sequence() {
  const QString file = ask_for_file(
      window_, {tr("Choose any picture of the sequence"), folder(), tr("Pictures"), picture_wildcards()});
  if (file.isEmpty()) return;
  if (const QString pattern = sequence_of(file); !pattern.isEmpty()) return take({pattern});
  emit failed(tr("%1 is not a numbered picture, such as shot-0001.png").arg(file));
}

void FileCommands::choose_cards() {
  const QString cards =
      ask_for_folder(window_, {tr("Choose the folder that holds the cameras' cards"), folder()});
  if (!cards.isEmpty()) take_folders({cards});
}

void FileCommands::choose_missing() {
  const std::vector<std::string> missing = missing_files(document_.project());
  if (missing.empty()) return emit loader_.noted({tr("No file is missing.")});
  const QString file = ask_for_file(
      window_, {tr("Find %1").arg(QString::fromStdString(missing.front())), folder(), tr("Files"), {"*"}});
  if (!file.isEmpty()) loader_.relink_folder(file);
}

void FileCommands::choose_relink(int source) {
  const QString name = to_text(document_.project().sources.at(source).files.front().filename());
  const QString file =
      ask_for_file(window_, {tr("Relink %1").arg(name), folder(), tr("Footage"), footage_wildcards()});
  if (!file.isEmpty() && source < std::ssize(document_.project().sources)) loader_.relink(source, file);
}

void FileCommands::open_demo(bool as_live) {
  if (may_leave()) loader_.open_demo(demo_folder(), as_live);
}

bool FileCommands::save() {
  const std::filesystem::path file = document_.origin().file;
  if (file.empty()) return save_as();
  if (!document_.file_was_changed()) return write(file);
  const Answer answer =
      ask(window_, {.text = tr("Another program has changed %1.").arg(to_text(file.filename())),
                    .detail = tr("Replacing the file loses those changes."),
                    .accept = tr("Save As…"),
                    .destroy = tr("Replace")});
  return answer == Answer::accept ? save_as() : answer == Answer::destroy && write(file);
}

bool FileCommands::save_as() {
  const QString suffix = to_text(kProjectExtension);
  loader_.stop_opening();  // or another project could arrive while the dialog is open
  QString file = ask_for_name(
      window_, {tr("Save the project"), suggested_stem() + suffix, tr("Seamline projects"), {'*' + suffix}});
  if (file.isEmpty()) return false;
  if (!file.endsWith(suffix, Qt::CaseInsensitive)) file += suffix;
  return may_replace(window_, file) && write(to_path(file));
}

bool FileCommands::may_leave() {
  finish_typing();
  if (!may_end_show(window_, document_.live())) return false;
  if (!document_.modified()) return true;
  const Answer answer = ask(window_, {.text = tr("Save the changes to %1?").arg(document_.name()),
                                      .detail = tr("They will be lost otherwise."),
                                      .accept = tr("Save"),
                                      .destroy = tr("Discard")});
  return answer == Answer::destroy || (answer == Answer::accept && save());
}

QStringList FileCommands::recent() {
  return QSettings().value("recent").toStringList();
}

void FileCommands::clear_recent() {
  QSettings().remove("recent");
  emit recent_changed();
}

QString FileCommands::suggested_stem() const {
  const std::vector<Source>& sources = document_.project().sources;
  if (demo_is_open()) return QDir::home().filePath(document_.name());
  const bool one_file = document_.origin().path().empty() && sources.size() == 1 &&
                        !sources[0].has_address() && QFile::exists(to_text(sources[0].files[0]));
  // A film that is left on a card is wiped with it, or is taken for one of its recordings.
  const bool on_card =
      document_.origin().path().empty() && !sources.empty() && lies_on_card(sources[0].files[0]);
  return (on_card ? QDir::home() : QDir(folder()))
      .filePath(one_file ? to_text(sources[0].files[0].stem()) : document_.name());
}

bool FileCommands::demo_is_open() const {
  return document_.origin().imported.parent_path() == to_path(demo_folder());
}

QString FileCommands::folder() const {
  const Origin& origin = document_.origin();
  const std::vector<Source>& sources = document_.project().sources;
  if (!demo_is_open()) {
    if (!origin.path().empty()) return to_text(origin.path().parent_path());
    if (!sources.empty() && !sources.front().has_address())
      return to_text(sources.front().files.front().parent_path());
  }
  return recent().isEmpty() ? QDir::homePath() : QFileInfo(recent().front()).path();
}

bool FileCommands::write(const std::filesystem::path& file) {
  if (!wait_for_seams(window_)) return false;
  const Document::Snapshot project = document_.snapshot();
  bool same_document = true;
  const QObject watcher;
  connect(&document_, &Document::was_reset, &watcher, [&] { same_document = false; });
  try {
    wait_for_work(window_, tr("Saving…"), [&] { save_project(*project, file); });
  } catch (const Error& error) {
    emit failed(QString::fromUtf8(error.what()));
    return false;
  }
  if (same_document) document_.mark_saved(project, file);
  remember(file);
  return true;
}

void FileCommands::remember(const std::filesystem::path& file) {
  if (file.empty()) return;
  QStringList files = recent();
  files.removeAll(to_text(file));
  files.prepend(to_text(file));
  QSettings().setValue("recent", files.mid(0, kRecentCount));
  emit recent_changed();
}

}  // namespace seamline
