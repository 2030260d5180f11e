#include "compute/demo/demo.h"

#include <glm/trigonometric.hpp>

#include "compute/demo/courtyard.h"
#include "compute/demo/motion.h"
#include "compute/demo/plate.h"
#include "compute/demo/soundscape.h"
#include "compute/media/read/source_reader.h"
#include "compute/project/project_file.h"
#include "compute/stitch/stitcher.h"
#include "tests/support/devices.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

using namespace seamline;
namespace fs = std::filesystem;

namespace {

constexpr demo::Options kSmall{.camera_size = {300, 480}, .frames = 12};
constexpr demo::Options kTiny{.camera_size = {30, 48}, .frames = 2};
const Output kPanorama{.size = {960, 480}};

/// Between two RGBA panoramas, weighted by area.
double psnr(const ImageView& a, const ImageView& b) {
  const auto [width, height] = a.format.size;
  double error = 0;
  double weight = 0;
  for (int y = 0; y < height; ++y) {
    const double area = std::sin(kernels::kPi * (y + 0.5) / height);
    for (int i = 0; i < 4 * width; ++i) {
      if (i % 4 != 3) error += area * std::pow(a.row(0, y)[i] - b.row(0, y)[i], 2);
    }
    weight += area * 3 * width;
  }
  return 10 * std::log10(255.0 * 255 * weight / error);
}

Image stitched(const std::shared_ptr<Device>& device, const Project& project, std::span<const Image> frames) {
  const Image target = Image::allocate(device, {kPanorama.size});
  Stitcher stitcher(device);
  stitcher.stitch(project, kPanorama, 0, frames, target);
  stitcher.queue().wait();
  return to_host(device, target);
}

}  // namespace

class DemoTest : public QObject {
  Q_OBJECT

  test::Scratch folder_;
  Project project_;

  [[nodiscard]] QString file(const char* name) const { return QString::fromStdString(folder_ / name); }

 private slots:
  void initTestCase() { project_ = open_project(demo::write(folder_.path(), kSmall)).project; }

  void writes_its_files_and_the_true_rig() {
    QCOMPARE(folder_.file_count(), 8);
    QVERIFY(open_project(folder_ / "truth-rig.seamline").project == project_);
    QVERIFY(project_.cameras == demo::rig(kSmall.camera_size).cameras);
    const double baseline = length(project_.cameras[0].position_metres - project_.cameras[2].position_metres);
    QVERIFY(std::abs(baseline - 0.06) < 0.001);
  }

  void writes_ordinary_videos() {
    REQUIRE_PROGRAM("ffprobe");
    for (const Source& source : project_.sources) {
      const test::Outcome probed = test::run(
          "ffprobe", {"-v", "error", "-show_entries", "stream=codec_name,width,height,duration,channels",
                      "-of", "csv=p=0", QString::fromStdString(source.files.front())});
      QCOMPARE(probed.out, "h264,300,480,0.500000\naac,2,0.500000\n");
    }
  }

