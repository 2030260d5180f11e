// What new projects take from their files' tags, trailers and transparency. The tags are written here byte
// by byte, as the EXIF standard lays them out.
#include <QFile>
#include <QTest>
#include <QtEndian>

#include "compute/core/error.h"
#include "compute/core/geometry.h"
#include "compute/jobs/setup/new_project.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

using namespace seamline;
using Path = std::filesystem::path;

namespace {

template <class Integer>
QByteArray little(Integer value) {
  QByteArray bytes(sizeof value, 0);
  qToLittleEndian(value, bytes.data());
  return bytes;
}

QByteArray field(quint16 tag, quint16 type, quint32 value) {
  return little(tag) + little(type) + little<quint32>(1) + little(value);
}

/// A JPEG's APP1 segment.
QByteArray exif(quint16 orientation, quint16 film_millimetres) {
  constexpr quint16 kShort = 3;
  constexpr quint16 kLong = 4;
  const QByteArray tiff = QByteArray("II*\0", 4) + little<quint32>(8) + little<quint16>(2) +
                          field(0x0112, kShort, orientation) + field(0x8769, kLong, 38) + little<quint32>(0) +
                          little<quint16>(1) + field(0xA405, kShort, film_millimetres) + little<quint32>(0);
  return QByteArray("\xFF\xE1\0", 3) + static_cast<char>(tiff.size() + 8) + QByteArray("Exif\0\0", 6) + tiff;
}

QByteArray insta360_trailer(const QByteArray& lens_string) {
  const auto record = [](char number, const QByteArray& body) {
    return body + '\0' + number + little<quint32>(body.size());
  };
  const QByteArray records = record(1, "\x1a\x04v2_0*" + lens_string + "H") + record(3, QByteArray(99, 'x'));
  return records + QByteArray(32, 0) + little<quint32>(records.size() + 72) + little<quint32>(3) +
         "8db42d694ccc418790edff439fe026bf";
}

}  // namespace

class LensFactsTest : public QObject {
  Q_OBJECT

  test::Scratch folder_;

  Path write(const std::string& name, const QByteArray& bytes) {
    QFile file(folder_ / name);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
      throw Error("cannot write {}", name);
    return folder_ / name;
  }

  static QByteArray made(const QString& filters, const QString& options) {
    return test::ffmpeg(QStringList{"-f", "lavfi", "-i", filters, "-frames:v", "1"} + options.split(' ') +
                        QStringList{"-"});
  }

  static Project project_of(const Path& file) { return new_project(std::array{file}).project; }

 private slots:
  void init() { REQUIRE_PROGRAM("ffmpeg"); }

  void exif_gives_the_focal_length_and_the_roll() {
    const QByteArray jpeg = made("testsrc2=s=360x240", "-f mjpeg");
    const Camera camera = project_of(write("a.jpg", QByteArray(jpeg).insert(2, exif(6, 28)))).cameras[0];
    QCOMPARE(camera.lens.model, LensModel::rectilinear);
    // The published horizontal angle of a 28 mm lens.
    QVERIFY(std::abs(fov_degrees(camera, 360) - 65.5) < 0.1);
    QCOMPARE(camera.orientation.roll_degrees.at(0), 90);
    QCOMPARE(camera.provenance, Provenance::guessed);

    const Camera untagged = project_of(write("b.jpg", jpeg)).cameras[0];
    QVERIFY(project_of(write("c.jpg", QByteArray(jpeg).insert(2, exif(1, 0)))).cameras[0] == untagged);
    QVERIFY(project_of(write("d.jpg", QByteArray(jpeg).insert(2, exif(1, 28).replace("II*", "??*"))))
                .cameras[0] == untagged);
  }

  void a_trailer_places_the_circles_of_a_dark_picture() {
    const QByteArray video = made("color=black:s=400x200", "-movflags frag_keyframe+empty_moov -f mp4");
    const auto back_crop = [&](const QByteArray& trailer) {
      return project_of(write("a.insv", video + trailer)).cameras.at(1).crop;
    };
    QVERIFY(back_crop(insta360_trailer("2_970_990_1000_0_0_-179.5_960_3020_1010_0.5_0_1_4000_2000_3105")) ==
            (Crop{CropShape::circle, 206, 398, 5, 197}));
    for (const char* lenses : {"2_970_990", "2_nan_0_0_0_0_0_0_0_0_0_0_0_0_0", ""}) {
      QVERIFY(back_crop(insta360_trailer(lenses)) == (Crop{CropShape::circle, 200, 400, 0, 200}));
    }
  }

  void a_real_trailer_is_read() {
    REQUIRE_DATA();
    const Crop crop =
        project_of(test::data_path("footage/insv/sample.insv").toStdString()).cameras.at(1).crop;
    QVERIFY(std::abs(crop.left - (4553.12 - 1479.61) * 736 / 6080) < 0.02);
  }

  void transparency_is_excluded() {
    const QByteArray png =
        made("testsrc2=s=64x48,format=rgba,geq=r='p(X,Y)':g='p(X,Y)':b='p(X,Y)':a='255*gte(X,16)'",
             "-c:v png -f image2pipe");
    const Camera camera = project_of(write("a.png", png)).cameras[0];
    QCOMPARE(camera.bitmaps.size(), 1U);
    QCOMPARE(camera.bitmaps[0].role, MaskRole::exclude);
    const std::vector<std::uint8_t> values = camera.bitmaps[0].raster.values();
    QVERIFY(values[15] == 255 && values[16] == 0 &&
            std::ranges::count(values, 255) == std::ptrdiff_t{16} * 48);
  }

  void two_tracks_of_circles_are_a_pair_of_lenses() {
    const auto tracks = [&](const QString& luma) {
      const QString clip = "nullsrc=s=128x128,format=gray,geq='" + luma + "'";
      return project_of(write("a.mkv", made(clip, "-map 0 -map 0 -c:v ffv1 -f matroska"))).sources;
    };
    const std::vector<Source> pair = tracks("150*lt(hypot(X-63.5,Y-63.5),62)");
    QCOMPARE(pair.size(), 2U);
    QCOMPARE(pair[1].track, 1);
    QCOMPARE(tracks("X").size(), 1U);
  }

  void black_bars_are_cropped() {
    const Camera camera =
        project_of(write("a.png", made("color=orange:s=240x180,pad=320:180:40:0", "-c:v png -f image2pipe")))
            .cameras[0];
    QVERIFY(camera.crop == (Crop{CropShape::rectangle, 40, 280, 0, 180}));
  }

  void bad_files_can_be_left_out() {
    const std::array files{folder_ / "missing.mp4", write("good.jpg", made("testsrc2=s=64x48", "-f mjpeg")),
                           write("notes.mp4", "text")};
    QVERIFY_THROWS_EXCEPTION(Error, static_cast<void>(new_project(files)));
    const ImportedProject imported = new_project(files, {.skip_bad_files = true});
    QCOMPARE(imported.project.sources.size(), 1U);
    QCOMPARE(imported.skipped.size(), 2U);
    QVERIFY_THROWS_EXCEPTION(
        Error, static_cast<void>(new_project(std::span(files).last(1), {.skip_bad_files = true})));
  }
};

QTEST_GUILESS_MAIN(LensFactsTest)
#include "lens_facts_test.moc"
