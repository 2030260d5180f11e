#include "app/preview/preview.h"

#include <QSignalSpy>
#include <atomic>
#include <glm/glm.hpp>
#include <set>

#include "app/preview/detail.h"
#include "app/preview/sound_player.h"
#include "tests/preview/footage_files.h"
#include "tests/support/devices.h"
#include "tests/support/patience.h"
#include "tests/support/scratch.h"

using namespace seamline;
using namespace std::chrono_literals;

namespace {

constexpr int kFrames = 48;

/// Each frame is one grey, which tells its number.
test::Scene numbered(int frame) {
  return [=](const glm::vec3&) { return glm::vec3(static_cast<float>(30 + 4 * frame) / 255); };
}

/// Of the front face's middle, from 0 to 255.
glm::vec4 colour_ahead(const Picture& picture) {
  const test::Picture faces(Device::open(DeviceChoice::cpu), picture.faces);
  return 255.0F * faces.at(faces.size().width / 2, faces.size().height * 3 / 4);
}

int number_of(const Picture& picture) {
  return static_cast<int>(std::lround((colour_ahead(picture).g - 30) / 4));
}

/// A preview with a viewer who keeps its cubes.
struct Watched : Preview {
  Watched(std::shared_ptr<Device> on, std::shared_ptr<const Project> shown) : Preview(std::move(on)) {
    connect(this, &Preview::picture_ready, [this](const Picture& picture) {
      if (picture.faces) pictures.push_back(picture);
      settled = is_settled();
    });
    set_request({.pixels_per_radian = 32});
    set_project(std::move(shown));
  }

  [[nodiscard]] bool settles() {
    settled = false;
    return QTest::qWaitFor([&] { return settled; }, test::kPatienceMs);
  }

  std::vector<Picture> pictures;
  bool settled = false;
};

/// A CPU whose memory can be made to run out.
class ScarceDevice : public Device {
 public:
  [[nodiscard]] Backend backend() const override { return cpu_->backend(); }
  [[nodiscard]] std::string name() const override { return cpu_->name(); }
  std::shared_ptr<std::uint8_t> allocate(std::size_t bytes, Memory memory) override {
    if (full) throw Error("the GPU is out of memory");
    return cpu_->allocate(bytes, memory);
  }
  std::unique_ptr<Queue> make_queue() override { return cpu_->make_queue(); }
  std::shared_ptr<const std::uint64_t> make_texture(const TextureLayout& layout) override {
    return cpu_->make_texture(layout);
  }

  std::atomic<bool> full = true;

 private:
  std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);
};

struct FullCanvas : CubeCanvas {
  std::uint64_t fill(int /*face_size*/, PixelFormat /*pixels*/, Queue& /*queue*/,
                     const std::stop_token& /*stop*/,
                     const std::function<void(const CubeSurfaces&)>& /*write*/) override {
    ++requests;
    return 0;
  }
  std::atomic<int> requests = 0;
};

}  // namespace

class PreviewTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() {
    clip_ = test::record(test::benchmark_rig(2, 15), scratch_.path(),
                         {".mp4", kFrames, numbered, {.keyframe_interval = 1000}});
  }

  void the_transport_loops_both_ways() {
    Transport transport{.timeline = {.rate = 25, .frame_count = 100}, .speed = 2, .start_frame = 90};
    QCOMPARE(transport.travel(transport.start + 1s), 50.0);
    QVERIFY(transport.instant_of(50) == transport.start + 1s);
    QCOMPARE(transport.frame_after(15), 5);
    transport.range = {10, 20};
    QCOMPARE(transport.frame_after(0), 10);
    QCOMPARE(transport.frame_after(13), 13);
    transport.speed = -1;
    transport.start_frame = 11;
    QCOMPARE(transport.frame_after(2), 19);
    transport.looping = false;
    QCOMPARE(transport.frame_after(2), 10);
    QVERIFY(!transport.ends_by(1.9) && transport.ends_by(2));
    transport.start_frame = 10;
    QCOMPARE(transport.frame_after(0), 19);
  }

  void a_late_picture_of_the_view_before_does_not_settle_the_next() {
    Watched preview(cpu_, clip_);
    QVERIFY(preview.settles());
    double shown = 0;
    connect(&preview, &Preview::picture_ready,
            [&](const Picture& picture) { shown = picture.request.pixels_per_radian; });
    preview.set_request({.pixels_per_radian = 100});
    QVERIFY(!preview.is_settled());
    COMPARE_SOON(shown, 100);
    // Meanwhile the refined picture is made, and waits in the event queue.
    QTest::qSleep(500);
    preview.set_request({.pixels_per_radian = 200});
    QVERIFY(preview.settles());
    QCOMPARE(shown, 200.0);
  }

  void faces_follow_the_view_and_the_footage() {
    const auto face = [](double screen, double footage) {
      return choose_detail({screen}, {.footage_pixels_per_radian = footage, .interop = true}).face_size;
    };
    QCOMPARE(face(256, 2000), 512);
    QCOMPARE(face(2000, 256), 512);
    const ViewRequest zoomed{20'000, Window{{1600, 900}, 20'000}};
    const Detail detail = choose_detail(zoomed, {.footage_pixels_per_radian = 5000, .settled = true});
    QVERIFY(detail.window == zoomed.window->size);
    QCOMPARE_LE(detail.face_size, 1024);
  }

  void a_slow_machine_gets_fewer_pixels_and_a_fast_one_all() {
    Pace pace;
    pace.record(10, 0.02);
    QCOMPARE(pace.scale(), 1.0);
    for (int i = 0; i < 100; ++i) pace.record(0.05 * pace.scale() * pace.scale(), 0.02);
    QCOMPARE_LE(0.05 * pace.scale() * pace.scale(), 0.02);
    QCOMPARE_GT(pace.scale(), 0.5);
    for (int i = 0; i < 100; ++i) pace.record(0.001, 0.02);
    QCOMPARE(pace.scale(), 1.0);
  }

  void seeks_and_steps_are_exact_data() { test::add_device_rows(); }
  void seeks_and_steps_are_exact() {
    FETCH_DEVICE(device);
    Watched preview(device, clip_);
    QVERIFY(preview.settles());
    QCOMPARE(preview.timeline().frame_count, kFrames);
    QCOMPARE(number_of(preview.pictures.back()), 0);
    for (const auto& [step, frame] : {std::pair(41, 41), {-1, 40}, {-33, 7}, {1, 8}, {1000, kFrames - 1}}) {
      preview.step(step);
      QCOMPARE(preview.frame(), frame);
      QVERIFY(preview.settles());
      QCOMPARE(number_of(preview.pictures.back()), frame);
    }
  }

  void a_scrub_ends_on_its_last_frame() {
    Watched preview(cpu_, clip_);
    QVERIFY(preview.settles());
    for (int i = 0; i <= 100; ++i) {
      preview.seek(i * 29 % kFrames);
      QTest::qWait(1);
    }
    QVERIFY(preview.settles());
    QCOMPARE(number_of(preview.pictures.back()), 100 * 29 % kFrames);
  }

  void a_seek_far_from_a_keyframe_ends_exact_data() { test::add_device_rows(); }
  void a_seek_far_from_a_keyframe_ends_exact() {
    FETCH_DEVICE(device);
    const test::Scratch folder;
    const auto scene = [](int frame) {
      return frame == 0 || frame >= 898 ? numbered(frame % 20) : test::Scene();
    };
    const Camera camera = test::camera_of(LensModel::rectilinear, {1024, 576}, 90);
    Watched preview(device, test::record(test::project_of({camera}, {64, 32}), folder.path(),
                                         {".mp4", 900, scene, {.fastest = true, .keyframe_interval = 1000}}));
    QVERIFY(preview.settles());
    preview.seek(898);
    QVERIFY(preview.settles());
    QCOMPARE(number_of(preview.pictures.back()), 18);
  }

  void play_keeps_to_its_range_and_pauses_on_the_playhead_data() { test::add_device_rows(); }
  void play_keeps_to_its_range_and_pauses_on_the_playhead() {
    FETCH_DEVICE(device);
    Watched preview(device, clip_);
    preview.set_muted(true);
    QVERIFY(preview.settles());
    preview.set_range({{10, 23}});
    for (const int direction : {1, -1}) {
      preview.pictures.clear();
      preview.shuttle(direction);
      VERIFY_SOON(preview.pictures.size() > 20);
      std::set<int> seen;
      for (const Picture& picture : preview.pictures) {
        QCOMPARE(number_of(picture), preview.timeline().frame_at(picture.time));
        seen.insert(number_of(picture));
      }
      QVERIFY(seen.size() > 5 && *seen.begin() >= 10 && *seen.rbegin() < 23);
      preview.pause();
      QVERIFY(preview.settles());
      QCOMPARE(number_of(preview.pictures.back()), preview.frame());
    }
  }

  void a_drag_shows_its_newest_edit() {
    Watched preview(cpu_, clip_);
    QVERIFY(preview.settles());
    preview.pictures.clear();
    for (int i = 1; i <= 200; ++i) {
      preview.set_project(test::edited(
          *clip_, [&](Project& project) { project.cameras[0].correction.exposure_stops = 2.2 * i / 200; }));
    }
    QVERIFY(preview.settles());
    QCOMPARE_LE(preview.pictures.size(), 3U);
    QCOMPARE_LT(std::abs(colour_ahead(preview.pictures.back()).g - 60), 2.5);
  }

  void a_missing_source_is_named_and_the_rest_shows() {
    Watched preview(cpu_, test::edited(*clip_, [&](Project& project) {
                      project.sources[0].files = {scratch_ / "gone.mp4"};
                    }));
    const QSignalSpy problems(&preview, &Preview::problem_changed);
    QVERIFY(preview.settles());
    QVERIFY2(preview.problem().contains("gone.mp4"), qPrintable(preview.problem()));
    QCOMPARE(problems.size(), 1);
    QCOMPARE(colour_ahead(preview.pictures.back()).a, 0.0F);
    VERIFY_SOON(preview.sources().size() == 2 && preview.sources()[1].thumbnail);
    QVERIFY(!preview.sources()[0].thumbnail);

    preview.set_project(clip_);
    QVERIFY(preview.settles());
    QCOMPARE(preview.problem(), "");
    QCOMPARE(number_of(preview.pictures.back()), 0);
  }

  void a_device_out_of_memory_gives_one_message_and_recovers() {
    const auto device = std::make_shared<ScarceDevice>();
    Watched preview(device, clip_);
    const QSignalSpy problems(&preview, &Preview::problem_changed);
    preview.play();
    COMPARE_SOON(preview.problem(), "the GPU is out of memory");
    QVERIFY(!preview.playing());
    QTest::qWait(100);
    QCOMPARE(problems.size(), 1);

    device->full = false;
    preview.step(20);
    QVERIFY(preview.settles());
    QCOMPARE(preview.problem(), "");
    QCOMPARE(number_of(preview.pictures.back()), preview.frame());
  }

  void faces_are_uploaded_when_opengl_has_none_to_share() {
    Watched preview(cpu_, clip_);
    const auto canvas = std::make_shared<FullCanvas>();
    preview.set_canvas(canvas);
    QVERIFY(preview.settles());
    QCOMPARE_GT(canvas->requests.load(), 0);
    QVERIFY(!preview.uses_interop());
    QCOMPARE(number_of(preview.pictures.back()), 0);
  }

  void an_empty_project_and_a_rewind_leave_nothing_behind() {
    Watched preview(cpu_, clip_);
    QVERIFY(preview.settles());
    preview.seek(9);
    preview.play();
    preview.rewind();
    preview.set_project(std::make_shared<Project>());
    QVERIFY(preview.settles());
    QVERIFY(!preview.playing() && preview.frame() == 0 && preview.sources().empty());
    QCOMPARE(colour_ahead(preview.pictures.back()).a, 0.0F);
    QCOMPARE(preview.problem(), "");
  }

  void sound_keeps_step_with_the_transport() {
    // Each sample tells its time, so that a wrong place shows as a wrong value.
    const test::Scratch folder;
    const auto ramp = [next = 0](std::span<float> samples) mutable {
      for (float& sample : samples) sample = static_cast<float>(next++) / 96'000;
    };
    const auto project = test::record(
        test::project_of({test::camera_of(LensModel::equidistant, {64, 64}, 180)}, {128, 64}), folder.path(),
        {".mkv", kFrames, numbered, {.settings = {Codec::ffv1}, .sound = SoundTrack{48'000, 1, ramp}}});
    Source source = project->sources[0];
    source.offset_seconds = Rational(1, 5);
    SoundFollower follower(source, 48'000, 1);
    const Transport transport{.timeline = {.rate = 30, .frame_count = 30}, .speed = 1, .start_frame = 15};
    std::vector<float> samples(4800);
    const auto heard_at = [&](std::chrono::milliseconds instant) {
      follower.fill(transport, transport.start + instant, samples);
      return 2 * samples[0];
    };
    QCOMPARE_LT(std::abs(heard_at(0ms) - 0.7), 0.002);
    // A late call makes no gap.
    QCOMPARE_LT(std::abs(heard_at(120ms) - 0.8), 0.002);
    // Round the loop.
    QCOMPARE_LT(std::abs(heard_at(600ms) - 0.3), 0.002);
  }

 private:
  test::Scratch scratch_;
  std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);
  std::shared_ptr<const Project> clip_;
};

QTEST_GUILESS_MAIN(PreviewTest)
#include "preview_test.moc"
