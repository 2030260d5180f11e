// Addresses, secrets, timing and healing, with no camera and on a clock that the test turns.
#include <sys/stat.h>

#include <random>

#include "compute/core/secrets.h"
#include "compute/live/camera_clock.h"
#include "compute/live/catch_up.h"
#include "compute/live/picture_line.h"
#include "compute/live/sound_line.h"
#include "compute/media/live/live_source.h"
#include "compute/media/read/sound_reader.h"
#include "compute/project/project_file.h"
#include "tests/stitch/stitched.h"
#include "tests/support/scratch.h"

using namespace seamline;
using namespace seamline::test;

namespace {

constexpr double kStep = 1.0 / 30;
constexpr double kBuffer = 0.2;

/// A camera, the network behind it, and the clock that follows it.
struct Link {
  double drift = 0;
  double stamp_base = 5000;
  double filmed = 0;  ///< On our clock.
  double arrived = 0;
  CameraClock clock;
  std::mt19937 random{7};

  /// Returns how far from its quickest arrival the last picture is placed.
  double run(double seconds, double jitter = 0.03, double held_until = 0) {
    double error = 0;
    for (const double end = filmed + seconds; filmed < end; filmed += kStep / (1 + drift)) {
      const double stamp = stamp_base + filmed * (1 + drift);
      arrived = std::max({arrived, filmed + jitter * std::exponential_distribution(1.0)(random), held_until});
      clock.observe(stamp, arrived, kBuffer);
      error = stamp + clock.offset_seconds() - filmed;
    }
    return error;
  }
};

Image any_picture() {
  return Image::allocate(Device::open(DeviceChoice::cpu), {{2, 2}, PixelFormat::gray8});
}

/// Cameras of 150° that look 90° apart, and show red, green and blue.
Project ring() {
  std::vector<Camera> cameras;
  for (const double yaw : {-90, 0, 90})
    cameras.push_back(camera_of(LensModel::equidistant, {150, 150}, 150, {yaw, 0, 0}));
  return project_of(cameras, {720, 360});
}

SeamKey thirds() {
  std::vector<std::uint8_t> middle;
  for (int i = 0; i < 150 * 150; ++i) middle.push_back(std::abs(i % 150 - 74.5) < 45 ? 255 : 0);
  const Raster mask({150, 150}, middle);
  return {0, 1, {mask, mask, mask}};
}

}  // namespace

class LiveLogicTest : public QObject {
  Q_OBJECT

  Scratch here_;

 private slots:
  void initTestCase() { qputenv("XDG_CONFIG_HOME", here_.path().c_str()); }

  void an_address_loses_its_secrets_data() {
    QTest::addColumn<QString>("typed");
    QTest::addColumn<QString>("shown");
    for (const auto& [typed, shown] : std::initializer_list<std::pair<const char*, const char*>>{
             {"rtsp://admin:hunter2@cam:554/live", "rtsp://cam:554/live"},
             {" RTSP://admin:hun@ter/2#?@10.0.0.9/live\n", "rtsp://10.0.0.9/live"},
             {"rtsp://admin:12/hunter2@cam.local/a", "rtsp://cam.local/a"},
             {"rtsp://admin:hunter2@[::1]:554/a?channel=1&subtype=0",
              "rtsp://[::1]:554/a?channel=1&subtype=0"},
             {"rtsp://cam/user=admin&password=hunter2&channel=1", "rtsp://cam/"},
             {"http://hunter2@cam/v.cgi?pwd=hunter2&fps=5&hunter2", "http://cam/v.cgi?fps=5"},
             {"http://cam:80/v?user=me@example.org&token=hunter2", "http://cam:80/v"},
             {"srt://cam:9?passphrase=hunter2&latency=5&streamid=#!::u=me@a.b,s=hunter2",
              "srt://cam:9?latency=5"},
             {"rtmp://host/app/hunter2/", "rtmp://host/app/"},
             {"rtmp://host/app/hunter2/2", "rtmp://host/app/"},
             {"rtmps://host/app/hunter2?s=hunter2", "rtmps://host/app/"},
             {"rtmp://host.example:1935/app/hunter2@a.b", "rtmp://host.example:1935/app/"}})
      QTest::newRow(typed) << typed << shown;
  }
  void an_address_loses_its_secrets() {
    QFETCH(QString, typed);
    QFETCH(QString, shown);
    const Source source = live_source(typed.toStdString());
    QCOMPARE(source.files.front().c_str(), shown);
    QCOMPARE(public_address(shown.toStdString()).c_str(), shown);
    QCOMPARE(live_source(typed.toStdString()), source);
    const QString whole = with_secrets(source.files.front(), source.live->secrets_id).c_str();
    QCOMPARE(whole.toLower(), typed.trimmed().toLower());
    QVERIFY(redacted(fmt::format("no '{}': x", typed.trimmed().toStdString())).find("hunter2") ==
            std::string::npos);
  }

