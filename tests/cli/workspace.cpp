#include "tests/cli/workspace.h"

#include <QCoreApplication>
#include <QDir>
#include <QJsonDocument>
#include <QProcess>
#include <cmath>
#include <numbers>

#include "compute/core/error.h"
#include "compute/device/device.h"

namespace seamline::test {

QString program() {
  return QCoreApplication::applicationDirPath() + "/seamline";
}

void add_device_names() {
  QTest::addColumn<QString>("device");
  for (const char* name : {"cpu", "cuda"}) QTest::newRow(name) << name;
}

bool has_device(const QString& name) {
  return name == "cpu" || Device::open(DeviceChoice::automatic)->is_cuda();
}

void Workspace::write(const QString& name, const QByteArray& bytes) const {
  QFile file(path(name));
  if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size()) {
    throw Error("cannot write {}", name.toStdString());
  }
}

QByteArray Workspace::read(const QString& name) const {
  QFile file(path(name));
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QStringList Workspace::listing() const {
  return QDir(path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot);
}

Outcome Workspace::attempt(const QString& arguments, const QByteArray& input) const {
  return run(program(), QProcess::splitCommand(arguments), input, path());
}

QByteArray Workspace::tool(const QString& name, const QString& arguments, const QByteArray& input) const {
  const Outcome outcome = run(name, QProcess::splitCommand(arguments), input, path());
  if (outcome.status != 0) {
    throw Error("{} {}: {}", name.toStdString(), arguments.toStdString(), outcome.err.toStdString());
  }
  return outcome.out;
}

QByteArray Workspace::seamline(const QString& arguments, const QByteArray& input) const {
  return tool(program(), arguments, input);
}

QByteArray Workspace::ffmpeg(const QString& arguments) const {
  return test::ffmpeg(QProcess::splitCommand(arguments), path());
}

QJsonObject Workspace::json(const QString& arguments) const {
  return QJsonDocument::fromJson(seamline(arguments + " --json")).object();
}

QJsonObject Workspace::stream(const QString& file, const QString& kind) const {
  const QByteArray text = tool("ffprobe", "-v error -count_frames -show_streams -of json -select_streams " +
                                              kind + " \"file:" + file + '"');
  return QJsonDocument::fromJson(text)["streams"][0].toObject();
}

QByteArray Workspace::frames(const QString& file, const QString& pixel_format) const {
  return ffmpeg("-i \"file:" + file + "\" -fps_mode passthrough -f rawvideo -pix_fmt " + pixel_format + " -");
}

double psnr(const QByteArray& a, const QByteArray& b, int equirect_rows) {
  if (a.size() != b.size() || a.isEmpty()) return 0;
  const int rows = std::max(1, equirect_rows);
  const qsizetype row_bytes = a.size() / rows;
  double squares = 0;
  double area = 0;
  for (int row = 0; row < rows; ++row) {
    const double weight = std::sin(std::numbers::pi * (row + 0.5) / rows);
    for (qsizetype i = row * row_bytes; i < (row + 1) * row_bytes; ++i) {
      const int error = static_cast<std::uint8_t>(a[i]) - static_cast<std::uint8_t>(b[i]);
      squares += weight * error * error;
    }
    area += weight * static_cast<double>(row_bytes);
  }
  return 10 * std::log10(255 * 255 * area / squares);
}

}  // namespace seamline::test
