// From camera cards to takes, and to a project for each.
#include <QDir>
#include <QJsonDocument>
#include <random>

#include "compute/demo/demo.h"
#include "compute/jobs/takes/cards.h"
#include "compute/jobs/takes/grouping.h"
#include "compute/project/project_file.h"
#include "tests/cli/workspace.h"
#include "tests/support/scratch.h"

using namespace seamline;
namespace fs = std::filesystem;

namespace {

/// Each take's files, from the workspace's folder; "-" where a camera has none.
QStringList takes_in(const test::Workspace& here, const QString& folders) {
  QStringList takes;
  for (const auto take : here.json("takes " + folders)["takes"].toArray()) {
    QStringList files;
    for (const auto file : take.toObject()["files"].toArray())
      files << (file.isNull() ? "-" : QDir(here.path()).relativeFilePath(file.toString()));
    takes << files.join(' ');
  }
  return takes;
}

void film(const test::Workspace& here, const QString& file, int seconds, const QString& clock = {}) {
  QDir().mkpath(QFileInfo(here.path(file)).path());
  here.ffmpeg(QString("-f lavfi -i color=s=32x32:r=1:d=%1 -c:v mpeg4 %2 -f mp4 %3")
                  .arg(QString::number(seconds),
                       clock.isEmpty() ? "" : "-metadata creation_time=" + clock + "Z", file));
}

}  // namespace

class TakesTest : public QObject {
  Q_OBJECT

 private slots:
  void takes_are_found_whatever_the_clocks_say() {
    std::mt19937 random(5);
    const auto between = [&](double low, double high) {
      return std::lerp(low, high, static_cast<double>(random()) / 0x1p32);
    };
    for (int shoot = 0; shoot < 300; ++shoot) {
      const int count = 4 + static_cast<int>(random() % 20);
      std::vector<Reel> reels(2 + random() % 6);
      std::vector<double> clocks;
      for (std::size_t i = 0; i < reels.size(); ++i)
        clocks.push_back(1.7e9 + between(-1, 1) * std::pow(10, random() % 9));
      double now = 0;
      for (int take = 0; take < count; ++take) {
        // In every other shoot the takes are all about as long, so that only the clocks tell them apart.
        const double length = shoot % 2 == 0 ? between(20, 600) : 60;
        const std::size_t absent = take >= 3 && random() % 4 == 0 ? random() % reels.size() : reels.size();
        for (std::size_t i = 0; i < reels.size(); ++i) {
          const double late = between(0, 12);
          const double kept = take >= 3 && random() % 30 == 0 ? 0.3 : 1;  // Its battery gave out.
          if (i != absent)
            reels[i].push_back(
                {std::to_string(take), kept * (length - late + between(0, 12)), now + late + clocks[i]});
        }
        now += length + between(100, 2000);
      }
      const Grouping grouping = group_takes(reels);
      QVERIFY2(std::ssize(grouping.takes) == count, qPrintable(QString::number(shoot)));
      for (int take = 0; take < count; ++take) {
        for (const fs::path& file : grouping.takes[take].files())
          QVERIFY2(file == std::to_string(take), qPrintable(QString::number(shoot)));
      }
    }
  }

  void lengths_stand_in_for_a_clock_that_is_missing_or_was_reset() {
    const std::vector<Reel> reels{
        {{"a", 100, 1e9}, {"b", 300, 1e9 + 900}, {"c", 40, 1e9 + 2000}, {"d", 200, 1e9 + 3000}},
        {{"a", 103}, {"test", 2}, {"c", 38}, {"d", 204}},
        {{"a", 99, 2e9}, {"b", 305, 2e9 + 903}, {"c", 44, 1e6}, {"d", 197, 1e6 + 1000}}};
    QStringList takes;
    for (const RigTake& take : group_takes(reels).takes) {
      takes << "";
      for (const fs::path& file : take.files()) takes.back() += file.c_str();
    }
    QCOMPARE(takes, (QStringList{"aaa", "bb", "test", "ccc", "ddd"}));
  }

