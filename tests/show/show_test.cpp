// A show's outputs, as FFmpeg and a real server see them. Frames may be dropped on a busy machine, so nothing
// here counts on a speed.
#include "compute/jobs/show/show.h"

#include <QJsonDocument>
#include <atomic>
#include <mutex>
#include <thread>

#include "compute/core/secrets.h"
#include "compute/media/live/live_source.h"
#include "tests/show/stage.h"
#include "tests/support/devices.h"
#include "tests/support/scratch.h"
#include "tests/support/servers.h"

using namespace seamline;
using namespace seamline::test;
using namespace std::chrono_literals;

namespace {

/// A rig and a show that follow one project, and what the show has said.
class Studio {
 public:
  Studio(const std::shared_ptr<Device>& device, Project start, ShowOptions options = {})
      : project(std::move(start)),
        rig(std::make_shared<LiveRig>(device)),
        show(rig, noting(std::move(options))) {
    edited();
    rig->wait_for_pictures(60);
  }

  void edited() {
    rig->follow(project);
    show.follow(std::make_shared<Project>(project));
  }
  void add(const QString& typed, bool reframed = false) {
    const KeptAddress kept = keep_secrets(typed.toStdString(), AddressUse::output);
    project.live.destinations.push_back({kept.address, kept.secrets_id, true, reframed});
    edited();
  }
  [[nodiscard]] OutputStatus output(int destination) const {
    for (const OutputStatus& each : show.status().outputs) {
      if (each.destination == project.live.destinations.at(destination)) return each;
    }
    return {};
  }
  /// Waits until a destination has taken so much more.
  [[nodiscard]] bool takes(int destination, double seconds) const {
    const double wanted = output(destination).seconds + seconds;
    return eventually([&] { return output(destination).seconds >= wanted; });
  }
  [[nodiscard]] bool plays_to_the_end() {
    show.set_streaming(true);
    const bool ended = eventually([&] { return !show.status().streaming; });
    show.finish();
    return ended;
  }
  [[nodiscard]] QString notes() {
    const std::scoped_lock lock(mutex_);
    return notes_;
  }

 private:
  ShowOptions noting(ShowOptions options) {
    options.on_note = [this](const std::string& note) {
      const std::scoped_lock lock(mutex_);
      notes_ += QString::fromStdString(note) + '\n';
    };
    return options;
  }

  std::mutex mutex_;
  QString notes_;

 public:
  Project project;
  std::shared_ptr<LiveRig> rig;
  Show show;
};

class CountingDevice : public Device {
 public:
  [[nodiscard]] Backend backend() const override { return real_->backend(); }
  [[nodiscard]] std::string name() const override { return real_->name(); }
  std::shared_ptr<std::uint8_t> allocate(std::size_t bytes, Memory memory) override {
    ++allocations;
    return real_->allocate(bytes, memory);
  }
  std::unique_ptr<Queue> make_queue() override { return real_->make_queue(); }
  std::shared_ptr<const std::uint64_t> make_texture(const TextureLayout& layout) override {
    return real_->make_texture(layout);
  }

  std::atomic<int> allocations = 0;

 private:
  std::shared_ptr<Device> real_ = Device::open(DeviceChoice::cpu);
};

double seconds_of(const Workspace& folder, const QString& file) {
  return static_cast<double>(middle_brightness(folder, file).size()) / kStageRate;
}

bool is_sphere(const Workspace& folder, const QString& file) {
  return QJsonDocument(folder.stream(file)).toJson().contains("equirectangular");
}

/// What FFmpeg complains of while it decodes all of a file.
QByteArray damage_in(const Workspace& folder, const QString& file) {
  const Outcome outcome =
      run("ffmpeg", {"-v", "error", "-i", "file:" + folder.path(file), "-f", "null", "-"});
  return outcome.status == 0 ? outcome.err : "failed: " + outcome.err;
}

}  // namespace

class ShowTest : public QObject {
  Q_OBJECT