  void ffmpeg_gets_a_password_escaped() {
    QCOMPARE(Address::parse("rtsp://me:a@b/c%d%41+@cam/x")->url(), "rtsp://me:a%40b%2Fc%25d%41%2B@cam/x");
  }

  void secrets_are_private_and_bound_to_their_address() {
    const KeptAddress kept = keep_secrets("rtmp://host/the-key", AddressUse::output);
    QCOMPARE(kept.address, "rtmp://host/");
    QCOMPARE(redacted("stream the-key was refused"), "stream *** was refused");
    QCOMPARE(chmod(secrets_file().c_str(), 0644), 0);
    QVERIFY(!keep_secrets("rtsp://a:b@host/").secrets_id.empty());
    QCOMPARE(static_cast<int>(status(secrets_file()).permissions()), 0600);
    QCOMPARE(with_secrets(kept.address, kept.secrets_id, AddressUse::output), "rtmp://host/the-key");
    for (const char* elsewhere : {"rtmp://other/", "rtmp://host:1/", "rtmps://host/"})
      VERIFY_REFUSED("type the whole address", with_secrets(elsewhere, kept.secrets_id, AddressUse::output));
    VERIFY_REFUSED("type the whole address", with_secrets(kept.address, "another user's"));
    QVERIFY(keep_secrets("udp://:5000?fifo_size=9").secrets_id.empty());
  }

  void a_saved_project_holds_no_secret() {
    Project project = project_of({camera_of(LensModel::equidistant, {64, 48}, 90)}, {64, 32});
    project.sources = {{.files = {"rtsp://me:hunter2@cam/a"}, .live = LiveInput{}}};
    project.live.destinations = {{"rtmp://host/app/hunter2"}};
    save_project(project, here_ / "a.seamline");
    QVERIFY(contents_of(here_ / "a.seamline").find("hunter2") == std::string::npos);
    const Source saved = open_project(here_ / "a.seamline").project.sources[0];
    QCOMPARE(with_secrets(saved.files.front(), saved.live->secrets_id), "rtsp://me:hunter2@cam/a");
    VERIFY_REFUSED("rtsp://cam/a is a live camera", probe(project.sources[0]));
    VERIFY_REFUSED("seamline live", probe_sound(saved));
  }

  void what_cannot_be_read_safely_is_refused() {
    for (const char* address : {"file:///etc/hostname", "concat://a", "ftp://host/a", "tcp://host:1"})
      VERIFY_REFUSED("only rtsp", live_source(address));
    VERIFY_REFUSED("cannot verify", live_source("rtsps://host/a"));
    VERIFY_REFUSED("needs a port", live_source("srt://host"));
    VERIFY_REFUSED("rtsp://me: its port", live_source("rtsp://me:hunter2"));
    VERIFY_REFUSED("control character", live_source("http://host/a\r\nCookie: b"));
    VERIFY_REFUSED("--in-format", live_source("-"));
  }

  void drift_is_followed_for_hours() {
    for (const double ppm : {-1000, -50, 0, 300, 1000}) {
      Link link{ppm * 1e-6};
      link.run(2);
      for (int minute = 0; minute < 180; ++minute) QVERIFY(std::abs(link.run(60)) < 0.012);
      QVERIFY(std::abs(link.clock.drift_ppm() - ppm) < 2);
      QVERIFY(!link.clock.backlogged());
    }
  }

  void a_burst_moves_nothing() {
    Link link;
    QVERIFY(std::abs(link.run(3, 0.005, 2)) < 0.005);
    link.run(10);
    QVERIFY(std::abs(link.run(2.6, 0.005, link.filmed + 2.5)) < 0.005);
    QVERIFY(link.clock.settled());
  }

