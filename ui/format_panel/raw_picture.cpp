#include "ui/format_panel/raw_picture.h"

#include <QMouseEvent>
#include <QPainter>

#include "app/document/job_runner.h"
#include "compute/core/limits.h"
#include "compute/media/read/raw_glimpse.h"
#include "ui/format_panel/display_image.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr int kHeight = 170;
constexpr int kPicturePixels = 800;
/// Slow enough to stop on one width.
constexpr double kDragPerPixel = 3;

}  // namespace

RawPicture::RawPicture(JobRunner& jobs, Document& document, std::function<void(int)> set_width)
    : jobs_(jobs), document_(document), set_width_(std::move(set_width)) {
  setObjectName("First frame");
  setAccessibleName(tr("First frame"));
  setToolTip(
      theme::tooltip(tr("The first frame as described. Drag sideways to change the width, until the "
                        "picture stands upright.")));
  setCursor(Qt::SizeHorCursor);
  setFixedHeight(kHeight);
}

void RawPicture::show_source(const Source& source) {
  if (std::exchange(source_, source) != source && !reading_) read();
}

void RawPicture::read() {
  reading_ = true;
  const auto work = [source = source_](const Progress&) {
    const auto cpu = Device::open(DeviceChoice::cpu);
    return display_image(cpu, glimpse_raw(cpu, source))
        .scaled(kPicturePixels, kPicturePixels, Qt::KeepAspectRatio, Qt::SmoothTransformation);
  };
  const Job* job = jobs_.start({}, work, this, [this](const QImage& picture) { picture_ = picture; });
  connect(job, &Job::failed, this, [this] { picture_ = {}; });
  connect(job, &Job::ended, this, [this, shown = source_] {
    reading_ = false;
    update();
    if (shown != source_) read();
  });
}

void RawPicture::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme::kCanvas);
  if (picture_.isNull()) return;
  const qreal ratio = devicePixelRatioF();
  QImage picture = picture_.scaled(size() * ratio, Qt::KeepAspectRatio, Qt::SmoothTransformation);
  picture.setDevicePixelRatio(ratio);
  const QSizeF margins = (QSizeF(size()) - picture.deviceIndependentSize()) / 2;
  painter.drawImage(QPointF(margins.width(), margins.height()).toPoint(), picture);
}

void RawPicture::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton || !source_.format.size) return;
  drag_ = {event->globalPosition().x(), source_.format.size->width};
  document_.begin_gesture();
}

void RawPicture::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) return;
  const int change = qRound((event->globalPosition().x() - drag_->x) / kDragPerPixel);
  set_width_(std::clamp<int>(drag_->width + change, 2, kMaxImageSide));
}

void RawPicture::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) end_drag();
}

void RawPicture::hideEvent(QHideEvent* /*event*/) {
  end_drag();
}

void RawPicture::end_drag() {
  if (std::exchange(drag_, std::nullopt)) document_.end_gesture();
}

}  // namespace seamline
