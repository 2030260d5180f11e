#include "compute/jobs/export/export.h"

#include <atomic>
#include <limits>
#include <set>

#include "tests/jobs/clips.h"
#include "tests/support/devices.h"

using namespace seamline;
using test::Clips;
using test::panoramas_of;
namespace fs = std::filesystem;

namespace {

/// Counts allocations, and runs out of memory after `limit` of them.
class MeteredDevice : public Device {
 public:
  explicit MeteredDevice(std::shared_ptr<Device> device, int limit = std::numeric_limits<int>::max())
      : device_(std::move(device)), limit_(limit) {}

  [[nodiscard]] Backend backend() const override { return device_->backend(); }
  [[nodiscard]] std::string name() const override { return device_->name(); }
  std::shared_ptr<std::uint8_t> allocate(std::size_t bytes, Memory memory) override {
    if (++allocations > limit_) throw Error("out of memory");
    return device_->allocate(bytes, memory);
  }
  std::unique_ptr<Queue> make_queue() override { return device_->make_queue(); }
  std::shared_ptr<const std::uint64_t> make_texture(const TextureLayout& layout) override {
    return device_->make_texture(layout);
  }

  std::atomic<int> allocations = 0;

 private:
  std::shared_ptr<Device> device_;
  int limit_;
};

std::set<fs::path> files_in(const Clips& clips) {
  return {fs::directory_iterator(clips.path("")), {}};
}

Project grey_project(const Clips& clips, int frames) {
  Project project = panoramas_of({clips.numbered("in.raw", frames)});
  project.export_settings = {.pixels = PixelFormat::gray8, .range = ColourRange::full};
  return project;
}

}  // namespace

class ExportTest : public QObject {
  Q_OBJECT

