// `seamline live`, as a user runs it.
#include <QFileInfo>
#include <QJsonDocument>
#include <csignal>

#include "compute/project/project_file.h"
#include "tests/show/stage.h"
#include "tests/support/servers.h"

using namespace seamline;
using namespace seamline::test;

class CliLiveTest : public QObject {
  Q_OBJECT

  Workspace folder_;
  Project stage_;

  void save(const Project& project, const QString& name) const {
    save_project(project, folder_.path(name).toStdString(), Overwrite::allow);
  }
  /// Returns once `file` holds a second or more.
  [[nodiscard]] bool start(QProcess& show, const QString& arguments, const QString& file) const {
    show.setWorkingDirectory(folder_.path());
    show.start(program(), QProcess::splitCommand(arguments));
    return eventually([&] { return seconds_in(file) >= 1; });
  }
  [[nodiscard]] double seconds_in(const QString& file) const {
    QTest::qSleep(200);
    const QByteArray times =
        run("ffprobe", {"-v", "error", "-select_streams", "v", "-show_entries", "packet=pts_time", "-of",
                        "default=nw=1:nk=1", folder_.path(file)})
            .out;
    return times.trimmed().split('\n').back().toDouble();
  }

 private slots:
  void initTestCase() {
    REQUIRE_PROGRAM("ffmpeg");
    qputenv("XDG_CONFIG_HOME", folder_.path("config").toUtf8());
    stage_ = film_stage(ring_rig(15), folder_, 2);
    save(stage_, "stage.seamline");
  }

  void plays_files_for_a_duration_data() { add_device_names(); }
  void plays_files_for_a_duration() {
    FETCH_DEVICE_OPTION();
    folder_.write("out.mp4", "old");
    const QJsonObject result = folder_.json(
        QString("live stage.seamline -o out.mp4 srt://127.0.0.1:%1?passphrase=0pen-sesame-please --flat "
                "flat.mkv --flat-size 96x54 "
                "--size 200x100 --rate 20 --duration 1 --codec hevc --bit-rate 300k --sound none --overwrite")
            .arg(free_port()) +
        device);
    QCOMPARE(result["frames"], 20);
    QCOMPARE(result["outputs"].toArray().size(), 3);
    QVERIFY(!QJsonDocument(result).toJson().contains("sesame"));
    const QJsonObject video = folder_.stream("out.mp4");
    QCOMPARE(video["codec_tag_string"], "hvc1");
    QCOMPARE(video["width"], 200);
    // A machine that stalls at the start drops the first frames, and the file begins after them.
    QJsonValue output;
    for (const QJsonValue each : result["outputs"].toArray()) {
      if (each["output"].toString().endsWith("out.mp4")) output = each;
    }
    const double seconds = output["seconds"].toDouble();
    QVERIFY(seconds < 1.001 && seconds > output["frames"].toInt() / 20.0 - 0.001);
    VERIFY_ABOVE(0.01, std::abs(seconds_in("out.mp4") - (seconds - 0.05)));
    QVERIFY(folder_.stream("out.mp4", "a").isEmpty());
    QCOMPARE(folder_.stream("flat.mkv")["height"], 54);
  }

  void shows_overlays_and_the_look_data() { add_device_names(); }
  void shows_overlays_and_the_look() {
    FETCH_DEVICE_OPTION();
    folder_.ffmpeg("-y -f lavfi -i color=red:s=16x16 -frames:v 1 logo.png");
    folder_.write("blue.cube", "LUT_1D_SIZE 2\n0 0 1\n0 0 1\n");
    folder_.seamline(
        "live stage.seamline -o sphere.mkv --flat view.mkv --size 192x96 --flat-size 192x96 --duration 0.2 "
        "--overlay logo.png --lut blue.cube --overwrite" +
        device);
    for (const char* file : {"sphere.mkv", "view.mkv"}) {
      const QByteArray picture = folder_.frames(file);
      const auto pixel_at = [&](int x) { return picture.mid(qsizetype{3} * (48 * 192 + x), 3); };
      VERIFY_ABOVE(psnr(pixel_at(96), QByteArray::fromHex("ff0000")), 25);
      VERIFY_ABOVE(psnr(pixel_at(20), QByteArray::fromHex("0000ff")), 25);
    }
  }

