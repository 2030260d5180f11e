#include "ui/export/snapshot.h"

#include <QBuffer>

#include "app/document/paths.h"
#include "compute/core/atomic_file.h"
#include "compute/core/error.h"
#include "compute/jobs/input_guard.h"

namespace seamline {
namespace {

bool is_jpeg(const QString& file) {
  return file.endsWith(".jpg", Qt::CaseInsensitive) || file.endsWith(".jpeg", Qt::CaseInsensitive);
}

}  // namespace

QString snapshot_name(const QString& file) {
  return is_jpeg(file) || file.endsWith(".png", Qt::CaseInsensitive) ? file : file + ".png";
}

void write_snapshot(const QImage& picture, const std::filesystem::path& file, const Project& project) {
  constexpr int kJpegQuality = 95;
  InputGuard(project).check(file);
  AtomicFile target(file, Overwrite::allow);
  QBuffer bytes;
  const bool jpeg = is_jpeg(to_text(file));
  if (!picture.save(&bytes, jpeg ? "JPEG" : "PNG", jpeg ? kJpegQuality : -1))
    throw Error("cannot write {}: Qt has no encoder for its type", file.string());
  target.write({bytes.data().constData(), static_cast<std::size_t>(bytes.size())});
  target.commit();
}

}  // namespace seamline