  void folders_are_told_apart_data() {
    QTest::addColumn<QString>("files");
    QTest::addColumn<QString>("bins");
    QTest::newRow("cards") << "B/DCIM/100GOPRO/1.MP4 A/DCIM/100GOPRO/1.MP4 A/DCIM/101GOPRO/2.MP4"
                           << "A:2 B:1";
    QTest::newRow("natural order") << "cam10/a.mp4 cam2/a.mp4"
                                   << "cam2:1 cam10:1";
    QTest::newRow("sidecars") << "A/1.mp4 A/._1.mp4 A/1.LRV A/1.THM A/1_Proxy.mov A/Proxy/1.mov A/LRV_1.insv "
                                 "A/1.JPG A/.Trashes/2.mp4"
                              << "A:1";
    QTest::newRow("Sony") << "A/PRIVATE/M4ROOT/CLIP/C0001.MP4 A/PRIVATE/M4ROOT/SUB/C0001S03.MP4"
                          << "A:1";
    QTest::newRow("days") << "mon/cam1/1.mp4 mon/cam2/1.mp4 tue/cam1/2.mp4 tue/cam2/2.mp4"
                          << "cam1:2 cam2:2";
    QTest::newRow("labels")
        << "x/left_GH010001.MP4 x/left_GH010002.MP4 x/right_GH010007.MP4 x/right_GH010008.MP4"
        << "left:2 right:2";
    QTest::newRow("chapters are no labels") << "x/GH010001.MP4 x/GH010002.MP4 x/GH020001.MP4 x/GH020002.MP4"
                                            << "x:4";
    QTest::newRow("earlier exports")
        << "A/1.mp4 B/1.mp4 final.mp4 Takes/take-01.mp4 Takes/take-01-youtube.mp4 Takes/take-01.seamline"
        << "A:1 B:1";
    QTest::newRow("360 is no card") << "360shoot/A/1.mp4 360shoot/B/1.mp4"
                                    << "A:1 B:1";
  }
  void folders_are_told_apart() {
    QFETCH(QString, files);
    const test::Scratch scratch;
    for (const QString& file : files.split(' ')) scratch.write(file.toStdString(), "x");
    fs::create_directory_symlink(scratch.path(), scratch / "round again");
    std::vector<std::string> notes;
    QStringList bins;
    for (const Bin& bin : list_cards(std::array{scratch.path()}, notes, {}))
      bins << QString("%1:%2").arg(bin.name.c_str()).arg(bin.files.size());
    QTEST(bins.join(' '), "bins");
  }

  void cards_are_grouped_with_their_chapters() {
    REQUIRE_PROGRAM("ffmpeg");
    const test::Workspace here;
    const QString a = "A/DCIM/100GOPRO/";
    const QString b = "B/DCIM/100GOPRO/";
    film(here, a + "GH010001.MP4", 40, "2024-05-01T10:00:00");
    film(here, a + "GH020001.MP4", 21, "2024-05-01T10:00:40");
    film(here, a + "GH010002.MP4", 60, "2024-05-01T10:20:00");
    film(here, a + "GH010003.MP4", 60, "2024-05-01T11:00:00");
    film(here, b + "GH010450.MP4", 62, "2024-05-01T13:10:03");
    film(here, b + "GH010451.MP4", 58, "2024-05-01T14:10:05");
    here.write(b + "GH010452.MP4", "cut off by a flat battery");
    QCOMPARE(takes_in(here, "."), (QStringList{a + "GH010001.MP4 " + b + "GH010450.MP4", a + "GH010002.MP4 -",
                                               a + "GH010003.MP4 " + b + "GH010451.MP4"}));
    const QJsonObject listing = here.json("takes A/DCIM B");
    QCOMPARE(listing["takes"][0]["seconds"].toDouble(), 61);
    QCOMPARE(listing["takes"][0]["recorded"].toString(), "2024-05-01 10:00:00");
    const QByteArray notes = QJsonDocument(listing["notes"].toArray()).toJson();
    QVERIFY2(notes.contains("GH010452.MP4") && notes.contains("B is 3 h 10 min ahead of that of A"), notes);
    QCOMPARE(takes_in(here, a), (QStringList{a + "GH010001.MP4", a + "GH010002.MP4", a + "GH010003.MP4"}));

    QDir().mkpath(here.path("empty"));
    for (const auto& [call, status, words] : {std::tuple{"takes empty", 1, "no videos"},
                                              {"takes nowhere", 1, "not a folder"},
                                              {"takes A B --takes 1", 2, "-o"},
                                              {"takes A B -o out --takes 4", 2, "only 3 takes"},
                                              {"takes A B -o out --takes 2", 1, "not recorded by B"}}) {
      const test::Outcome outcome = here.attempt(call);
      QVERIFY2(outcome.status == status && outcome.err.contains(words), outcome.err);
    }
  }

