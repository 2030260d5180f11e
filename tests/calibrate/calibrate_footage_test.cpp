// Calibration of files: FFmpeg's fisheyes, rigs cut from photos, and real cameras.
#include <QDir>

#include "compute/calibrate/rig.h"
#include "compute/core/geometry.h"
#include "compute/jobs/analyses/calibrate_job.h"
#include "compute/jobs/setup/new_project.h"
#include "compute/project/project_file.h"
#include "tests/calibrate/rigs.h"
#include "tests/cli/workspace.h"
#include "tests/support/devices.h"

using namespace seamline;
using namespace seamline::test;

namespace {

Calibration calibrated(const QString& folder, const QStringList& patterns) {
  std::vector<std::filesystem::path> files;
  for (const QString& pattern : patterns) {
    const QFileInfo wanted(data_path("footage/" + folder + '/' + pattern));
    for (const QFileInfo& file : wanted.dir().entryInfoList({wanted.fileName()}))
      files.emplace_back(file.filePath().toStdString());
  }
  return calibrate(Device::open(DeviceChoice::cpu), new_project(files).project, {{.from_scratch = true}});
}

/// Off the axis, of a pixel this far from the lens's middle.
double degrees_at(const Camera& camera, double radius) {
  const calib::Eye eye(camera);
  return glm::degrees(std::acos(
      eye.ray(eye.lens().centre + eye.lens().shift + Point{radius, 0}).value_or(calib::Direction(-1)).z));
}

double degrees_apart(const Project& project, int first, int second) {
  return glm::degrees(calib::angle_between(rotation_of(project.cameras[first].orientation, 0)[2],
                                           rotation_of(project.cameras[second].orientation, 0)[2]));
}

}  // namespace

class CalibrateFootageTest : public QObject {
  Q_OBJECT

  Workspace work_;

  /// df.mp4 has two fisheyes of 195 degrees, and off.mp4 the same 6 pixels left and 4 up.
  void make_clips() {
    if (QFile::exists(work_.path("off.mp4"))) return;
    constexpr Size kSize{2048, 1024};
    QByteArray scene = "P5 2048 1024 255\n";
    for (int y = 0; y < kSize.height; ++y) {
      for (int x = 0; x < kSize.width; ++x)
        scene += static_cast<char>(static_cast<int>(255 * rubble(equirect_direction(kSize, x, y))));
    }
    work_.write("scene.pgm", scene);
    work_.ffmpeg(
        "-i scene.pgm -vf "
        "v360=e:dfisheye:h_fov=195:v_fov=195:w=1024:h=512,geq='p(X,Y)*lt(hypot(mod(X,512)-255.5,Y-255.5),256)"
        "' df.png");
    work_.ffmpeg("-loop 1 -i df.png -frames:v 8 -pix_fmt yuv420p df.mp4");
    work_.ffmpeg("-loop 1 -i df.png -frames:v 8 -vf crop=1018:508:6:4,pad=1024:512 -pix_fmt yuv420p off.mp4");
  }

  [[nodiscard]] Project opened(const QString& name) const {
    return open_project(work_.path(name).toStdString()).project;
  }

 private slots:
  void a_template_is_refined_for_another_unit_data() { add_device_names(); }
  void a_template_is_refined_for_another_unit() {
    REQUIRE_PROGRAM("ffmpeg");
    FETCH_DEVICE_OPTION();
    make_clips();
    work_.seamline("new df.mp4 -o df.seamline --overwrite");
    QCOMPARE(work_.json("calibrate df.seamline" + device).value("calibration")["frames"].toInt(), 3);
    const Project stock = opened("df.seamline");
    for (const double radius : {120, 236})
      VERIFY_BELOW(std::abs(degrees_at(stock.cameras[0], radius) - 97.5 * radius / 256), 0.4);

    work_.seamline("new off.mp4 --template df.seamline -o off.seamline --overwrite");
    const QJsonValue report =
        work_.json("calibrate off.seamline -o fitted.seamline --overwrite" + device).value("calibration");
    VERIFY_ABOVE(report["error_before_pixels"].toDouble(), 10);
    VERIFY_BELOW(report["error_pixels"].toDouble(), 0.5);
    const Project fitted = opened("fitted.seamline");
    for (int i = 0; i < 2; ++i) {
      VERIFY_BELOW(
          length(fitted.cameras[i].lens.shift_pixels - stock.cameras[i].lens.shift_pixels - Point{-6, -4}),
          0.5);
      VERIFY_BELOW(std::abs(fitted.cameras[i].crop.left - stock.cameras[i].crop.left + 6), 0.5);
    }
    QVERIFY(work_.seamline("calibrate fitted.seamline --points-only").contains("held-out points (was"));
  }

