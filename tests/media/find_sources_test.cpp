#include "compute/media/read/find_sources.h"

#include "tests/media/media_folder.h"

using namespace seamline;
using namespace seamline::test;

namespace {

FoundSources find(const MediaFolder& here, const QString& names) {
  std::vector<std::filesystem::path> files;
  for (const QString& name : names.split(' ')) files.push_back(here / name.toStdString());
  return find_sources(files);
}

/// "a+b c" for a take of two chapters and a lone file.
QString takes(const MediaFolder& here, const QString& names) {
  QStringList sources;
  for (const FoundSource& found : find(here, names).sources) {
    QStringList files;
    for (const auto& file : found.source.files) files << file.lexically_relative(here.path()).c_str();
    sources << files.join('+');
  }
  return sources.join(' ');
}

void touch(const MediaFolder& here, const QString& names) {
  for (const QString& name : names.split(' ')) here.write(name.toStdString(), "x");
}

}  // namespace

class FindSourcesTest : public QObject {
  Q_OBJECT

 private slots:
  void chapters_are_grouped_by_take_data() {
    QTest::addColumn<QString>("present");
    QTest::addColumn<QString>("named");
    QTest::addColumn<QString>("expected");
    const auto row = [](const char* title, QString present, QString named, QString expected) {
      QTest::newRow(title) << present << named << expected;
    };
    row("HERO5", "GOPR0001.MP4 GP010001.MP4 GP020001.MP4 GOPR0002.MP4 GOPR0001.LRV", "GP010001.MP4",
        "GOPR0001.MP4+GP010001.MP4+GP020001.MP4");
    row("HERO6", "GX010007.MP4 gx020007.mp4 GH020007.MP4", "GX010007.MP4", "GX010007.MP4+gx020007.mp4");
    row("loop", "GHAA0009.MP4 GHAA0010.MP4 GHAB0011.MP4", "GHAA0010.MP4", "GHAA0009.MP4+GHAA0010.MP4");
    row("labels", "up-GH010001.MP4 up-GH020001.MP4 down-GH010001.MP4", "up-GH020001.MP4 down-GH010001.MP4",
        "up-GH010001.MP4+up-GH020001.MP4 down-GH010001.MP4");
    row("a folder for each camera", "a/GH010001.MP4 a/GH020001.MP4 b/GH010001.MP4",
        "b/GH010001.MP4 a/GH010001.MP4 a/GH020001.MP4", "b/GH010001.MP4 a/GH010001.MP4+a/GH020001.MP4");
    row("Fusion", "f/GPFR0003.MP4 f/GF010003.MP4 b/GPBK0003.MP4 b/GB010003.MP4",
        "f/GPFR0003.MP4 b/GPBK0003.MP4", "f/GPFR0003.MP4+f/GF010003.MP4 b/GPBK0003.MP4+b/GB010003.MP4");
    row("photos", "GF075169.JPG GF085169.JPG", "GF075169.JPG", "GF075169.JPG");
    row("other names", "a.mp4 b.mp4 f1.png", "b.mp4 a.mp4 b.mp4 f%d.png", "b.mp4 a.mp4 b.mp4 f%d.png");
  }
  void chapters_are_grouped_by_take() {
    QFETCH(QString, present);
    QFETCH(QString, named);
    const MediaFolder here;
    touch(here, present);
    QTEST(takes(here, named), "expected");
  }

  void a_missing_chapter_is_named() {
    const MediaFolder here;
    touch(here, "GH010001.MP4 GH030001.MP4 GP010002.MP4 GP020002.MP4 GH020003.MP4");
    VERIFY_REFUSED("GH020001.MP4", find(here, "GH010001.MP4"));
    VERIFY_REFUSED("GOPR0002.MP4", find(here, "GP020002.MP4"));
    QVERIFY(find(here, "GH020003.MP4").notes.at(0).find("GH010003.MP4") != std::string::npos);
  }

  void insta360_layouts() {
    REQUIRE_PROGRAM("ffmpeg");
    const MediaFolder here;
    const QString tiny = kClip + "-frames:v 1 -f mp4 ";
    QCOMPARE(
        find(here, here.make(tiny + "-s 64x32", "one.insv").files[0].filename().c_str()).sources.at(0).layout,
        LensLayout::side_by_side);

    here.make(tiny + "-s 32x32 -map 0 -map 0", "tracks.insv");
    const auto tracks = find(here, "tracks.insv").sources;
    QCOMPARE(tracks.size(), 2U);
    QVERIFY(tracks[0].source.track == 0 && tracks[0].layout == LensLayout::front);
    QVERIFY(tracks[1].source.track == 1 && tracks[1].layout == LensLayout::back);

    const QString name = "VID_20240101_120000_%1.insv";
    here.make(tiny + "-s 32x32", "square");
    for (const char* part : {"00_001", "10_001", "00_002", "10_002"}) {
      copy_file(here / "square", here / name.arg(part).toStdString());
    }
    copy_file(here / "square", here / "VID_20240101_130000_00_003.insv");
    QCOMPARE(
        takes(here, name.arg("10_002") + ' ' + name.arg("00_001")),
        name.arg("00_001") + '+' + name.arg("00_002") + ' ' + name.arg("10_001") + '+' + name.arg("10_002"));
    VERIFY_REFUSED("VID_20240101_130000_10_003.insv", find(here, "VID_20240101_130000_00_003.insv"));
  }
};

QTEST_GUILESS_MAIN(FindSourcesTest)
#include "find_sources_test.moc"
