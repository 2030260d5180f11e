#include "ui/format_panel/format_text.h"

#include <QLocale>
#include <QObject>

namespace seamline {
namespace {

QString number(std::int64_t value) {
  return QLocale(QLocale::English).toString(static_cast<qlonglong>(value));
}

}  // namespace

QString pixels_text(PixelFormat pixels) {
  return QString::fromStdString(std::string(describe(pixels).name));
}

QString size_text(Size size) {
  return QString("%1×%2").arg(size.width).arg(size.height);
}

QString frames_text(std::int64_t frames) {
  return frames == 1 ? QObject::tr("1 frame") : QObject::tr("%1 frames").arg(number(frames));
}

QString decoder_text(const DecoderInfo& decoder) {
  const QString name = QString::fromStdString(decoder.name);
  if (name.isEmpty()) return QObject::tr("Starting…");
  if (decoder.on_gpu) return QObject::tr("%1, on the GPU, where the pictures stay").arg(name);
  return QObject::tr("%1, in software: %2").arg(name, QString::fromStdString(decoder.reason));
}

LengthNote length_note(const FormatOverride& format, std::int64_t file_bytes) {
  if (!format.pixels || !format.size) {
    return {QObject::tr("This file needs a pixel format and a size.")};
  }
  const int row_bytes = ImageFormat{*format.size, *format.pixels}.row_bytes(0);
  if (format.stride_bytes > 0 && format.stride_bytes < row_bytes) {
    return {QObject::tr("The stride is shorter than a row, which takes %1 bytes.").arg(number(row_bytes))};
  }
  const std::int64_t frame = raw_frame_bytes(format);
  const std::int64_t bytes = file_bytes - format.header_bytes;
  if (bytes < frame) {
    return {QObject::tr("The length does not fit: the file is %1 bytes short of one frame.")
                .arg(number(frame - bytes))};
  }
  const QString frames = QObject::tr("%1 of %2 bytes").arg(frames_text(bytes / frame), number(frame));
  if (bytes % frame == 0) return {QObject::tr("The length fits %1.").arg(frames), true};
  return {QObject::tr("The length does not fit: %1, and %2 left over.").arg(frames, number(bytes % frame))};
}

}  // namespace seamline