  void stamps_may_jump() {
    for (const double jump : {-5000.0, -0.4, 0.4, 95443.0}) {
      Link link;
      link.run(10);
      link.stamp_base += jump;
      QVERIFY(std::abs(link.run(2.5)) < 0.01);
      QVERIFY(!link.clock.backlogged());
    }
  }

  void a_slow_link_is_noticed() {
    CameraClock clock;
    double stamp = 0;
    for (; !clock.backlogged() && stamp < 100; stamp += kStep) clock.observe(stamp, stamp * 1.2, kBuffer);
    QVERIFY(stamp * 0.2 > 2 && stamp * 0.2 < 2.6);
  }

  void a_slow_decoder_never_falls_far_behind() {
    for (const int keyframe_interval : {1, 30, 300}) {
      for (const double slowness : {0.9, 1.1, 3.0}) {
        std::deque<Parcel> waiting;
        int sent = 0, decoded = 0;
        for (double showing = 0; showing < 600; showing += slowness * kStep) {
          for (; sent * kStep < showing + kBuffer; ++sent)
            waiting.push_back({.is_key = sent % keyframe_interval == 0, .decode_seconds = sent * kStep});
          if (!waiting.empty())
            waiting.erase(waiting.begin(), waiting.begin() + parcels_to_skip(waiting, showing));
          if (waiting.empty()) continue;
          QVERIFY(showing - waiting.front().decode_seconds <= 1);
          waiting.pop_front();
          ++decoded;
        }
        QCOMPARE(decoded + std::ssize(waiting) == sent, slowness < 1);
      }
    }
  }

  void equal_stamps_show_together() {
    SharedClocks clocks;
    QCOMPARE(clocks.lift_seconds(0, 10, true, 0, kBuffer), 0);
    QCOMPARE(clocks.lift_seconds(1, 10.125, false, 0, kBuffer), 0);
    QCOMPARE(clocks.lift_seconds(0, 10, true, 0, kBuffer), 0);
    QCOMPARE(clocks.lift_seconds(1, 10.125, true, 1, kBuffer), 0);
    QCOMPARE(clocks.lift_seconds(2, 11, true, 1, kBuffer), 0);
    QCOMPARE(clocks.lift_seconds(0, 10, true, 1, kBuffer), 0.125);
    QCOMPARE(clocks.lift_seconds(0, 10, true, 100, kBuffer), 0);
  }

  void sound_stays_in_step_for_hours_without_a_cut() {
    for (const double ppm : {-1000, 80, 1000}) {
      std::mt19937 random(3);
      SoundSteering steering;
      std::int64_t end = 0;
      for (int packet = 0; packet < 3 * 3600 * 47; ++packet) {
        const double truth = packet * 1024.0 / kLiveSampleRate * (1 + ppm * 1e-6);
        const auto step = steering.place(truth + std::uniform_real_distribution(-0.005, 0.005)(random));
        if (packet > 0 && (step.position != end || std::abs(step.position - sound_position(truth)) > 300))
          QFAIL(fmt::format("packet {} is at {}, after {}", packet, step.position, end).c_str());
        end = step.position + std::llround(1024 * step.stretch);
        steering.advance(end - step.position);
      }
      QCOMPARE(steering.place(20000).position, sound_position(20000));
    }
  }

  void lumps_of_sound_delay_the_show_but_garbage_does_not() {
    SoundLag lag;
    double now = 0;
    const auto send = [&](double lump_seconds, double seconds) {
      for (const double end = now + seconds; now < end; now += lump_seconds) lag.observe(lump_seconds, now);
    };
    send(0.35, 0.1);
    QCOMPARE(lag.seconds(), 0.35);
    send(0.35, 5);
    lag.observe(0.9, now);
    send(0.3, 60);
    QCOMPARE(lag.seconds(), 0.35);
    send(0.7, 6);
    QCOMPARE(lag.seconds(), 0.7);
    send(0.02, 25);
    QCOMPARE(lag.seconds(), 0.02);
  }

