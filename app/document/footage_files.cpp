#include "app/document/footage_files.h"

#include <QCollator>
#include <QDir>
#include <QHash>
#include <QRegularExpression>
#include <algorithm>

#include "app/document/paths.h"
#include "compute/core/address.h"
#include "compute/core/limits.h"
#include "compute/jobs/takes/cards.h"
#include "compute/media/read/source_info.h"
#include "compute/project/project_file.h"

namespace seamline {
namespace {

QStringList files_in(const QDir& folder, const QStringList& wildcards) {
  QCollator natural(QLocale::English);
  natural.setNumericMode(true);
  QStringList files = folder.entryList(wildcards, QDir::Files);
  std::ranges::sort(files, natural);
  for (QString& file : files) file = folder.filePath(file);
  return files;
}

/// Puts its pattern in the place of each run of `least` pictures or more.
QStringList with_sequences(const QStringList& files, int least) {
  QHash<QString, int> counts;
  for (const QString& file : files) ++counts[sequence_of(file)];
  QStringList result;
  for (const QString& file : files) {
    const QString pattern = sequence_of(file);
    if (pattern.isEmpty() || counts[pattern] < least) {
      result << file;
    } else if (!result.contains(pattern)) {
      result << pattern;
    }
  }
  return result;
}

}  // namespace

QStringList picture_wildcards() {
  return {"*.jpg", "*.jpeg", "*.png", "*.tif", "*.tiff", "*.exr"};
}

QStringList footage_wildcards() {
  QStringList wildcards;
  for (const std::string_view extension : kVideoExtensions) wildcards << '*' + to_text(extension);
  return wildcards + QStringList{"*.y4m", "*.yuv", "*.raw"} + picture_wildcards();
}

QStringList project_wildcards() {
  QStringList wildcards;
  for (const std::string_view extension : kProjectExtensions) wildcards << '*' + to_text(extension);
  return wildcards;
}

bool is_address(const QString& text) {
  return Address::parse(text.toStdString()).has_value();
}

bool is_calibration_file(const QString& file) {
  return !is_address(file) && QDir::match("*.preset *.json *.yaml *.yml", QFileInfo(file).fileName());
}

bool is_sound_file(const QString& file) {
  return !is_address(file) &&
         QDir::match("*.wav *.aif *.aiff *.flac *.m4a *.aac *.mp3 *.ogg *.opus", QFileInfo(file).fileName());
}

bool is_undescribed(const Source& source) {
  return !source.has_address() && !(source.format.pixels && source.format.size) && is_raw(source) &&
         QFileInfo::exists(to_text(source.files.front()));
}

QString sequence_of(const QString& file) {
  static const QRegularExpression last_number("^(.*?)([0-9]+)([^0-9]*)$");
  static const QStringList pictures = picture_wildcards();
  const QFileInfo info(file);
  const QRegularExpressionMatch parts = last_number.match(info.fileName());
  if (!parts.hasMatch() || is_address(file) || !pictures.contains("*." + info.suffix().toLower())) return {};
  const auto name = [&](const QString& number) {
    return info.dir().filePath(parts.captured(1) + number + parts.captured(3));
  };
  // "10" may follow "9" or "09": the width is that of the shortest number there is.
  qsizetype digits = parts.capturedLength(2);
  while (digits > 1 && QFile::exists(name(QString(digits - 1, '9')))) --digits;
  return info.dir().filePath(parts.captured(1).replace('%', "%%") +
                             (digits > 1 ? "%0" + QString::number(digits) + 'd' : "%d") +
                             parts.captured(3).replace('%', "%%"));
}

QStringList gather_files(const QStringList& paths) {
  const auto folders =
      std::ranges::count_if(paths, [](const QString& path) { return QFileInfo(path).isDir(); });
  if (folders == 1 && paths.size() == 1) {
    for (const char* wildcard : {"*.seamline", "*.pto", "*.pts", "*.ptv", "*.vah"}) {
      if (QStringList projects = files_in(paths.front(), {wildcard}); projects.size() == 1) return projects;
    }
  }
  QStringList files;
  for (const QString& path : paths) {
    const QStringList inside = files_in(path, footage_wildcards());
    files << (inside.isEmpty() ? QStringList{path} : folders > 1 ? with_sequences(inside, 2) : inside);
  }
  return with_sequences(files, kMaxCameras + 1);
}

}  // namespace seamline