  Workspace footage_;
  Project stage_;
  std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);

 private slots:
  void initTestCase() {
    REQUIRE_PROGRAM("ffmpeg");
    qputenv("XDG_CONFIG_HOME", footage_.path("config").toUtf8());
    stage_ = film_stage(ring_rig(15), footage_, 8);
    stage_.reframe.size = {160, 90};
  }

  void refuses_what_it_cannot_send() {
    QCOMPARE(outlet_kind("RTMPS://127.0.0.1/live/key"), OutletKind::rtmp);
    QCOMPARE(outlet_kind("srt://:9000?mode=listener"), OutletKind::srt);
    QCOMPARE(outlet_kind("/a 100%/b.M3U8"), OutletKind::hls);
    VERIFY_REFUSED("ftp://127.0.0.1/: use rtmp", outlet_kind("ftp://user:word@127.0.0.1/a"));
    VERIFY_REFUSED("no host", outlet_kind("srt://:9000"));
    VERIFY_REFUSED("needs a port", outlet_kind("srt://127.0.0.1"));
    VERIFY_REFUSED(".mkv", outlet_kind("/a/b.png"));
    VERIFY_REFUSED("%d", outlet_kind("/a/b%03d.m3u8"));
  }

  void writes_every_kind_of_file_at_once_data() { add_device_rows(); }
  void writes_every_kind_of_file_at_once() {
    FETCH_DEVICE(device);
    const Workspace folder;
    folder.write("taken.mp4", "someone's work");
    folder.write("theirs.m3u8", "#EXTM3U\nfilm0.ts\n");
    std::atomic<int> punctual_encoders = 0;
    const auto note_start = [&](std::int64_t frame, Rational) { punctual_encoders += frame == 0 ? 1 : 0; };
    Studio studio(device, stage_, {.on_packet = note_start, .duration_seconds = 3});
    for (const char* name :
         {"my show:é 100%.mp4", "a.mov", "a.mkv", "a.ts", "é 1.m3u8", "taken.mp4", "theirs.m3u8"})
      studio.add(folder.path(name));
    studio.add(folder.path("flat.mp4"), true);
    QVERIFY(studio.plays_to_the_end());

    QCOMPARE(folder.read("taken.mp4"), "someone's work");
    QCOMPARE(folder.read("theirs.m3u8"), "#EXTM3U\nfilm0.ts\n");
    QVERIFY(QString::fromStdString(studio.output(6).error).contains("not an earlier show's"));
    QCOMPARE(studio.output(5).file.filename(), "taken (2).mp4");
    QVERIFY(folder.read("é 1.m3u8").contains("#EXT-X-ENDLIST"));
    for (const int output : {0, 1, 2, 3, 4, 7}) {
      const std::string file =
          std::filesystem::path(studio.project.live.destinations[output].address).filename();
      const char* name = file.c_str();
      // A machine that stalls at the start drops the first frames, and the files begin after them.
      const double seconds = punctual_encoders == 2 ? 3 : studio.output(output).seconds;
      QVERIFY2(std::abs(seconds_of(folder, name) - seconds) < 0.05, name);
      QCOMPARE(damage_in(folder, name), "");
      // A dropped frame may delay a flash, but a fault of timing would move all.
      const auto in_step = [](const Beep& beep) { return std::abs(beep.late_seconds) < 0.04; };
      QVERIFY2(punctual_encoders < 2 || studio.show.status().dropped > 10 ||
                   std::ranges::any_of(beeps_in(folder, name), in_step),
               name);
    }
    for (const char* name : {"taken (2).mp4", "a.mov", "a.mkv"}) QVERIFY2(is_sphere(folder, name), name);
    QVERIFY(!is_sphere(folder, "flat.mp4"));
    QCOMPARE(folder.stream("flat.mp4")["width"], 160);
    QCOMPARE(studio.output(0).bytes, studio.output(2).bytes);

    // The back of the panorama, which never flashes, against the scene itself.
    const Size size = stage_.output.size;
    const QByteArray picture = folder.frames("a.mkv").last(qsizetype{3} * size.width * size.height);
    QByteArray seen;
    QByteArray truth;
    for (int y = size.height / 3; y < size.height * 2 / 3; ++y) {
      seen += picture.mid(qsizetype{3} * y * size.width, 3 * size.width / 5);
      for (int i = 0; i < 3 * size.width / 5; ++i)
        truth += static_cast<char>(std::lround(255 * backdrop(equirect_direction(size, i / 3, y))[i % 3]));
    }
    VERIFY_ABOVE(psnr(seen, truth), 24);
  }

  void takes_edits_and_outputs_on_air() {
    const Workspace folder;
    const auto device = std::make_shared<CountingDevice>();
    const QString address = QString("udp://127.0.0.1:%1").arg(free_port());
    const Sender camera(address, looped(footage_.path("cam3.mp4")));
    Project mixed = stage_;
    mixed.sources[3] = live_source(address.toStdString());
    Studio studio(device, mixed);
    studio.project.live.recording_folder = folder.path("new/takes").toStdString();
    studio.project.live.record_cameras = true;
    studio.add(folder.path("flat.mkv"), true);
    studio.project.reframe.view.yaw_degrees = 180;
    studio.project.cameras[1].correction.trim.exposure_stops = -8;
    studio.edited();
    studio.show.set_streaming(true);
    QVERIFY(studio.takes(0, 0.3));

    studio.add(folder.path("joined.mkv"), true);
    studio.show.set_recording(true);
    QVERIFY(studio.takes(1, 0.5));
    const int allocations = device->allocations;
    const std::int64_t frames = studio.output(0).frames;
    QVERIFY(eventually([&] { return studio.output(0).frames > frames + 45; }));
    // Only a pool can grow, to hold what waits for a busy encoder.
    QVERIFY2(device->allocations - allocations < 40,
             qPrintable(QString::number(device->allocations - allocations)));

    const std::filesystem::path cameras = studio.show.status().cameras_folder;
    QVERIFY(eventually([&] { return exists(cameras) && !is_empty(cameras); }));
    studio.project.live.destinations[1].enabled = false;
    studio.project.reframe.view.yaw_degrees = 90;
    studio.edited();
    studio.show.set_recording(false);
    QVERIFY(eventually([&] { return studio.show.status().outputs.size() == 1; }));
    QVERIFY(studio.takes(0, 0.7));
    studio.show.finish();

    QCOMPARE(studio.output(0).reconnections, 0);
    QCOMPARE(studio.output(0).dropped, 0);
    const std::vector<std::uint8_t> brightness = middle_brightness(folder, "flat.mkv");
    VERIFY_ABOVE(brightness.front(), 70);
    VERIFY_ABOVE(30, brightness.back());
    QCOMPARE(damage_in(folder, "joined.mkv"), "");
    QVERIFY(exists(cameras / "cameras.seamline"));
    const QString recording = QString::fromStdString(cameras.string()).replace(" cameras", ".mp4");
    QVERIFY(is_sphere(folder, recording));
  }

  void drops_frames_when_too_slow_and_keeps_its_delay() {
    const Workspace folder;
    std::vector<std::int64_t> encoded;
    const auto dawdle = [&](std::int64_t frame, Rational) {
      encoded.push_back(frame);
      std::this_thread::sleep_for(200ms);
    };
    Studio studio(cpu_, stage_, {.on_packet = dawdle, .duration_seconds = 3});
    studio.add(folder.path("slow.mp4"));
    QVERIFY(studio.plays_to_the_end());
    // Three seconds have room for fifteen. Any more are what was still waiting at the end.
    VERIFY_ABOVE(20, static_cast<double>(encoded.size()));
    QCOMPARE(encoded.back(), 3 * kStageRate - 1);
    VERIFY_ABOVE(static_cast<double>(studio.show.status().dropped), 30);
    QCOMPARE(studio.notes().count("too slow"), 1);
    const QByteArray sound = folder.ffmpeg("-i slow.mp4 -map 0:a -ac 1 -f u8 -");
    const double seconds = 3 - static_cast<double>(encoded.front()) / kStageRate;
    VERIFY_ABOVE(0.03, std::abs(static_cast<double>(sound.size()) / kLiveSampleRate - seconds));
  }

  void streams_through_dead_and_stalled_servers() {
    REQUIRE_MEDIAMTX();
    const Workspace folder;
    MediaServer server("pa55word");
    MediaServer stalled;
    stalled.process().stall();
    Studio studio(cpu_, stage_);
    studio.add(server.rtmp("live/k3y-of-mine"));
    studio.add(server.srt_publish("second"));
    studio.add(stalled.rtmp("live/k3y-of-mine"));
    studio.add(QString("rtmp://127.0.0.1:%1/live/k3y-of-mine").arg(free_port()));
    studio.add(folder.path("whole.mkv"));
    studio.show.set_streaming(true);
    const auto plays = [&](const QString& name) {
      const auto arrives = [&] {
        return run("ffmpeg", {"-y", "-analyzeduration", "1", "-rtsp_transport", "tcp", "-i",
                              server.rtsp(name), "-frames:v", "10", "-c", "copy", folder.path("got.mkv")})
                   .status == 0;
      };
      // SRT throws away what a stalled machine sends too late, so this waits for a clean stretch.
      return eventually([&] {
        return arrives() && folder.stream("got.mkv")["width"] == stage_.output.size.width &&
               folder.stream("got.mkv", "a")["codec_name"] == "aac" && damage_in(folder, "got.mkv").isEmpty();
      });
    };
    QVERIFY(studio.takes(0, 0.1) && studio.takes(1, 0.1));
    QVERIFY(plays("second"));
    QVERIFY(QString::fromStdString(studio.output(3).error).contains("nothing listens"));

    server.restart();
    QVERIFY(
        eventually([&] { return studio.output(0).reconnections > 0 && studio.output(1).reconnections > 0; }));
    QVERIFY(plays("live/k3y-of-mine"));
    QVERIFY(eventually([&] { return studio.output(2).phase == OutletPhase::retrying; }));
    stalled.process().resume();
    QVERIFY(studio.takes(2, 0.1));
    stalled.process().stall();
    studio.show.finish();

    QCOMPARE(studio.output(4).dropped, 0);
    VERIFY_ABOVE(0.05, std::abs(seconds_of(folder, "whole.mkv") - studio.output(4).seconds));
    QVERIFY(studio.notes().contains("cannot send to rtmp://127.0.0.1"));
    for (const char* secret : {"pa55word", "k3y-of-mine"}) {
      QVERIFY2(!studio.notes().contains(secret), qPrintable(studio.notes()));
      QVERIFY(!folder.read("whole.mkv").contains(secret) && !folder.read("got.mkv").contains(secret));
    }
  }

  void waits_for_an_srt_caller_on_loopback() {
    const Workspace folder;
    const int port = free_port();
    Studio studio(cpu_, stage_);
    studio.add(QString("srt://:%1?mode=listener").arg(port));
    studio.show.set_streaming(true);
    const std::string bound = fmt::format(" 0100007F:{:04X} ", port);
    QVERIFY(eventually([&] { return contents_of("/proc/net/udp").find(bound) != std::string::npos; }));
    folder.ffmpeg(
        QString("-analyzeduration 100000 -i srt://127.0.0.1:%1 -frames:v 5 -c copy got.ts").arg(port));
    QCOMPARE(folder.stream("got.ts")["nb_read_frames"], "5");
  }

  void verifies_certificates() {
    REQUIRE_MEDIAMTX();
    REQUIRE_PROGRAM("openssl");
    MediaServer server({}, true);
    const auto refused = [](const Studio& studio, int destination) {
      return eventually(
                 [&] { return studio.output(destination).error.find("certificate") != std::string::npos; }) &&
             studio.output(destination).frames == 0;
    };
    {
      Studio studio(cpu_, stage_);
      studio.add(server.rtmps("live/first"));
      studio.show.set_streaming(true);
      QVERIFY(refused(studio, 0));
    }
    qputenv("SSL_CERT_FILE", server.certificate().toUtf8());
    const auto restore = qScopeGuard([] { qunsetenv("SSL_CERT_FILE"); });
    Studio studio(cpu_, stage_);
    studio.add(server.rtmps("live/trusted"));
    studio.add(server.rtmps("live/misnamed").replace("127.0.0.1", "localhost"));
    studio.show.set_streaming(true);
    QVERIFY(studio.takes(0, 0.2));
    QVERIFY(refused(studio, 1));
    QVERIFY(eventually([&] { return server.has_published("live/trusted"); }));
    QVERIFY(!server.has_published("live/first") && !server.has_published("live/misnamed"));
  }
};

QTEST_GUILESS_MAIN(ShowTest)
#include "show_test.moc"