  void stops_cleanly_data() {
    QTest::addColumn<int>("signal_number");
    QTest::newRow("SIGINT") << SIGINT;
    QTest::newRow("SIGTERM") << SIGTERM;
  }
  void stops_cleanly() {
    QFETCH(int, signal_number);
    QProcess show;
    const QString name = QTest::currentDataTag();
    QVERIFY(start(show,
                  QString("live stage.seamline -o %1.mp4 -o %1.m3u8 --record-cameras %1 --json").arg(name),
                  name + ".mp4"));
    // As `timeout` sends it: to the process, and then to its group.
    for (int i = 0; i < 2; ++i) kill(static_cast<pid_t>(show.processId()), signal_number);
    QVERIFY(show.waitForFinished(kPatienceMs));
    QVERIFY2(show.exitStatus() == QProcess::NormalExit && show.exitCode() == 0, show.readAllStandardError());
    const QJsonObject result = QJsonDocument::fromJson(show.readAllStandardOutput()).object();
    QCOMPARE(folder_.stream(name + ".mp4")["nb_read_frames"].toString().toInt(),
             result["outputs"][0]["frames"].toInt());
    QVERIFY(folder_.read(name + ".m3u8").contains("#EXT-X-ENDLIST"));
    QVERIFY(QFileInfo(folder_.path(name)).isDir());
  }

  void follows_the_file_and_outlives_a_kill() {
    Project project = stage_;
    save(project, "watched.seamline");
    QProcess show;
    QVERIFY(start(show, "live watched.seamline --watch -o killed.mp4 killed.mkv killed.mov killed.ts",
                  "killed.mp4"));
    project.cameras[0].correction.trim.exposure_stops = -12;
    save(project, "watched.seamline");
    const double edited = seconds_in("killed.mp4");
    QVERIFY(eventually([&] {
      return seconds_in("killed.mkv") > edited + 1.5 && middle_brightness(folder_, "killed.ts").back() < 30;
    }));
    show.kill();
    QVERIFY(show.waitForFinished(kPatienceMs));
    QVERIFY(show.readAllStandardError().contains(" of 4 inputs live  killed.mp4 "));
    for (const char* file : {"killed.mp4", "killed.mkv", "killed.mov", "killed.ts"}) {
      VERIFY_ABOVE(static_cast<double>(middle_brightness(folder_, file).size()), edited * kStageRate);
      QCOMPARE(folder_.stream(file, "a")["codec_name"], "aac");
    }
  }

  void calibrates_a_fresh_project() {
    const Workspace folder;
    Project project = film_stage(ring_rig(4), folder, 1);
    for (Source& source : project.sources) source.live = LiveInput{.kind = LiveKind::file};
    project.cameras[2].orientation.yaw_degrees = 170;
    save_project(project, folder.path("fresh.seamline").toStdString(), Overwrite::allow);
    folder.seamline("live fresh.seamline --calibrate --skip level");
    const QJsonArray cameras = folder.json("info fresh.seamline")["cameras"].toArray();
    const double apart = cameras[2]["yaw"].toDouble() - cameras[1]["yaw"].toDouble();
    VERIFY_ABOVE(0.2, std::abs(std::remainder(apart - 90, 360)));
    QVERIFY(folder.read("fresh.seamline").contains("cam3.mp4") &&
            folder.read("fresh.seamline").contains("multiband"));
  }

  void refuses_data() {
    QTest::addColumn<QString>("arguments");
    QTest::addColumn<int>("status");
    QTest::addColumn<QByteArray>("words");
    const auto row = [](const char* name, const QString& arguments, int status, const QByteArray& words) {
      QTest::newRow(name) << arguments << status << words;
    };
    const QString dead = QString("rtmp://127.0.0.1:%1/live/k3y-of-mine").arg(free_port());
    row("no output", "", 2, "no destination");
    row("existing", "-o kept.mkv", 1, "already exists");
    row("an input", "-o cam1.mp4 --overwrite", 1, "input");
    row("no folder", "-o missing/a.m3u8", 1, "does not exist");
    row("a still", "-o a.png", 1, ".mkv");
    row("no logo", "-o a.mp4 --overlay lost.png", 1, "lost.png");
    row("twice", "-o a.mp4 ./a.mp4", 2, "twice");
    row("odd", "-o a.mp4 --size 201x100", 2, "200x100");
    row("no time", "-o a.mp4 --duration 0", 2, "more than 0");
    row("hevc", "--codec hevc -o " + dead, 2, "h264");
    row("stray address", dead, 2, "does not take");
    row("nobody", "--duration 0.3 -o " + dead, 1, "nothing listens");
  }
  void refuses() {
    QFETCH(QString, arguments);
    QFETCH(int, status);
    QFETCH(QByteArray, words);
    folder_.write("kept.mkv", "old");
    const QStringList before = folder_.listing();
    const Outcome outcome = folder_.attempt("live stage.seamline " + arguments);
    QVERIFY2(outcome.status == status && outcome.err.contains(words) && !outcome.err.contains("k3y"),
             outcome.err);
    QCOMPARE(folder_.listing(), before);
    QCOMPARE(folder_.read("kept.mkv"), "old");
  }
};

QTEST_GUILESS_MAIN(CliLiveTest)
#include "cli_live_test.moc"