  std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);

 private slots:
  void writes_every_frame_in_order_from_pools_data() { test::add_device_rows(); }
  void writes_every_frame_in_order_from_pools() {
    FETCH_DEVICE(device);
    const Clips clips;
    const auto metered = std::make_shared<MeteredDevice>(device);
    std::vector<std::int64_t> steps;
    const Progress progress{.on_step = [&](std::int64_t done, std::int64_t) { steps.push_back(done); }};
    const ExportResult result =
        export_project(metered, grey_project(clips, 250), {clips.path("out.raw")}, progress);
    QCOMPARE(result.frames, 250);
    QVERIFY(test::contents_of(clips.path("out.raw")) == test::contents_of(clips.path("in.raw")));
    QCOMPARE(steps.size(), 251U);
    QVERIFY(std::ranges::is_sorted(steps) && steps.back() == 250);
    QVERIFY2(metered->allocations < 50, qPrintable(QString::number(metered->allocations)));
  }

  void a_range_equals_that_part_of_the_whole_data() { test::add_device_rows(); }
  void a_range_equals_that_part_of_the_whole() {
    FETCH_DEVICE(device);
    const Clips clips;
    Project project =
        panoramas_of({clips.numbered("a.raw", 40), clips.numbered("b.raw", 250, Rational(90000, 1001))});
    project.export_settings.pixels = PixelFormat::gray8;
    project.sources[1].offset_seconds = Rational(-1, 7);
    for (Camera& camera : project.cameras) camera.lens = {LensModel::equidistant, 9};
    project.cameras[1].orientation.yaw_degrees = Curve({{0, 90}, {2, 270}});
    export_project(device, project, {clips.path("whole.raw")});
    const std::string whole = test::contents_of(clips.path("whole.raw"));
    QCOMPARE(whole.size(), 36 * Clips::kFrameBytes);

    for (const auto& [first, end] : {std::pair(0, 1), {7, 19}, {35, 36}, {30, 99}}) {
      export_project(device, project, {clips.path("part.raw"), Overwrite::allow, {first, end}});
      QVERIFY(test::contents_of(clips.path("part.raw")) ==
              whole.substr(first * Clips::kFrameBytes, (end - first) * Clips::kFrameBytes));
    }
    QVERIFY(test::refusal_of([&] {
              export_project(device, project, {clips.path("x.raw"), {}, {36}});
            }).ends_with("there is no frame 36; the frames are 0 to 35"));
  }

  void cancelling_leaves_the_earlier_file_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<int>("at");
    for (const char* name : {"out.raw", "out.mp4", "out%d.png"}) {
      for (const int at : {0, 9, 20}) QTest::addRow("%s at %d", name, at) << name << at;
    }
  }
  void cancelling_leaves_the_earlier_file() {
    QFETCH(QString, name);
    QFETCH(int, at);
    const Clips clips;
    const Project project = panoramas_of({clips.numbered("in.raw", 20)});
    const fs::path earlier = clips.path(QString(name).replace("%d", "1").toStdString());
    std::ofstream(earlier) << "earlier";
    const auto before = files_in(clips);
    std::stop_source stop;
    std::int64_t reached = 0;
    const Progress progress{stop.get_token(), [&](std::int64_t done, std::int64_t) {
                              reached = done;
                              if (done == at) stop.request_stop();
                            }};
    const ExportOptions options{clips.path(name.toStdString()), Overwrite::allow};
    QVERIFY_THROWS_EXCEPTION(Cancelled, export_project(cpu_, project, options, progress));
    QCOMPARE(reached, at);
    QVERIFY(files_in(clips) == before);
    QCOMPARE(test::contents_of(earlier), "earlier");
  }

  void running_out_of_memory_anywhere_leaves_nothing_data() { test::add_device_rows(); }
  void running_out_of_memory_anywhere_leaves_nothing() {
    FETCH_DEVICE(device);
    const Clips clips;
    const Project project = grey_project(clips, 8);
    const auto before = files_in(clips);
    int limit = 0;
    for (; limit < 100; ++limit) {
      const std::string error = test::refusal_of([&] {
        export_project(std::make_shared<MeteredDevice>(device, limit), project, {clips.path("out.raw")});
      });
      if (error == "(nothing was refused)") break;
      QVERIFY2(error.find("out of memory") != std::string::npos, error.c_str());
      QVERIFY(files_in(clips) == before);
    }
    QVERIFY(limit > 1);
    QVERIFY(test::contents_of(clips.path("out.raw")) == test::contents_of(clips.path("in.raw")));
  }

  void an_input_is_never_overwritten() {
    const Clips clips;
    Project project = panoramas_of({clips.numbered("in.raw", 3), clips.numbered("off.raw", 3)});
    project.cameras[1].enabled = false;
    project.sound.file = clips.path("sound.mkv");
    for (const char* name : {"sound.mkv", "project.seamline"}) std::ofstream(clips.path(name)) << "precious";
    fs::create_directory_symlink(clips.path(""), clips.path("here"));
    fs::create_symlink("in.raw", clips.path("soft.raw"));
    fs::create_symlink("project.seamline", clips.path("project.mp4"));
    fs::create_hard_link(clips.path("in.raw"), clips.path("hard.raw"));
    fs::create_hard_link(clips.path("in.raw"), clips.path("2.png"));

    for (const char* name : {"in.raw", "./in.raw", "here/here/in.raw", "soft.raw", "hard.raw", "off.raw",
                             "sound.mkv", "project.mp4", "%d.png"}) {
      const ExportOptions options{clips.path(name), Overwrite::allow, {}, clips.path("project.seamline")};
      const std::string error = test::refusal_of([&] { export_project(cpu_, project, options); });
      QVERIFY2(error.find("never overwritten") != std::string::npos, (name + (": " + error)).c_str());
    }
  }

  void cameras_that_share_no_time_are_refused() {
    const Clips clips;
    Project project = panoramas_of({clips.numbered("a.raw", 30), clips.numbered("b.raw", 30)});
    project.sources[1].offset_seconds = -1;
    QVERIFY(test::refusal_of([&] {
              export_project(cpu_, project, {clips.path("out.raw")});
            }).find("share no") != std::string::npos);
  }
};

QTEST_GUILESS_MAIN(ExportTest)
#include "export_test.moc"
