#include "app/document/recovery.h"

#include <QDir>
#include <QSettings>
#include <QUuid>

#include "app/document/paths.h"
#include "compute/core/error.h"
#include "compute/project/project_file.h"

namespace seamline {
namespace {

constexpr int kDelayMs = 1000;
constexpr const char* kCopy = ".seamline";
constexpr const char* kOrigin = ".ini";

}  // namespace

Recovery::Recovery(Document& document, const QString& folder, QObject* parent)
    : QObject(parent), document_(document), folder_(folder), id_(QUuid::createUuid().toString(QUuid::Id128)) {
  QDir().mkpath(folder_);
  lock_ = try_lock(id_);
  writer_.setMaxThreadCount(1);
  timer_.setSingleShot(true);
  connect(&timer_, &QTimer::timeout, this, &Recovery::write);
  connect(&document_, &Document::state_changed, this, [this] {
    if (!document_.modified()) {
      discard();
    } else if (!timer_.isActive()) {
      timer_.start(kDelayMs);
    }
  });
}

Recovery::~Recovery() {
  if (timer_.isActive()) write();
  writer_.waitForDone();
}

std::optional<Recovery::Abandoned> Recovery::find_abandoned() const {
  for (const QFileInfo& file : QDir(folder_).entryInfoList({QString("*") + kCopy}, QDir::Files, QDir::Time)) {
    const QString id = file.completeBaseName();
    if (!try_lock(id)) continue;
    const QSettings origin(file_of(id, kOrigin), QSettings::IniFormat);
    return Abandoned{id, origin.value("name").toString(), file.lastModified()};
  }
  return std::nullopt;
}

Project Recovery::read(const Abandoned& copy) const {
  return open_project(to_path(file_of(copy.id, kCopy))).project;
}

void Recovery::restore(const Abandoned& copy, Project project) {
  std::unique_ptr<QLockFile> lock = try_lock(copy.id);
  if (!lock) throw Error("another Seamline window has already recovered this work");
  const QSettings origin(file_of(copy.id, kOrigin), QSettings::IniFormat);
  // Taking the copy over leaves no moment at which the work is in no file.
  discard();
  writer_.waitForDone();
  id_ = copy.id;
  lock_ = std::move(lock);
  document_.reset(std::move(project), {.file = to_path(origin.value("file").toString()),
                                       .imported = to_path(origin.value("imported").toString()),
                                       .unsaved = true,
                                       .stamp = origin.value("stamp").toLongLong()});
  document_.setObjectName(copy.name);
}

void Recovery::discard(const Abandoned& copy) {
  if (const auto lock = try_lock(copy.id)) remove(copy.id);
}

void Recovery::discard() {
  timer_.stop();
  writer_.clear();
  writer_.start([this, id = id_] { remove(id); });
}

QString Recovery::file_of(const QString& id, const char* suffix) const {
  return folder_ + '/' + id + suffix;
}

std::unique_ptr<QLockFile> Recovery::try_lock(const QString& id) const {
  auto lock = std::make_unique<QLockFile>(file_of(id, ".lock"));
  lock->setStaleLockTime(0);  // stale only once its process has gone
  return lock->tryLock() ? std::move(lock) : nullptr;
}

void Recovery::write() {
  writer_.clear();  // A large project takes longer to write than the edits take to come.
  writer_.start(
      [this, id = id_, project = document_.snapshot(), origin = document_.origin(), name = document_.name()] {
        QSettings note(file_of(id, kOrigin), QSettings::IniFormat);
        note.setValue("name", name);
        note.setValue("file", to_text(origin.file));
        note.setValue("imported", to_text(origin.imported));
        note.setValue("stamp", QString::number(origin.stamp));
        note.sync();
        try {
          save_project(*project, to_path(file_of(id, kCopy)));
          failing_ = false;
        } catch (const Error& error) {
          if (!std::exchange(failing_, true)) emit failed(QString::fromUtf8(error.what()));
        }
      });
}

void Recovery::remove(const QString& id) {
  QFile::remove(file_of(id, kCopy));
  QFile::remove(file_of(id, kOrigin));
}

}  // namespace seamline