  void a_failure_leaves_the_project_as_it_was() {
    REQUIRE_PROGRAM("ffmpeg");
    work_.ffmpeg("-f lavfi -i testsrc2=s=320x240 -frames:v 1 a.png");
    work_.ffmpeg("-f lavfi -i mandelbrot=s=320x240 -frames:v 1 b.png");
    work_.seamline("new a.png b.png -o odd.seamline");
    const QByteArray before = work_.read("odd.seamline");
    const Outcome outcome = work_.attempt("calibrate odd.seamline");
    QCOMPARE(outcome.status, 1);
    QVERIFY2(outcome.err.contains("0 (a.png) and 1 (b.png)") && outcome.err.count('\n') == 1, outcome.err);
    QCOMPARE(work_.read("odd.seamline"), before);
  }

  void a_clicked_point_is_refined_from_the_footage_data() { add_device_rows(); }
  void a_clicked_point_is_refined_from_the_footage() {
    REQUIRE_PROGRAM("ffmpeg");
    FETCH_DEVICE(device);
    make_clips();
    const Project project =
        new_project(std::array{std::filesystem::path(work_.path("df.mp4").toStdString())}).project;
    // A quarter turn lies 236.3 pixels from each lens's middle, and the two are mirror images there.
    const ControlPoint exact{{0, {255.5 + 236.3, 255.5}}, {1, {767.5 - 236.3, 255.5}}};
    ControlPoint clicked = exact;
    clicked.second.pixel = clicked.second.pixel + Point{2, 3};
    VERIFY_BELOW(length(refine_control_point(device, project, clicked).value_or(clicked).second.pixel -
                        exact.second.pixel),
                 0.7);
  }

  void rigs_cut_from_photos_are_found_to_half_a_pixel() {
    REQUIRE_DATA();
    std::vector<Panorama> photos;
    for (const QFileInfo& file : QDir(data_path("panoramas")).entryInfoList({"*.jpg"}))
      photos.emplace_back(file.filePath().toStdString());
    QVERIFY(!photos.empty());
    for (int seed = 100; seed < 111; ++seed) {
      const Project truth = random_rig(seed, 2 + seed % 11, 720);
      const Calibration result =
          calibrate_stills(told_nothing(truth), photograph(truth, photos[seed % photos.size()]));
      VERIFY_BELOW(disagreement(truth, result.project), 0.5);
    }
  }

  void real_lens_pairs_stay_back_to_back_data() {
    QTest::addColumn<QString>("pattern");
    QTest::newRow("fusion-mountain") << "*.JPG";
    QTest::newRow("fusion-forest") << "*img1.jpg";
    QTest::newRow("theta-video") << "*.m4v";
    QTest::newRow("theta-hike") << "*.jpg";
  }
  void real_lens_pairs_stay_back_to_back() {
    REQUIRE_DATA();
    QFETCH(QString, pattern);
    const auto [solved, report] = calibrated(QTest::currentDataTag(), {pattern});
    VERIFY_ABOVE(degrees_apart(solved, 0, 1), 178.5);
    for (const Camera& camera : solved.cameras)
      VERIFY_BELOW(std::abs(2 * degrees_at(camera, 0.485 * (camera.crop.right - camera.crop.left)) - 192),
                   10);
    VERIFY_ABOVE(report.held_out_points, 12);
    VERIFY_BELOW(report.error_without_parallax_pixels, 1);
  }

  void the_middle_of_a_theta_agrees_with_its_chart_calibration() {
    REQUIRE_DATA();
    // Both published lenses put 45 degrees at 222 pixels.
    VERIFY_BELOW(std::abs(degrees_at(calibrated("theta-hike", {"*.jpg"}).project.cameras[0], 222) - 45), 1.5);
  }

  void the_bridge_agrees_with_ptgui() {
    REQUIRE_DATA();
    const Project solved = calibrated("bridge", {"Media/*.jpg"}).project;
    VERIFY_BELOW(std::abs(degrees_apart(solved, 0, 1) - 119.3), 1.5);
    VERIFY_BELOW(std::abs(degrees_apart(solved, 1, 2) - 119.3), 1.5);
  }

  void the_hall_agrees_with_basalt() {
    REQUIRE_DATA();
    const Project solved =
        calibrated("hall-4fisheye", {"cam0/0.jpg", "cam1/0.jpg", "cam2/0.jpg", "cam3/0.jpg"}).project;
    for (int i = 0; const double degrees : {179.6, 89.6, 90.3})
      VERIFY_BELOW(std::abs(degrees_apart(solved, 0, ++i) - degrees), 1);
    VERIFY_BELOW(length(solved.cameras[1].lens.shift_pixels - Point{-15.0, 18.5}), 5);
  }

  void the_market_is_in_hugins_order() {
    REQUIRE_DATA();
    const Project solved = calibrated("market-25", {"*.JPG"}).project;
    const Project hugin = open_project(data_path("footage/market-25/market.pto").toStdString()).project;
    // The photographer moved, so this checks the order and not the last degrees.
    for (int i = 1; i < 25; ++i)
      VERIFY_BELOW(std::abs(degrees_apart(solved, 0, i) - degrees_apart(hugin, 0, i)), 12);
  }
};

QTEST_GUILESS_MAIN(CalibrateFootageTest)
#include "calibrate_footage_test.moc"
