#include "tests/media/media_folder.h"

#include <QProcess>

namespace seamline::test {

QByteArray MediaFolder::ffmpeg(const QString& arguments) const {
  return test::ffmpeg(QProcess::splitCommand(arguments), path().c_str());
}

Source MediaFolder::make(const QString& arguments, const std::string& name) const {
  ffmpeg(arguments + " \"file:" + name.c_str() + '"');
  return source(name);
}

QByteArray MediaFolder::frames(const std::string& name, std::string_view pixels) const {
  return ffmpeg(
      fmt::format("-noautorotate -i \"file:{}\" -map 0:v:0 -fps_mode passthrough -pix_fmt {} -f rawvideo -",
                  name, pixels)
          .c_str());
}

QStringList MediaFolder::probe(const std::string& name, const QString& entries, const QString& stream) const {
  const Outcome outcome = run("ffprobe", {"-v", "error", "-select_streams", stream, "-show_entries", entries,
                                          "-of", "default=nw=1:nk=1", (*this / name).c_str()});
  return QString(outcome.out).split('\n', Qt::SkipEmptyParts);
}

QByteArray packed(const std::shared_ptr<Device>& device, const Image& image) {
  const Image host = to_host(device, image);
  const ImageFormat& format = host.format();
  const PixelFormatInfo& info = describe(format.pixels);
  QByteArray bytes;
  if (format.pixels != PixelFormat::nv12 && format.pixels != PixelFormat::p010) {
    for (int plane = 0; plane < info.plane_count(); ++plane) {
      for (int y = 0; y < format.rows(plane); ++y) {
        bytes.append(reinterpret_cast<const char*>(host.view().row(plane, y)), format.row_bytes(plane));
      }
    }
    return bytes;
  }
  for (int i = 0; i < 3; ++i) {
    const Component& component = info.components.at(i);
    const Size size = format.component_size(i);
    for (int y = 0; y < size.height; ++y) {
      const std::uint8_t* at = host.view().row(component.plane, y) + component.offset;
      for (int x = 0; x < size.width; ++x, at += component.step) {
        const int sample = info.bytes == 1 ? at[0] : (at[0] | at[1] << 8) >> info.shift;
        bytes.append(reinterpret_cast<const char*>(&sample), info.bytes);
      }
    }
  }
  return bytes;
}

QByteArray read_frame(const std::shared_ptr<Device>& device, SourceReader& reader, std::int64_t frame) {
  return packed(device, reader.read(frame / reader.info().rate).image);
}

QByteArray read_all(const std::shared_ptr<Device>& device, SourceReader& reader) {
  QByteArray bytes;
  for (std::int64_t i = 0; i < reader.info().frame_count(); ++i) bytes += read_frame(device, reader, i);
  return bytes;
}

std::shared_ptr<Device> cpu() {
  return Device::open(DeviceChoice::cpu);
}

}  // namespace seamline::test
