#include "compute/jobs/footage/footage.h"

#include <random>

#include "compute/core/error.h"
#include "tests/jobs/clips.h"
#include "tests/support/devices.h"
#include "tests/support/patience.h"
#include "tests/support/tools.h"

using namespace seamline;
using test::panoramas_of;

namespace {

int number_of(const std::shared_ptr<Device>& device, const Image& image) {
  return image ? *to_host(device, image).view().row(0, 0) : -1;
}

SourceInfo video(Rational rate, Rational seconds) {
  return {.rate = rate, .duration_seconds = seconds};
}

}  // namespace

class FootageTest : public QObject {
  Q_OBJECT

  test::Clips clips_;
  std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);

 private slots:
  void timeline_is_the_shared_span() {
    Project project = panoramas_of({{}, {.offset_seconds = Rational(-1, 2)}, {.offset_seconds = 1}, {}});
    std::vector<std::optional<SourceInfo>> sources{SourceInfo{.kind = SourceKind::still, .rate = 30},
                                                   video(25, 10), video(60, 4), std::nullopt};
    QCOMPARE(timeline_of(project, sources), (Timeline{25, Rational(1, 2), 63, false}));

    project.output.rate = 10;
    const Timeline timeline = timeline_of(project, sources);
    QCOMPARE(timeline.frame_count, 25);
    QCOMPARE(timeline.time_of(5), Rational(1));
    QCOMPARE(timeline.frame_at(Rational(104, 100)), 5);
    QCOMPARE(timeline.frame_at(-7), 0);
    QCOMPARE(timeline.frame_at(99), 24);

    project.sources[2].offset_seconds = 4;
    QCOMPARE(timeline_of(project, sources).frame_count, 0);
    project.cameras[2].enabled = false;
    QCOMPARE(timeline_of(project, sources).frame_count, 100);
    project.cameras[1].enabled = false;
    QCOMPARE(timeline_of(project, sources), (Timeline{10, 0, 1, true}));
  }

  void pairs_by_time_in_any_order_data() { test::add_device_rows(); }
  void pairs_by_time_in_any_order() {
    FETCH_DEVICE(device);
    Project project = panoramas_of({clips_.numbered("a.raw", 60, 30), clips_.numbered("b.raw", 200, 90),
                                    clips_.numbered("c.raw", 40, 10)});
    project.sources[1].offset_seconds = Rational(1, 10);
    Footage footage(device);
    footage.follow(project);
    const Timeline timeline = footage.timeline();
    QCOMPARE(timeline.frame_count, 60);

    std::mt19937 random(7);
    std::vector<Image> frames;
    int frame = 0;
    int step = 1;
    for (int i = 0; i < 600; ++i) {
      if (random() % 8 == 0) step = static_cast<int>(random() % 5) - 2;
      frame = random() % 10 == 0 ? static_cast<int>(random() % 60) : std::clamp(frame + step, 0, 59);
      footage.read(timeline.time_of(frame), frames, {Rational(step, 30)});
      QCOMPARE(number_of(device, frames[0]), frame);
      QCOMPARE(number_of(device, frames[1]), 3 * frame + 9);
      QCOMPARE(number_of(device, frames[2]), (frame + 1) / 3);
    }
  }

  void a_stopped_read_is_superseded() {
    Footage footage(cpu_);
    footage.follow(panoramas_of({clips_.numbered("a.raw", 60)}));
    std::vector<Image> frames;
    std::stop_source stop;
    stop.request_stop();
    for (int frame = 0; frame < 30; ++frame) {
      footage.read(Rational(frame, 30), frames);
      try {
        footage.read(Rational(59 - frame, 30), frames, {}, stop.get_token());
        QCOMPARE(number_of(cpu_, frames[0]), 59 - frame);
      } catch (const Cancelled&) {
        QCOMPARE(number_of(cpu_, frames[0]), frame);
      }
    }
  }

  void a_deadline_gives_a_stand_in_that_is_never_kept() {
    REQUIRE_PROGRAM("ffmpeg");
    const std::filesystem::path clip = clips_.path("one-gop.mp4");
    test::ffmpeg({"-f", "lavfi", "-i", "nullsrc=s=64x32:r=30:d=7,format=yuv420p,geq=N:128:128", "-qp", "0",
                  "-sc_threshold", "0", clip.c_str()});
    Footage footage(cpu_);
    footage.follow(panoramas_of({{.files = {clip}}}));
    std::vector<Image> frames;
    QVERIFY(!footage.read(6, frames, {Rational(1, 30)}, {}, std::chrono::steady_clock::now()));
    QVERIFY(number_of(cpu_, frames[0]) < 180);
    QVERIFY(footage.read(6, frames));
    QCOMPARE(number_of(cpu_, frames[0]), 180);
  }

  void edits_decode_only_what_changed() {
    Project project = panoramas_of({clips_.numbered("a.raw", 9), clips_.numbered("b.raw", 9)});
    Footage footage(cpu_);
    footage.follow(project);
    std::vector<Image> before;
    footage.read(Rational(4, 30), before);

    std::swap(project.sources[0], project.sources[1]);
    project.sources[1].format.range = ColourRange::limited;
    project.sources.push_back(clips_.numbered("c.raw", 9));
    footage.follow(project);
    std::vector<Image> after;
    footage.read(Rational(4, 30), after);
    QCOMPARE(after[0].serial(), before[1].serial());
    QCOMPARE(after[1].view().planes[0].data, before[0].view().planes[0].data);
    QCOMPARE(after[1].format().colour.range, ColourRange::limited);
    QCOMPARE(number_of(cpu_, after[2]), 4);

    project.sources[0].offset_seconds = Rational(2, 30);
    footage.follow(project);
    footage.read(Rational(4, 30), after);
    QCOMPARE(number_of(cpu_, after[0]), 6);
  }

  void a_preview_outlives_a_missing_file() {
    Project project = panoramas_of({{.files = {clips_.path("gone.mp4")}}, clips_.numbered("a.raw", 9)});
    std::atomic<int> changes = 0;
    Footage footage(cpu_, {.on_change = [&] { ++changes; }});
    footage.follow(project);
    QCOMPARE(footage.timeline().frame_count, 9);
    std::vector<Image> frames;
    footage.read(Rational(3, 30), frames);
    QVERIFY(!frames[0]);
    QCOMPARE(number_of(cpu_, frames[1]), 3);
    const std::vector<SourceState> states = footage.states();
    QVERIFY(!states[0].info && states[0].error.find("gone.mp4") != std::string::npos);
    QVERIFY(states[1].info && states[1].error.empty() && !states[1].decoder.name.empty());
    VERIFY_SOON(changes >= 2);
  }

  void describing_a_raw_file_opens_it() {
    const Source described = clips_.numbered("a.raw", 9);
    Footage footage(cpu_);
    std::vector<Image> frames;
    for (const bool known : {false, true, false, true}) {
      footage.follow(panoramas_of({known ? described : Source{.files = described.files}}));
      footage.read(Rational(2, 30), frames);
      QCOMPARE(number_of(cpu_, frames[0]), known ? 2 : -1);
      QCOMPARE(footage.states()[0].error.empty(), known);
    }
  }

  void a_render_needs_every_source_that_it_uses() {
    Project project = panoramas_of({{.files = {clips_.path("gone.mp4")}}, clips_.numbered("a.raw", 9)});
    Footage footage(cpu_, {.use = FootageUse::render});
    footage.follow(project);
    QVERIFY_THROWS_EXCEPTION(Error, static_cast<void>(footage.timeline()));
    project.cameras[0].enabled = false;
    footage.follow(project);
    QCOMPARE(footage.timeline().frame_count, 9);
  }
};

QTEST_GUILESS_MAIN(FootageTest)
#include "footage_test.moc"