  void folders_may_hold_a_take_each() {
    REQUIRE_PROGRAM("ffmpeg");
    const test::Workspace here;
    for (const char* file : {"beach/a.mp4", "beach/b.mp4", "beach/c.mp4"}) film(here, file, 30);
    for (const char* file : {"cliff/a.mp4", "cliff/c.mp4"}) film(here, file, 200);
    QCOMPARE(takes_in(here, "."),
             (QStringList{"beach/a.mp4 beach/b.mp4 beach/c.mp4", "cliff/a.mp4 - cliff/c.mp4"}));
    QCOMPARE(takes_in(here, "beach"), QStringList{"beach/a.mp4 beach/b.mp4 beach/c.mp4"});
  }

  void each_take_gets_the_calibration_and_its_own_sync() {
    REQUIRE_PROGRAM("ffmpeg");
    const test::Workspace here;
    const fs::path root = here.path().toStdString();
    Project model = open_project(demo::write(root / ".demo", {.camera_size = {60, 96}, .frames = 1})).project;
    // How long after the first camera each one started.
    const double late[2][4] = {{0, 0.5, 0.25, 1}, {0.75, 0, 1, 0.125}};
    for (int camera = 0; camera < 4; ++camera) {
      const QString card = QString("%1/DCIM/100MEDIA").arg(QChar('D' - camera));
      QDir().mkpath(here.path(card));
      for (int take = 0; take < 2; ++take) {
        const QString file = QString("%1/%2.mov").arg(card).arg(take);
        here.ffmpeg(
            QString("-stream_loop -1 -i .demo/camera-%1.mp4 -f lavfi -i "
                    "anoisesrc=seed=%2:c=pink:r=16000,tremolo=1.%2:0.9,"
                    "atrim=%3,asetpts=N/SR/TB -map 0:v -map 1 -t %4 -c:v mpeg4 -r 8 -c:a pcm_s16le %5")
                .arg(camera)
                .arg(take + 3)
                .arg(late[take][camera])
                .arg(6 + 8 * take)
                .arg(file));
        model.sources[camera].files = {root / file.toStdString()};
      }
    }
    model.output.size = {64, 32};
    save_project(model, root / "rig.seamline");

    const QString call = "takes . --template rig.seamline -o out --skip level,exposure,masks --device cpu";
    here.seamline(call + " --render mkv");
    for (int take = 0; take < 2; ++take) {
      const Project made = open_project(root / fmt::format("out/take-0{}.seamline", take + 1)).project;
      for (int camera = 0; camera < 4; ++camera) {
        // The model has the cards in the opposite order to their names.
        QCOMPARE(made.sources[camera].files.front(),
                 model.sources[camera].files.front().parent_path() / fmt::format("{}.mov", take));
        QVERIFY(made.cameras[camera].orientation == model.cameras[camera].orientation);
        QVERIFY(made.cameras[camera].lens == model.cameras[camera].lens);
        QCOMPARE_LT(std::abs(made.sources[camera].offset_seconds.to_double() - (1 - late[take][camera])),
                    0.002);
      }
      const QJsonObject video = here.stream(QString("out/take-0%1.mkv").arg(take + 1));
      QCOMPARE(video["width"].toInt(), 64);
      QCOMPARE(video["nb_read_frames"].toString().toInt(), 8 * (5 + 8 * take));
    }

    here.seamline(call + " --takes 1 --overwrite --render prores --size 96x48");
    QCOMPARE(here.stream("out/take-01-master.mov")["codec_name"].toString(), "prores");

    here.write("out/take-01.seamline", "edited since");
    QFile::remove(here.path("out/take-02.seamline"));
    QFile::remove(here.path("out/take-02.mkv"));
    const test::Outcome again = here.attempt(call);
    QVERIFY2(
        again.status == 1 && again.err.contains("1 of 2 takes failed") && again.err.contains("--overwrite"),
        again.err);
    QCOMPARE(here.read("out/take-01.seamline"), "edited since");
    QVERIFY(QFile::exists(here.path("out/take-02.seamline")));
  }
};

QTEST_GUILESS_MAIN(TakesTest)
#include "cli_takes_test.moc"