  void sound_has_silence_in_its_gaps() {
    SoundLine line;
    line.write(10, std::vector<float>{1, 2, 3, 4});
    line.write(13, std::vector<float>{5, -6});
    line.forget_before(11);
    std::vector<float> heard(10, 9);
    line.read(10, heard);
    QCOMPARE(heard, (std::vector<float>{0, 0, 3, 4, 0, 0, 5, -6, 0, 0}));
    QCOMPARE(line.peaks(20), (std::array<float, 2>{5, 6}));
  }

  void a_silent_camera_fades_out_and_back() {
    PictureLine line;
    QVERIFY(!line.at(0).picture);
    std::vector<Image> pictures;
    const auto add = [&](double seconds) {
      line.add(pictures.emplace_back(any_picture()), seconds, seconds - 0.2, 0.1, true);
    };
    for (int i = 0; i <= 10; ++i) add(i * 0.1);
    QCOMPARE(line.at(0.84).picture.serial(), pictures[8].serial());
    QCOMPARE(line.at(0.86).picture.serial(), pictures[9].serial());
    QVERIFY(line.at(0).picture.serial() > pictures[3].serial());
    QCOMPARE(line.at(1.5).health, 1);
    QCOMPARE(line.at(1.75).health, 0.5);
    QCOMPARE(line.at(2).health, 0);
    add(60);
    QCOMPARE(line.at(59.8).picture.serial(), pictures[10].serial());
    for (int i = 0; i <= 5; ++i) {
      QVERIFY(std::abs(line.at(60 + i * 0.1).health - i / 5.0) < 0.07);
      add(60.1 + i * 0.1);
    }
  }

  void neighbours_take_over_data() { add_backend_rows(); }
  void neighbours_take_over() {
    FETCH_DEVICE(device);
    std::vector<Image> frames;
    for (const glm::vec3 colour : {glm::vec3(1, 0, 0), glm::vec3(0, 1, 0), glm::vec3(0, 0, 1)})
      frames.push_back(to_device(device, paint({{150, 150}, PixelFormat::rgba, {.range = ColourRange::full}},
                                               [&](int, int) { return colour; })));
    for (const bool seamed : {false, true}) {
      Project project = ring();
      if (seamed) project.seams.keys = {thirds()};
      const Image target =
          Image::allocate(device, {project.output.size, PixelFormat::rgba64, {.range = ColourRange::full}});
      Stitcher stitcher(device);
      const auto stitch = [&](const std::vector<float>& health) {
        stitcher.set_health(health);
        stitcher.stitch(project, project.output, 0, frames, target);
        stitcher.queue().wait();
        return Picture(device, target);
      };
      const auto shows = [](const Picture& picture, int yaw, glm::vec3 colour) {
        return glm::distance(picture.at(360 + 2 * yaw, 180), glm::vec4(colour, 1)) < 0.01F;
      };
      QVERIFY(shows(stitch({}), 30, {0, 1, 0}));
      QVERIFY(shows(stitch({1, 0.5, 1}), 30, {0, 0.5, 0.5}));
      const Picture healed = stitch({1, 0, 1});
      for (const int yaw : {17, 30, 44, 60, 120})
        QVERIFY(shows(healed, yaw, {0, 0, 1}) && shows(healed, -yaw, {1, 0, 0}));
      for (const int yaw : {-14, 0, 14}) QVERIFY(shows(healed, yaw, {0, 1, 0}));

      // Silent cameras keep their seams with each other, and nothing turns into a hole.
      const Picture well = stitch({});
      const auto as_well = [&](int x, int y) { return std::optional(glm::vec3(well.at(x, y))); };
      const Picture two_down = stitch({0, 0, 1});
      QVERIFY(shows(two_down, -35, {0, 1, 0}) && shows(two_down, -55, {1, 0, 0}) &&
              shows(two_down, 30, {0, 0, 1}));
      for (int i = 0; i < 720 * 360; ++i) {
        if (two_down.at(i % 720, i / 720).a != well.at(i % 720, i / 720).a)
          QFAIL(fmt::format("a hole at {}", i).c_str());
      }
      if (!seamed) VERIFY_WITHIN(1, difference(stitch({0, 0, 0}), as_well), "all silent");
    }
  }
};

QTEST_GUILESS_MAIN(LiveLogicTest)
#include "live_logic_test.moc"
