#include "ui/export/snapshot.h"

#include <QBuffer>

#include "app/document/paths.h"
#include "compute/core/atomic_file.h"
#include "compute/core/error.h"
#include "compute/jobs/export/input_guard.h"
#include "ui/viewport/ink.h"
#include "ui/viewport/viewport.h"

namespace seamline {
namespace {

bool is_jpeg(const QString& file) {
  return file.endsWith(".jpg", Qt::CaseInsensitive) || file.endsWith(".jpeg", Qt::CaseInsensitive);
}

}  // namespace

QImage snapshot_of(Viewport& viewport) {
  QRectF pictures;
  for (const Box& panel : viewport.view().panels()) pictures |= to_qt(panel);
  const double ratio = viewport.devicePixelRatioF();
  QImage whole = viewport.grabFramebuffer().convertToFormat(QImage::Format_RGB32);
  whole.setDevicePixelRatio(1);
  const QRect shown(QPointF(pictures.topLeft() * ratio).toPoint(),
                    QPointF(pictures.bottomRight() * ratio).toPoint() - QPoint(1, 1));
  return whole.copy(shown & whole.rect());
}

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