  void the_ball_is_heard_as_it_lands() {
    REQUIRE_PROGRAM("ffmpeg");
    const QByteArray bytes = test::ffmpeg({"-i", file("camera-1.mp4"), "-ac", "1", "-f", "f32le", "-"});
    const std::span samples(reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float));
    const auto loud = std::ranges::find_if(samples, [](float sample) { return std::abs(sample) > 0.2F; });
    const float seconds = static_cast<float>(loud - samples.begin()) / demo::kSampleRate;
    QVERIFY2(std::abs(demo::ball_centre(seconds).y - demo::kBallRadius) < 0.01F,
             qPrintable(QString::number(seconds)));
  }

  void the_sound_never_clips() {
    for (const Camera& camera : project_.cameras) {
      const auto [low, high] = std::ranges::minmax(demo::soundscape(camera.orientation.yaw_degrees.at(0)));
      QVERIFY(low > -0.8F && high > 0.2F && high < 0.8F);
    }
  }

  void the_written_truth_is_the_generators() {
    REQUIRE_PROGRAM("ffmpeg");
    const demo::Picture truth = demo::film_panorama(project_, {.size = {480, 240}});
    const QByteArray rgba =
        test::ffmpeg({"-i", file("truth-panorama.png"), "-f", "rawvideo", "-pix_fmt", "rgba", "-"});
    QCOMPARE(rgba.size(), 480 * 240 * 4);
    QVERIFY(std::memcmp(rgba.data(), truth.rgba.data(), rgba.size()) == 0);

    const std::string header = "Pf\n480 240\n-1.0\n";
    const std::string pfm = test::contents_of(folder_ / "truth-distance.pfm");
    QVERIFY(pfm.starts_with(header));
    QCOMPARE(pfm.size(), header.size() + truth.distance_metres.size() * sizeof(float));
    // The first row in the file looks straight down, and the last at the sky.
    float metres = 0;
    std::memcpy(&metres, &pfm[header.size()], sizeof metres);
    QVERIFY(std::abs(metres - 1.6F) < 0.001F);
    std::memcpy(&metres, &pfm[pfm.size() - sizeof metres], sizeof metres);
    QVERIFY(std::isinf(metres));
  }

  void distances_are_those_of_the_ground_and_the_ball() {
    const demo::Picture truth = demo::film_panorama(project_, {.size = {360, 180}});
    for (std::size_t y = 125; y < 180; ++y) {
      const double expected = 1.6 / std::sin(glm::radians(static_cast<double>(y) + 0.5 - 90));
      for (std::size_t x = 0; x < 360; ++x)
        QVERIFY(std::abs(truth.distance_metres[y * 360 + x] - expected) < 0.002);
    }
    const glm::vec3 ball = demo::ball_centre(0) - demo::kRigCentre;
    const auto x = static_cast<std::size_t>(180 + glm::degrees(std::atan2(ball.x, ball.z)));
    const auto y = static_cast<std::size_t>(90 - glm::degrees(std::asin(ball.y / length(ball))));
    QVERIFY(std::abs(truth.distance_metres[y * 360 + x] - (length(ball) - demo::kBallRadius)) < 0.01F);
  }

  void redrawing_what_moves_equals_drawing_afresh() {
    const Project rig = demo::rig({150, 240});
    for (int camera = 0; camera < 4; ++camera) {
      demo::Plate plate(demo::camera_optics(rig, camera, 0), demo::Moment(0));
      for (int frame = 13; frame <= demo::kLoopFrames; frame += 26) {
        const Rational time(frame, demo::kFrameRate);
        plate.advance(demo::Moment(time.to_double()));
        QVERIFY(plate.picture().rgba == demo::film_camera(rig, camera, time).rgba);
      }
    }
  }

  void the_loop_closes() {
    const Project rig = demo::rig({150, 240});
    const demo::Picture first = demo::film_camera(rig, 0);
    const auto after = [&](double seconds) {
      return psnr(first.view(), demo::film_camera(rig, 0, Rational::from_seconds(seconds)).view());
    };
    QVERIFY(after(demo::kLoopSeconds - 1e-4) > after(1.0 / demo::kFrameRate) + 10);
  }

  void stitches_to_the_truth_data() { test::add_device_rows(); }
  void stitches_to_the_truth() {
    FETCH_DEVICE(device);
    const Rational time(kSmall.frames - 1, demo::kFrameRate);
    std::vector<Image> frames;
    for (const Source& source : project_.sources)
      frames.push_back(SourceReader(device, source).read(time).image);
    const demo::Picture truth = demo::film_panorama(project_, kPanorama, time);
    const auto quality = [&](const auto& spoil) {
      Project project = project_;
      spoil(project);
      return psnr(stitched(device, project, frames).view(), truth.view());
    };
    const double whole = quality([](Project&) {});
    qInfo("%.2f dB", whole);
    QVERIFY(whole > 28);
    // Each part of the calibration is needed.
    QVERIFY(quality([](Project& project) { project.stitch_distance_metres = 0.0; }) < whole - 0.3);
    QVERIFY(quality([](Project& project) { project.cameras[1].correction = {}; }) < whole - 1);
    QVERIFY(quality([](Project& project) { project.cameras[1].orientation = {90.0, 0.0, 0.0}; }) < whole - 1);
  }

  void refuses_to_overwrite_unless_told() {
    const test::Scratch scratch;
    const fs::path mine = scratch.write("camera-2.mp4", "mine");
    VERIFY_REFUSED("camera-2.mp4: it already exists", demo::write(scratch.path(), kTiny));
    QCOMPARE(scratch.file_count(), 1);
    QVERIFY(test::contents_of(mine) == "mine");
    VERIFY_REFUSED("cannot make the folder", demo::write(mine / "below", kTiny));

    demo::Options options = kTiny;
    options.overwrite = true;
    demo::write(scratch.path(), options);
    QCOMPARE(scratch.file_count(), 8);
    QCOMPARE(probe({{mine}}).frame_count(), kTiny.frames);
  }

  void a_stop_at_any_step_changes_nothing() {
    const test::Scratch scratch;
    const fs::path earlier = scratch.write(demo::kProjectName, "earlier");
    demo::Options options = kTiny;
    options.overwrite = true;
    for (const int last_step : {1, 4, 8}) {
      const std::stop_source stop;
      int steps = 0;
      const Progress progress{stop.get_token(), [&](std::int64_t, std::int64_t) {
                                if (++steps == last_step) std::stop_source(stop).request_stop();
                              }};
      QVERIFY_THROWS_EXCEPTION(Cancelled, demo::write(scratch.path(), options, progress));
      QCOMPARE(scratch.file_count(), 1);
      QVERIFY(test::contents_of(earlier) == "earlier");
    }
  }

  void a_moved_folder_of_any_name_opens() {
    const test::Scratch scratch;
    demo::write(scratch / "my trip:é 100%d", kTiny);
    fs::rename(scratch / "my trip:é 100%d", scratch / "moved");
    for (const Source& source : open_project(scratch / "moved" / demo::kProjectName).project.sources) {
      QVERIFY(probe(source).format.size == kTiny.camera_size);
    }
  }
};

QTEST_GUILESS_MAIN(DemoTest)
#include "demo_test.moc"
