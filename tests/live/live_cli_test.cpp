// What the commands do with addresses.
#include <QJsonArray>

#include "tests/cli/workspace.h"
#include "tests/live/bad_server.h"

using namespace seamline::test;

class LiveCliTest : public QObject {
  Q_OBJECT

  Workspace here_;

 private slots:
  void initTestCase() {
    REQUIRE_PROGRAM("ffmpeg");
    qputenv("XDG_CONFIG_HOME", here_.path("config").toUtf8());
    here_.ffmpeg("-f lavfi -i testsrc2=s=96x64:r=10:d=2 -c:v libx264 -preset ultrafast clip.ts");
    here_.ffmpeg("-f lavfi -i testsrc2=s=96x64:r=10:d=1 -c:v libx264 -preset ultrafast camera.mkv");
  }

  void only_new_opens_an_address_and_nothing_shows_its_password() {
    const BadServer camera("HTTP/1.0 200 OK\r\n\r\n" + here_.read("clip.ts").toStdString());
    const QString shown = QString::fromStdString(camera.address("http"));
    const QString typed = QString(shown).replace("://", "://me:hunter2@") + "?token=hunter2";
    const QJsonArray cameras = here_.json("new " + typed + " clip.ts -o rig.seamline")["cameras"].toArray();
    QCOMPARE(cameras.size(), 2);
    QCOMPARE(cameras[0]["source"].toString(), shown);
    QCOMPARE(cameras[0]["width"].toInt(), 96);
    QVERIFY(!here_.read("rig.seamline").contains("hunter2"));
    QVERIFY(here_.read("config/seamline/secrets").contains("hunter2"));
    QCOMPARE(camera.callers(), 1);

    const QByteArray project = here_.read("rig.seamline");
    for (const QString call : {"render rig.seamline -o a.mp4", "sync rig.seamline", "calibrate rig.seamline",
                               "exposure rig.seamline", "masks rig.seamline"}) {
      const Outcome outcome = here_.attempt(call);
      QVERIFY2(outcome.status == 1 && outcome.err.contains("seamline live"), qPrintable(call + outcome.err));
    }
    const QJsonValue source = here_.json("info rig.seamline")["sources"].toArray().at(0);
    QVERIFY(source["live"] == "stream" && source["error"].toString().contains("live camera"));
    for (const QString call :
         {"info %1", "stitch %1 -o a.mp4", "convert %1 -o a.mp4", "render rig.seamline %1 -o a.mp4",
          "render rig.seamline -o %1", "new clip.ts -o b.seamline --sound %1",
          "new clip.ts -o b.seamline --template %1"}) {
      const Outcome outcome = here_.attempt(call.arg(typed));
      QVERIFY2(outcome.status > 0 && !(outcome.out + outcome.err).contains("hunter2"),
               qPrintable(call + outcome.err));
    }
    QCOMPARE(camera.callers(), 1);
    QCOMPARE(here_.read("rig.seamline"), project);
  }

  void new_says_why_a_camera_does_not_answer() {
    const Outcome outcome =
        here_.attempt(QString("new rtsp://me:hunter2@127.0.0.1:%1/a -o down.seamline").arg(free_port()));
    QVERIFY2(outcome.status == 1 && outcome.err.contains("refused") && !outcome.err.contains("hunter2"),
             outcome.err);
    QVERIFY(!here_.listing().contains("down.seamline"));
  }

  void a_mistyped_address_keeps_its_secret() {
    here_.seamline("new clip.ts --as-live -o typo.seamline");
    for (const QString call :
         {"new rtsp:/me:hunter2@127.0.0.1/a -o b.seamline", "new me:hunter2@127.0.0.1/a -o b.seamline",
          "live typo.seamline -o rtmp:/127.0.0.1/app/hunter2",
          "live typo.seamline -o rmtp://127.0.0.1/app/hunter2"}) {
      const Outcome outcome = here_.attempt(call);
      QVERIFY2(outcome.status == 1 && outcome.err.contains("127.0.0.1") && !outcome.err.contains("hunter2"),
               qPrintable(call + outcome.err));
    }
  }

  void srt_takes_a_passphrase_as_typed_and_prints_nothing() {
    const QString address = QString("srt://127.0.0.1:%1").arg(free_port());
    // As an option, FFmpeg takes it as it is.
    const auto peer = [&](const QString& before, const QString& after) {
      return QProcess::splitCommand(
          QString("-nostdin %1 -passphrase base64+like/this= %2").arg(before, after));
    };
    here_.seamline("new clip.ts --as-live -o srt.seamline");
    const QString show = "live srt.seamline --size 64x32 --duration 1 -o " + address + "?passphrase=";
    {
      Background receiver("ffmpeg", peer("", "-i " + address + "?mode=listener -f null -"));
      QByteArray said;
      QVERIFY(eventually([&] {
        said += here_.attempt(show + "not-the-right-one").err;
        return receiver.log().contains("BADSECRET");
      }));
      QVERIFY2(said.contains("cannot send") && !said.contains("SRT.cn"), said);
      QVERIFY(eventually([&] { return here_.attempt(show + "base64+like/this=").status == 0; }));
    }
    Background camera("ffmpeg",
                      peer("-re -stream_loop -1 -i " + here_.path("camera.mkv") + " -c copy -f mpegts",
                           address + "?mode=listener"));
    QVERIFY(eventually([&] {
      if (!camera.running()) camera.restart();
      return here_.attempt("new " + address + "?passphrase=base64+like/this= -o srt-in.seamline").status == 0;
    }));
  }

  void new_takes_a_pipe_and_files_as_if_live() {
    here_.seamline("new - --in-format nv12 --in-size 64x48 -o pipe.seamline");
    QCOMPARE(here_.json("info pipe.seamline")["sources"].toArray().at(0)["live"].toString(), "pipe");
    here_.seamline("new clip.ts --as-live -o played.seamline");
    QCOMPARE(here_.json("info played.seamline")["sources"].toArray().at(0)["live"].toString(), "file");
    here_.seamline("render played.seamline -o still.png");
  }
};

QTEST_GUILESS_MAIN(LiveCliTest)
#include "live_cli_test.moc"
