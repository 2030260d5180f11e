// A rig of files, pipes and V4L2 devices.
#include <sys/stat.h>

#include "compute/live/find_delays.h"
#include "compute/live/live_take.h"
#include "compute/media/live/capture_devices.h"
#include "compute/media/live/live_source.h"
#include "compute/project/project_file.h"
#include "tests/live/counted_clip.h"
#include "tests/live/usb_camera.h"
#include "tests/support/devices.h"
#include "tests/support/scratch.h"
#include "tests/support/servers.h"

using namespace seamline;
using namespace seamline::test;

class LiveLocalTest : public QObject {
  Q_OBJECT

  Scratch here_;
  std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);

  [[nodiscard]] QString path(const char* name) const { return (here_ / name).c_str(); }
  [[nodiscard]] Source played(const char* name, Rational offset = 0) const {
    return {.files = {here_ / name}, .offset_seconds = offset, .live = LiveInput{LiveKind::file}};
  }

  static std::shared_ptr<UsbCamera> plug_in() {
    auto camera = std::make_shared<UsbCamera>();
    camera->jpeg = ffmpeg({"-f", "lavfi", "-i", "color=white:s=64x48", "-frames:v", "1", "-f", "mjpeg", "-"})
                       .toStdString();
    set_capture_kernel(camera);
    return camera;
  }

 private slots:
  void initTestCase() {
    REQUIRE_PROGRAM("ffmpeg");
    write_counted_clip(path("count.mp4"), 1);
  }

  void files_play_in_step_and_loop_data() { add_device_rows(); }
  void files_play_in_step_and_loop() {
    FETCH_DEVICE(device);
    Project project = project_with({played("count.mp4"), played("count.mp4", {1, 2}), played("later.mp4")});
    project.sources[1].live.reset();
    LiveRig rig(device);
    rig.follow(project);
    QVERIFY(!rig.wait_for_pictures(30));
    QVERIFY(rig.states()[2].error.find("does not exist") != std::string::npos);
    QCOMPARE(rig.rate(), kCountedRate);
    QVERIFY(!rig.read(rig.now()).pictures[2]);

    // They share half a second.
    rig.wait_until(1, {});
    for (const int count : {9, 0}) {
      VERIFY_EVENTUALLY(
          rig, count_in(rig, rig.read(rig.now()).pictures[0]) == count && frames_behind(rig, 0, 1) == -10);
    }
    std::filesystem::copy_file(here_ / "count.mp4", here_ / "later.mp4");
    VERIFY_EVENTUALLY(rig, all_are(rig, InputPhase::live) && frames_behind(rig, 0, 2) == 0);
    std::filesystem::remove(here_ / "later.mp4");

    project.live.sound_delay_seconds = {-1, 10};
    rig.follow(project);
    VERIFY_EVENTUALLY(rig, std::abs(click_lag_seconds(rig, 0, true).value_or(1) + 0.1) < 0.005);
    VERIFY_EVENTUALLY(rig, rig.peaks()[0] > 0.2F && rig.has_sound());
  }

  void a_take_is_ordinary_footage_data() { add_device_rows(); }
  void a_take_is_ordinary_footage() {
    FETCH_DEVICE(device);
    const Project project = project_with({played("none.mp4"), played("count.mp4")});
    LiveRig rig(device);
    rig.follow(project);
    VERIFY_EVENTUALLY(rig, rig.states()[1].phase == InputPhase::live);
    std::filesystem::path file;
    {
      const LiveTake take(rig, project, 3, {1, 10});
      QCOMPARE(take.absent_cameras(), std::vector{0});
      validate(take.project());
      SourceReader reader(cpu_, take.project().sources[1]);
      QCOMPARE(reader.info().frame_count(), 3);
      QCOMPARE(reader.info().format.size, Size(64, 48));
      const int count = count_in(rig, reader.read({2, 10}).image);
      QVERIFY(count >= 0 && count < kCountedRate);
      file = take.project().sources[1].files.front();
    }
    QVERIFY(!exists(file.parent_path()));
  }

  void delays_are_found() {
    // Noise, and flashes that come 0.2 s before its bangs. One camera hears nothing.
    const QString flashes = "eq(N,17)+eq(N,31)+eq(N,52)";
    const QString bangs = "between(t,1.05,1.08)+between(t,1.75,1.78)+between(t,2.8,2.83)";
    ffmpeg({"-f", "lavfi", "-i", "color=s=64x48:r=20,geq=lum='60+100*(" + flashes + ")':cb=128:cr=128", "-f",
            "lavfi", "-i", "aevalsrc='(random(0)-0.5)*(0.03+0.02*sin(9*t*t)+" + bangs + ")':s=16000", "-t",
            "30", "-c:v", "ffv1", "-c:a", "flac", path("clap.mkv")});
    ffmpeg({"-i", path("clap.mkv"), "-an", "-c", "copy", path("mute.mkv")});
    const Project project =
        project_with({played("clap.mkv"), played("clap.mkv", {15, 100}), played("mute.mkv", {3, 10})});
    // A busy machine loses pictures, and with them the flashes.
    QVERIFY(eventually([&] {
      LiveRig rig(cpu_);
      rig.follow(project);
      rig.wait_for_pictures(30);
      const FoundDelays found = find_delays(rig, project, 3.5);
      Project mended = project;
      apply_delays(mended, found);
      const auto off = [&](int source) {
        return std::abs(mended.sources[source].offset_seconds.to_double() - 0.3);
      };
      return off(0) < 0.026 && std::abs(off(1) - off(0)) < 0.002 && off(2) < 0.026 &&
             std::abs(mended.live.sound_delay_seconds.to_double() + 0.2) < 0.04;
    }));
  }

  void a_pipe_is_paced_and_outlives_its_writer() {
    QCOMPARE(mkfifo((here_ / "pipe").c_str(), 0600), 0);
    const Source source =
        live_source((here_ / "pipe").native(),
                    {.pixels = PixelFormat::yuv420p, .size = {{64, 48}}, .rate = kCountedRate});
    QCOMPARE(look_at_live(source).info.format.size, Size(64, 48));
    LiveRig rig(cpu_);
    rig.follow(project_with({source}));
    rig.record_cameras(here_ / "piped");
    const QByteArray frames = ffmpeg({"-i", path("count.mp4"), "-f", "rawvideo", "-"});
    // The first writer dies in the middle of a frame.
    for (const qsizetype bytes : {frames.size() - 100, frames.size()}) {
      const Rational start = rig.now();
      std::ofstream(here_ / "pipe", std::ios::binary).write(frames.data(), bytes);
      VERIFY_EVENTUALLY(rig, count_in(rig, rig.read(rig.now()).pictures[0]) == bytes / (64 * 72) - 1);
      QVERIFY(rig.now() - start > Rational(9, 10));
      VERIFY_EVENTUALLY(rig, rig.states()[0].error.find("closed") != std::string::npos);
    }
    QCOMPARE(rig.states()[0].reconnections, 1);
    const Project recorded = open_project(rig.stop_recording_cameras()).project;
    QCOMPARE(probe(recorded.sources[0]).rate, kCountedRate);
    QVERIFY(contents_of(recorded.sources[0].files[0]).starts_with(frames.first(64 * 72).toStdString()));
    VERIFY_REFUSED("holds a recording", rig.record_cameras(here_ / "piped"));
  }

  void only_a_pipe_or_a_camera_is_opened() {
    set_capture_kernel(nullptr);
    const FormatOverride format{.pixels = PixelFormat::gray8, .size = {{2, 2}}};
    LiveRig rig(cpu_);
    rig.follow(
        project_with({{.files = {here_ / "count.mp4"}, .format = format, .live = LiveInput{LiveKind::pipe}},
                      {.files = {here_ / "count.mp4"}, .live = LiveInput{LiveKind::device}}}));
    QVERIFY(!rig.wait_for_pictures(30));
    QVERIFY(rig.states()[0].error.find("no such named pipe") != std::string::npos);
    QVERIFY(rig.states()[1].error.find("not a camera") != std::string::npos);
  }

  void devices_are_listed_by_name() {
    const auto camera = plug_in();
    const std::vector<CaptureDevice> devices = capture_devices();
    QCOMPARE(devices.size(), 2);
    QCOMPARE(devices[0].name, "Test Webcam");
    QCOMPARE(devices[0].formats.size(), 2);
    const CaptureFormat& bare = devices[0].formats[0];
    QVERIFY(bare.code == "YUYV" && !bare.compressed && devices[0].formats[1].compressed);
    QCOMPARE(bare.sizes.at(0).size, Size(128, 96));
    QCOMPARE(bare.sizes.at(1).rates, (std::vector<Rational>{30, 15}));
    QVERIFY(devices[1].error.find("group \"video\"") != std::string::npos);
    QCOMPARE(camera->open_nodes, 0);
  }

  void a_full_usb_bus_is_explained() {
    plug_in()->bus_is_full = true;
    Source source = live_source("/dev/video0");
    const LiveLook look = look_at_live(source);
    QVERIFY(look.info.codec == "mjpeg" && look.info.rate == 30 && look.picture.view().row(0, 5)[5] > 250);
    source.live->capture_format = "YUYV";
    for (const char* words : {"USB bandwidth", "MJPEG", "smaller", "port"})
      VERIFY_REFUSED(words, look_at_live(source));
    source.format.size = {1920, 1080};
    VERIFY_REFUSED("does not offer", look_at_live(source));
  }

  void a_device_survives_replugging_and_a_new_mode() {
    const auto camera = plug_in();
    Project project = project_with({live_source("/dev/video0", {.pixels = PixelFormat::yuyv422})});
    {
      LiveRig rig(cpu_);
      rig.follow(project);
      VERIFY_EVENTUALLY(rig, all_are(rig, InputPhase::live) && rig.states()[0].dropped > 3);
      VERIFY_REFUSED("another program", look_at_live(project.sources[0]));
      const Image picture = rig.read(rig.now()).pictures[0];
      QCOMPARE(picture.format().colour.matrix, ColourMatrix::bt709);
      for (int y = 0; y < 48; ++y)
        QCOMPARE(std::count(picture.view().row(0, y), picture.view().row(0, y) + 128, UsbCamera::kLuma), 128);

      camera->plugged_in = false;
      VERIFY_EVENTUALLY(rig, rig.states()[0].error.find("not plugged in") != std::string::npos &&
                                 all_are(rig, InputPhase::silent));
      camera->plugged_in = true;
      VERIFY_EVENTUALLY(rig, all_are(rig, InputPhase::live));
      project.sources[0].format.size = {128, 96};
      rig.follow(project);
      VERIFY_EVENTUALLY(rig, all_are(rig, InputPhase::live) && rig.rate() == 5);
      QCOMPARE(rig.read(rig.now()).pictures[0].size(), Size(128, 96));
    }
    QVERIFY(camera->open_nodes == 0 && camera->mappings == 0);
  }
};

QTEST_GUILESS_MAIN(LiveLocalTest)
#include "live_local_test.moc"
