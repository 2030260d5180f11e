#include <netinet/in.h>
#include <poll.h>
#include <sys/stat.h>

#include <QComboBox>
#include <QDirIterator>
#include <QSettings>
#include <QStandardPaths>
#include <QToolBar>

#include "app/document/edits/live_edits.h"
#include "app/document/paths.h"
#include "app/preview/live_pace.h"
#include "compute/core/descriptor.h"
#include "compute/core/secrets.h"
#include "compute/media/live/live_source.h"
#include "tests/support/scene.h"
#include "tests/support/servers.h"
#include "tests/ui/live_desk.h"
#include "tests/ui/rig_suite.h"
#include "ui/depth_panel/depth_view.h"
#include "ui/live_panel/dialogs.h"
#include "ui/live_panel/health_lanes.h"
#include "ui/live_panel/input_fields.h"
#include "ui/live_panel/sound_meter.h"

using namespace seamline;
using namespace seamline::test;
namespace fs = std::filesystem;

namespace {

const QString kPassword = "Sw0rdfish7";
const QString kKey = "k3y-f0r-the-show";

QString without_secrets(const QString& address) {
  return QString::fromStdString(public_address(address.toStdString()));
}

/// It takes calls, and never answers.
class MuteCamera {
 public:
  MuteCamera() {
    const sockaddr_in place{AF_INET, htons(port_), {htonl(INADDR_LOOPBACK)}};
    if (bind(socket_.get(), reinterpret_cast<const sockaddr*>(&place), sizeof place) != 0 ||
        listen(socket_.get(), 8) != 0)
      qFatal("the camera cannot listen");
  }
  [[nodiscard]] QString address() const { return QString("rtsp://127.0.0.1:%1/camera").arg(port_); }
  [[nodiscard]] bool was_called() const {
    pollfd waiting{socket_.get(), POLLIN};
    return poll(&waiting, 1, 0) > 0;
  }

 private:
  int port_ = free_port();
  Descriptor socket_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
};

/// Two fisheyes back to back, on these sources.
Project two_cameras(const Source& front, const Source& back) {
  Project project = project_of({camera_of(LensModel::equidistant, {160, 120}, 240),
                                camera_of(LensModel::equidistant, {160, 120}, 240, {180, 0, 0})},
                               {256, 128});
  project.sources = {front, back};
  return project;
}

QString probed(const fs::path& file) {
  return run("ffprobe", {"-v", "error", "-show_entries", "stream=codec_name,width,height", "-of", "csv=p=0",
                         to_text(file)})
      .out;
}

/// The studio's own files that hold these words.
QStringList files_with(const QString& words) {
  QSettings().sync();
  QStringList found;
  for (const char* variable : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"}) {
    for (QDirIterator each(qEnvironmentVariable(variable), QDir::Files | QDir::Hidden,
                           QDirIterator::Subdirectories);
         each.hasNext();) {
      if (contents_of(to_path(each.next())).find(words.toStdString()) != std::string::npos)
        found << each.filePath();
    }
  }
  return found;
}

/// A second of one of the demo's cameras, standing still, for a sender to loop.
QString still_clip(const Scratch& scratch, int camera, const QString& filter = "null") {
  const QString clip = to_text(scratch / fmt::format("{}.mp4", scratch.file_count()));
  ffmpeg(QStringList{"-i", to_text(rig_folder() / fmt::format("camera-{}.mp4", camera)), "-vf",
                     filter + ",loop=-1:1,setpts=N/6/TB"} +
             QString("-an -r 6 -frames:v 6 -g 3 -c:v libx264 -preset ultrafast -crf 14").split(' ')
         << clip);
  return clip;
}

}  // namespace

class LiveWindowTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { forget_the_user(); }

  void the_preview_makes_up_for_a_stumble_and_drops_a_longer_lag() {
    LivePace pace;
    const auto step = [&](int milliseconds) {
      const auto made = pace.advance({milliseconds, 1000}, 25);
      return made ? QString("%1+%2").arg((made->instant * 25).round()).arg(made->dropped) : "none";
    };
    QCOMPARE(step(1010), "25+0");
    QCOMPARE(step(1039), "none");
    QCOMPARE(step(1040), "26+0");
    QCOMPARE(step(1170), "27+0");
    QCOMPARE(step(1171), "28+0");
    QCOMPARE(step(1172), "29+0");
    QCOMPARE(step(1173), "none");
    QCOMPARE(step(2001), "50+20");
    QVERIFY(pace.due() == Rational(51, 25));
  }

  void typed_cameras_go_on_air_and_heal_and_no_secret_shows() {
    REQUIRE_MEDIAMTX();
    const Scratch scratch;
    const MediaServer server(kPassword);
    MediaServer service;
    const Sender front(server.rtsp("front"), test_camera("160x120", 10));
    Sender back(server.rtsp("back"), test_camera("160x120", 10, false));
    QVERIFY(eventually([&] { return server.has_published("front") && server.has_published("back"); }));

    LiveDesk desk;
    in_dialog("Add live cameras", [&](QDialog* dialog) {
      fill(find(dialog, "camera 0"), "Address", "user:" + kPassword + "@127.0.0.1/front");
      click(find(dialog, "Connect"));
      QVERIFY(find<QLabel>(dialog, "error")->text().startsWith("Line 1 is no address"));
      find<QLineEdit>(find(dialog, "camera 0"), "Address")->clear();
      paste(find(dialog, "camera 0"), "Address", server.rtsp("front"));
      fill(find(dialog, "camera 1"), "Address", without_secrets(server.rtsp("back")));
      fill(find(dialog, "camera 1"), "User", "user");
      fill(find(dialog, "camera 1"), "Password", kPassword);
      QVERIFY(!words_in(dialog).contains(kPassword));
      click(find(dialog, "Connect"));
    });
    click(find(&desk, "Live cameras…"));
    QVERIFY(desk.runs());
    QVERIFY(!desk.findChild<QToolBar*>("timeline")->isVisible());
    QVERIFY(wait_for([&] {
      return desk.cell(1, 0) == "1  Live" && desk.cell(1, 1).toDouble() > 0 && desk.cell(1, 2).toDouble() > 0;
    }));
    // FFmpeg's tone peaks at an eighth of full scale, and at 3 dB less if it is spread over two channels.
    QVERIFY(wait_for(
        [&] { return std::abs(find<SoundMeter>(desk.panel(), "sound meter")->decibels() + 19.5) < 3; }));
    QVERIFY(!desk.findChild<QAction*>("Listen")->isChecked());
    type_into(find(desk.panel(), "Added delay"), "120");
    type_into(find(desk.panel(), "Sound delay"), "40");
    type_into(find(desk.panel(), "Buffer"), "300");
    QVERIFY(desk.project().sources[0].offset_seconds == Rational(-12, 100));
    QVERIFY(desk.project().live.sound_delay_seconds == Rational(4, 100));
    QCOMPARE(desk.project().live.buffer_seconds, 0.3);
    desk.document().edit("Small", [](Project& project) {
      project.live.size = {256, 128};
      project.reframe.size = {160, 90};
    });

    click(find(desk.panel(), "Find delays"));
    QVERIFY(desk.text_of("delays result").startsWith("Clap"));

    in_dialog("Add a destination", [&](QDialog* dialog) {
      paste(dialog, "Address", service.rtmp("live/" + kKey));
      QVERIFY(!words_in(dialog).contains(kKey));
      click(find(dialog, "Add"));
    });
    click(find(desk.panel(), "Go live"));
    QVERIFY(
        wait_for([&] { return desk.text_of("tally") == "ON AIR" && service.has_published("live/" + kKey); }));
    in_dialog("Add a destination", [&](QDialog* dialog) {
      fill(dialog, "Address", to_text(scratch / "flat.mkv"));
      pick(find(dialog, "Shows"), "A flat view");
      click(find(dialog, "Add"));
    });
    click(find(desk.panel(), "Add a destination…"));
    const auto state_of = [&](int row) {
      return find<QLabel>(find(desk.panel(), QString("destination %1").arg(row)), "state")->text();
    };
    QVERIFY(wait_for([&] {
      return state_of(0).startsWith("Sphere · Sending") && state_of(1).startsWith("Flat view · Sending");
    }));
    click(find(desk.panel(), "Steer the flat view"));
    Viewport& viewport = desk.editor()->viewport();
    drag(&viewport, viewport.rect().center(), viewport.rect().center() + QPoint(60, 0));
    QVERIFY(std::abs(desk.project().reframe.view.yaw_degrees.at(0)) > 3);

    create_directory(scratch / "kept");
    choose_file(scratch / "kept");
    click(find(desk.panel(), "Folder"));
    tick(find(desk.panel(), "Record each camera too"));
    desk.press({"Ctrl+R"});
    QVERIFY(desk.live().show().recording);

    back.kill();
    service.process().kill();
    QVERIFY(wait_for([&] {
      return desk.says("Camera 1 went silent") && desk.says("Not sending") && desk.last.health.at(1) == 0;
    }));
    QCOMPARE(desk.cell(1, 0), "1  Silent");
    QVERIFY(find<HealthLanes>(&desk, "health")->history(1).back() == HealthLanes::Health::down);
    QVERIFY(desk.runs({0}));
    QVERIFY(!words_in(&desk).contains(kPassword) && !words_in(&desk).contains(kKey));
    back.restart();
    service.restart();
    QVERIFY(wait_for([&] { return !desk.says("silent") && !desk.says("Not sending"); }));
    QVERIFY(desk.runs());

    QVERIFY(wait_for([&] { return desk.is_idle(); }));
    QVERIFY(!desk.text_of("delays result").startsWith("Clap"));

    for (const auto& leave : std::array<std::function<void()>, 2>{[&] { desk.close(); },
                                                                  [&] { desk.trigger("Open the Demo"); }}) {
      answer_with("Cancel");
      leave();
      QVERIFY(desk.isVisible() && desk.is_idle() && desk.live().show().streaming);
    }
    const ShowStatus status = desk.live().show();
    click(find(find(&desk, "live strip"), "Record"));
    QVERIFY(wait_for([&] { return desk.says("Recorded") && desk.says("own recordings"); }));
    const QString recorded =
        probed(std::ranges::find_if(status.outputs, &OutputStatus::from_record_button)->file);
    QVERIFY2(recorded.contains("h264,256,128") && recorded.contains("aac"), qPrintable(recorded));

    choose_file(scratch / "show.seamline");
    desk.press({"Ctrl+S"});
    QVERIFY(!desk.document().modified());
    answer_with("End the show");
    desk.press({"Ctrl+N"});
    QVERIFY(wait_for(
        [&] { return desk.document().is_blank() && probed(scratch / "flat.mkv").contains("h264,160,90"); }));
    QVERIFY(!desk.live().rig());
    for (const QString& secret : {kPassword, kKey}) {
      QCOMPARE(files_with(secret), QStringList{to_text(secrets_file())});
      QVERIFY(!QString::fromStdString(contents_of(scratch / "show.seamline")).contains(secret));
      QVERIFY(!words_in(&desk).contains(secret));
    }
  }

  void an_opened_project_touches_nothing_until_connect() {
    const Scratch scratch;
    const std::array<MuteCamera, 2> servers;
    const QStringList addresses{servers[0].address(), servers[1].address()};
    Source device{.files = {scratch / "video0"}, .live = LiveInput{LiveKind::device}};
    save_project(two_cameras(live_source(addresses[0].toStdString()), device), scratch / "theirs.seamline");

    LiveDesk desk;
    std::atomic<int> listings = 0;
    desk.live().list_devices = [&] { return ++listings, std::vector<CaptureDevice>(); };
    QVERIFY(desk.open({scratch / "theirs.seamline"}));
    QVERIFY(desk.says(addresses[0]) && desk.says("video0"));
    QVERIFY(desk.text_of("would open").contains(addresses[0]));
    QVERIFY(!find(desk.panel(), "Go live")->isEnabled());
    desk.press({"]"});
    for (int key = 1; key <= 9; ++key) {
      desk.press({QString("Ctrl+%1").arg(key)});
      QTest::qWait(20);
    }
    click(find(desk.panel("Calibrate"), "Calibrate"));
    QVERIFY(wait_for([&] { return desk.says("press Connect"); }));

    // An address that is typed is connected to, and the project's own still wait.
    in_dialog("Change the address", [&](QDialog* dialog) {
      fill(dialog, "Address", addresses[1]);
      click(find(dialog, "Connect"));
    });
    click(find(desk.panel("Format"), "Change…"));
    QVERIFY(wait_for([&] { return servers[1].was_called(); }));
    desk.press({"Ctrl+Z"});
    QTest::qWait(300);
    QVERIFY(!servers[0].was_called());
    QCOMPARE(listings.load(), 0);
    QCOMPARE(desk.cell(0, 0), "0  Not connected");

    click(desk.offer("Connect"));
    QVERIFY(wait_for([&] { return servers[0].was_called() && desk.cell(1, 0) == "1  No signal"; }));
    click(find(desk.panel(), "Disconnect"));
    QVERIFY(!desk.live().rig() && desk.says(addresses[0]));
  }

  void a_project_from_someone_else_asks_for_its_passwords() {
    REQUIRE_MEDIAMTX();
    const Scratch scratch;
    const MediaServer server(kPassword);
    const Sender front(server.rtsp("front"), test_camera("160x120", 10, false));
    const Sender back(server.rtsp("back"), test_camera("160x120", 10, false));
    Project project = two_cameras(live_source(server.rtsp("front").toStdString()),
                                  live_source(server.rtsp("back").toStdString()));
    const KeptAddress kept = keep_secrets(server.rtmp("live/" + kKey).toStdString(), AddressUse::output);
    project.live.destinations = {{kept.address, kept.secrets_id}};
    save_project(project, scratch / "theirs.seamline");
    QVERIFY(remove(secrets_file()));

    LiveDesk desk;
    QVERIFY(desk.open({scratch / "theirs.seamline"}));
    in_dialog("Password needed", [](QDialog* dialog) { click(find(dialog, "Cancel")); });
    click(find(desk.panel(), "Connect"));
    QVERIFY(desk.says("Cameras 0, 1: the password is missing"));
    in_dialog("Password needed", [&](QDialog* dialog) {
      fill(dialog, "User", "user");
      fill(dialog, "Password", kPassword);
      // The next camera is offered the same.
      in_dialog("Password needed", [](QDialog* next) { click(find(next, "Connect")); });
      click(find(dialog, "Connect"));
    });
    click(desk.offer("Type the password…"));
    QVERIFY(desk.runs());
    QVERIFY(!desk.says("password"));

    bool asked = false;
    in_dialog("Change the destination", [&](QDialog* dialog) {
      asked = find<QLineEdit>(dialog, "Stream key")->echoMode() == QLineEdit::Password;
      click(find(dialog, "Cancel"));
    });
    desk.press({"Ctrl+G"});
    QVERIFY(asked && !desk.live().on_air() && desk.text_of("tally") == "OFF AIR");
  }

  void an_srt_stream_id_is_as_hidden_as_its_passphrase() {
    const QString open = "srt://127.0.0.1:9?latency=5";
    const QString whole = open + "&streamid=" + kKey + "&passphrase=" + kPassword;
    InputFields camera;
    camera.show();
    paste(&camera, "Address", whole);
    QCOMPARE(camera.address().text(), open);
    QVERIFY(!words_in(&camera).contains(kKey) && camera.stream_id().isVisible());
    QCOMPARE(camera.typed(), whole.toStdString());

    const auto stored = [](const Destination& kept) {
      return QString::fromStdString(with_secrets(kept.address, kept.secrets_id, AddressUse::output));
    };
    in_dialog("Add a destination", [&](QDialog* dialog) {
      paste(dialog, "Address", whole);
      QVERIFY(!words_in(dialog).contains(kKey));
      click(find(dialog, "Add"));
    });
    const Destination first = ask_for_destination(nullptr, {}, {}).value();
    QCOMPARE(stored(first), whole);
    in_dialog("Change the destination", [&](QDialog* dialog) {
      fill(dialog, "Stream id", "another");
      QVERIFY(!words_in(dialog).contains("another"));
      click(find(dialog, "Save"));
    });
    QCOMPARE(stored(ask_for_destination(nullptr, {}, first).value()),
             open + "&passphrase=" + kPassword + "&streamid=another");
  }

  void a_device_offers_its_formats_sizes_and_rates() {
    const Scratch scratch;
    const CaptureDevice webcam{
        scratch / "video0",
        "Webcam <b>One",
        "usb-1",
        {{"MJPG", "Motion-JPEG", true, {{{1920, 1080}, {30, 15}}, {{640, 360}, {60, 30}}}},
         {"YUYV", "YUYV 4:2:2", false, {{{640, 360}, {30}}}}}};
    const Source source{.files = {webcam.path}, .live = LiveInput{LiveKind::device}};
    Project project = project_of({camera_of(LensModel::equidistant, {640, 360}, 180)}, {256, 128});
    project.sources = {source};
    save_project(project, scratch / "desk.seamline");
    LiveDesk desk;
    desk.live().list_devices = [webcam] { return std::vector{webcam}; };
    in_dialog("Add live cameras", [](QDialog* dialog) {
      QVERIFY(wait_for([&] { return words_in(dialog).contains("Webcam <b>One  ·  usb-1"); }));
      click(find(dialog, "Cancel"));
    });
    desk.press({"Ctrl+Shift+L"});

    QVERIFY(desk.open({scratch / "desk.seamline"}));
    click(find(desk.panel(), "Connect"));
    QWidget* panel = desk.panel("Format");
    QVERIFY(wait_for([&] { return desk.text_of("device name") == "Webcam <b>One"; }));
    pick(find(panel, "Capture as"), "Motion-JPEG");
    pick(find(panel, "Size"), "1920×1080");
    QCOMPARE(find<QComboBox>(panel, "Rate")->findText("60 fps"), -1);
    pick(find(panel, "Rate"), "15");
    QVERIFY(capture_mode(desk.project().sources[0]) == CaptureMode("MJPG", Size{1920, 1080}, 15));
    QVERIFY(desk.project().cameras[0].size == Size(1920, 1080));
    pick(find(panel, "Capture as"), "YUYV");
    QVERIFY(capture_mode(desk.project().sources[0]) == CaptureMode("YUYV"));
  }

  void a_pipe_is_described_as_it_is_added() {
    REQUIRE_PROGRAM("ffmpeg");
    const Scratch scratch;
    const QString pipe = to_text(scratch / "frames");
    QCOMPARE(mkfifo(qPrintable(pipe), 0600), 0);
    const Background writer(
        "ffmpeg",
        QString("-y -re -f lavfi -i color=0x808080:s=96x64:r=10 -f rawvideo -pix_fmt nv12").split(' ')
            << pipe);
    LiveDesk desk;
    in_dialog("Add live cameras", [&](QDialog* dialog) {
      fill(find(dialog, "camera 0"), "Address", pipe);
      pick(find(dialog, "Pixel format"), "nv12");
      for (const auto& [name, value] :
           {std::pair("Width", "96"), std::pair("Height", "64"), std::pair("Frame rate", "10")}) {
        QTest::keySequence(find(dialog, name), QKeySequence::SelectAll);
        QTest::keyClicks(find(dialog, name), value);
      }
      click(find(dialog, "Connect"));
    });
    desk.trigger("Add Live Cameras…");
    QVERIFY(desk.runs());
    const QImage view = desk.editor()->viewport().grabFramebuffer();
    QVERIFY(std::abs(view.pixelColor(view.rect().center()).green() - 128) <= 2);
  }

  void files_play_as_if_live_and_the_picture_can_be_held() {
    LiveDesk desk;
    QVERIFY(show(desk, true_rig()));
    click(find(desk.panel(), "Play this project as if live"));
    QVERIFY(desk.runs());
    QVERIFY(wait_for(
        [&] { return desk.preview().frames_per_second() > 0 && desk.preview().sources().at(3).thumbnail; }));
    // A window that is held up loses pictures, and says so.
    const std::int64_t dropped = desk.preview().dropped_frames();
    QTest::qSleep(700);
    QVERIFY(wait_for([&] {
      return desk.preview().dropped_frames() > dropped + 5 && words_in(&desk).contains("dropping frames");
    }));

    desk.editor()->setFocus();
    desk.press({"Space"});
    QVERIFY(wait_for([&] { return desk.last.settled; }));
    const int pictures = desk.pictures;
    QTest::qWait(200);
    QCOMPARE(desk.pictures, pictures);
    desk.press({"Space"});
    QVERIFY(desk.runs());

    desk.press({"7"});
    DepthPreview& depth = desk.findChild<DepthView*>()->depth();
    int maps = 0;
    const QObject watcher;
    connect(&depth, &DepthPreview::changed, &watcher,
            [&] { maps += depth.picture().project && depth.picture().failure.empty() ? 1 : 0; });
    QVERIFY(wait_for([&] { return maps > 3; }));
    desk.press({"1"});

    desk.press({"Ctrl+E"});
    QVERIFY(desk.says("recorded"));
    desk.press({"Ctrl+Z"});
    QVERIFY(!desk.live().rig());
    QVERIFY(wait_for([&] { return desk.preview().timeline().frame_count == 3; }));
    QVERIFY(find(&desk, "timeline") && !desk.findChild<QWidget*>("live strip")->isVisible());
  }

  void a_running_rig_is_stitched_painted_and_recalibrated_after_a_knock() {
    REQUIRE_MEDIAMTX();
    const Scratch scratch;
    const MediaServer server;
    std::vector<std::unique_ptr<Sender>> senders;
    QStringList addresses;
    for (int i = 0; i < 4; ++i) {
      addresses << server.rtsp(QString::number(i));
      senders.push_back(std::make_unique<Sender>(addresses.back(), looped(still_clip(scratch, i))));
      QVERIFY(eventually([&] { return server.has_published(QString::number(i)); }));
    }
    LiveDesk desk;
    desk.trigger("Stitch New Footage Automatically");
    desk.files().take(addresses);
    QVERIFY(desk.runs());
    QVERIFY2(QTest::qWaitFor([&] { return desk.says("Stitched automatically"); }, 300'000),
             qPrintable(desk.notices().join('\n')));
    QVERIFY(worst_turn_degrees(desk.project()) < 0.5);
    QVERIFY(std::ranges::all_of(desk.project().sources, &Source::has_address));

    const auto changes = [&](const QString& panel, const QString& button, const QString& step) {
      click(find(desk.panel(panel), button));
      return wait_for([&] { return desk.is_idle() && desk.document().history().undo_name() == step; });
    };
    QVERIFY(changes("Colour", "Clear solved values", "Clear solved values"));
    QVERIFY(changes("Colour", "Match colours", "Match colours"));
    desk.document().edit("Forget", [](Project& project) { project.seams.keys.clear(); });
    QVERIFY(changes("Masks", "Optimise", "Optimise Seams"));
    Viewport& viewport = desk.editor()->viewport();
    desk.press({"B"});
    drag(&viewport, viewport.rect().center(), viewport.rect().center() + QPoint(30, 10));
    QVERIFY(std::ranges::any_of(desk.project().cameras,
                                [](const Camera& camera) { return !camera.strokes.empty(); }));
    desk.document().edit("Parallax", [](Project& project) { project.parallax.corrected = true; });
    QVERIFY(desk.runs());
    QVERIFY(desk.preview().problem().isEmpty());

    desk.document().edit("Small", [&](Project& project) {
      project.live.size = {256, 128};
      project.live.recording_folder = scratch.path();
    });
    click(find(desk.panel(), "Record"));
    const Project before = desk.project();
    const QString rolled = still_clip(scratch, 2, "rotate=4*PI/180");
    senders[2].reset();
    senders[2] = std::make_unique<Sender>(addresses[2], looped(rolled));
    QVERIFY(wait_for([&] { return desk.says("Camera 2 seems to have been knocked"); }));
    click(desk.offer("Recalibrate"));
    QVERIFY(wait_for([&] {
      return desk.document().history().undo_name() == "Recalibrate camera" && !desk.says("knocked");
    }));
    QVERIFY2(std::abs(worst_turn_degrees(desk.project()) - 4) < 0.7,
             qPrintable(QString::number(worst_turn_degrees(desk.project()))));
    for (const int other : {0, 1, 3})
      QVERIFY(desk.project().cameras[other].orientation == before.cameras[other].orientation);
    QCOMPARE(desk.text_of("tally"), "RECORDING");
    QCOMPARE(desk.live().show().outputs.at(0).reconnections, 0);
  }
};

int main(int argc, char** argv) {
  LiveWindowTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "live_window_test.moc"
