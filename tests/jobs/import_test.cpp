#include <QTest>

#include "compute/core/error.h"
#include "compute/core/geometry.h"
#include "compute/jobs/setup/new_project.h"
#include "compute/jobs/setup/presets.h"
#include "compute/jobs/setup/rig.h"
#include "compute/jobs/setup/template.h"
#include "tests/jobs/clips.h"
#include "tests/support/scene.h"
#include "tests/support/tools.h"

using namespace seamline;
using Paths = std::vector<std::filesystem::path>;

namespace {

/// To ten degrees, from -170 to 180.
long nearest(const Curve& degrees) {
  const long tens = std::lround(degrees.at(0) / 10);
  return 10 * (tens == -18 ? 18 : tens);
}

/// Each camera as "lens yaw roll", with a circular crop as "circle".
QString summary(const Project& project) {
  QStringList cameras;
  for (const Camera& camera : project.cameras) {
    const char* lens = camera.crop.shape == CropShape::circle            ? "circle"
                       : camera.lens.model == LensModel::equirectangular ? "panorama"
                                                                         : "frame";
    cameras << QString("%1 %2 %3")
                   .arg(lens)
                   .arg(nearest(camera.orientation.yaw_degrees))
                   .arg(nearest(camera.orientation.roll_degrees));
  }
  return cameras.join(", ");
}

}  // namespace

class ImportTest : public QObject {
  Q_OBJECT

  test::Clips clips_;

  std::filesystem::path picture(const std::string& name, const QString& size, const QString& luma) {
    test::ffmpeg({"-f", "lavfi", "-i", QString("nullsrc=s=%1:d=0.3,format=gray,geq='%2'").arg(size, luma),
                  "-pix_fmt", "yuv420p", clips_.path(name).c_str()});
    return clips_.path(name);
  }

  Paths plain_files(int count) {
    Paths files;
    for (int i = 0; i < count; ++i) files.push_back(clips_.numbered(std::to_string(i) + ".raw", 2).files[0]);
    return files;
  }

  const ImportOptions plain_{.format = {.pixels = PixelFormat::gray8, .size = test::kClipSize}};

 private slots:
  void guesses_from_the_picture_data() {
    QTest::addColumn<QString>("size");
    QTest::addColumn<QString>("luma");
    QTest::addColumn<QString>("expected");
    const QString two = "lt(hypot(mod(X,128)-63.5,%1),64)*(%2)";
    const QString pair = "circle 0 0, circle 180 0";
    QTest::newRow("two circles") << "256x128" << two.arg("Y-63.5", "80+X/2") << pair;
    QTest::newRow("at night") << "256x128" << two.arg("Y-63.5", "14+mod(X,5)") << pair;
    QTest::newRow("fading in") << "256x128" << two.arg("Y-63.5", "N*25") << pair;
    QTest::newRow("letterboxed") << "256x144" << two.arg("Y-71.5", "150") << pair;
    QTest::newRow("squeezed") << "256x144" << two.arg("(Y-71.5)*8/9", "150") << pair;
    QTest::newRow("theta") << "256x144" << two.arg("Y-63.5", "150") << "circle 0 90, circle 180 -90";
    QTest::newRow("one circle") << "256x128"
                                << "150*lt(hypot(X-127.5,Y-63.5),62)"
                                << "circle 0 0";
    QTest::newRow("panorama") << "256x128"
                              << "60+X/2"
                              << "panorama 0 0";
    QTest::newRow("dark poles") << "256x128"
                                << "200*pow(sin(PI*Y/H),4)"
                                << "panorama 0 0";
    QTest::newRow("black") << "256x128"
                           << "0"
                           << "panorama 0 0";
    QTest::newRow("ordinary") << "256x144"
                              << "60+X/2"
                              << "frame 0 0";
  }
  void guesses_from_the_picture() {
    REQUIRE_PROGRAM("ffmpeg");
    QFETCH(QString, size);
    QFETCH(QString, luma);
    const Project project = new_project(Paths{picture("clip.mp4", size, luma)}).project;
    QTEST(summary(project), "expected");
    QCOMPARE(project.sources.size(), 1U);
  }

  void guesses_real_cameras_data() {
    QTest::addColumn<QString>("files");
    QTest::addColumn<QString>("expected");
    const QString pair = "circle 0 0, circle 180 0";
    QTest::newRow("theta") << "footage/theta-video/theta1.m4v"
                           << "circle 0 90, circle 180 -90";
    QTest::newRow("insv") << "footage/insv/sample.insv" << pair;
    QTest::newRow("fusion") << "footage/fusion-mountain/GF075169.JPG footage/fusion-mountain/GB075169.JPG"
                            << pair;
    QTest::newRow("theta halves") << "footage/theta-hike/front_hike.jpg footage/theta-hike/back_hike.jpg"
                                  << "circle 0 90, circle 180 -90";
    QTest::newRow("hall")
        << QString("%10/0.jpg %11/0.jpg %12/0.jpg %13/0.jpg").replace("%1", "footage/hall-4fisheye/cam")
        << "circle 0 0, circle 90 0, circle 180 0, circle -90 0";
    // The first is too dark to show its rim.
    QTest::newRow("bridge")
        << QString("%1A.0001.jpg %1B.0001.jpg %1C.0001.jpg").arg("footage/bridge/Media/Camera")
        << "circle 0 0, circle 120 0, circle -120 0";
    QTest::newRow("market") << "footage/market-25/P1060369.JPG"
                            << "frame 0 0";
    QTest::newRow("river") << "panoramas/rhein3_rodenkirchen.jpg"
                           << "panorama 0 0";
    QTest::newRow("sunrise") << "panoramas/spruit_sunrise_4k.jpg"
                             << "panorama 0 0";
  }
  void guesses_real_cameras() {
    REQUIRE_DATA();
    QFETCH(QString, files);
    Paths paths;
    for (const QString& file : files.split(' ')) paths.emplace_back(test::data_path(file).toStdString());
    QTEST(summary(new_project(paths).project), "expected");
  }

  void the_default_size_keeps_the_detail() {
    QCOMPARE(new_project(plain_files(1), plain_).project.output.size, test::kClipSize);
    ImportOptions options = plain_;
    options.template_name = "dual-fisheye";
    // Circles of 32 pixels across 195 degrees make 59 around.
    QCOMPARE(new_project(plain_files(1), options).project.output.size, (Size{60, 30}));
  }

  void files_dropped_one_by_one_make_the_same_ring() {
    const Paths files = plain_files(4);
    const Project together = new_project(files, plain_).project;
    QCOMPARE(summary(together), "frame 0 0, frame 90 0, frame 180 0, frame -90 0");
    Project grown = add_inputs({}, std::span(files).first(1), plain_).project;
    for (const auto& file : files) grown = add_inputs(grown, Paths{files[0], file}, plain_).project;
    QCOMPARE(summary(grown), summary(together));
    QVERIFY(grown == together);
  }

  void an_edited_rig_keeps_its_cameras() {
    const Paths files = plain_files(3);
    Project project = new_project(std::span(files).first(2), plain_).project;
    project.cameras[1].orientation.yaw_degrees = 120.0;
    project.cameras[0].lens.focal_pixels = 23;
    const Project grown = add_inputs(project, files, plain_).project;
    QCOMPARE(summary(grown), "frame 0 0, frame 120 0, frame -120 0");
    QVERIFY(grown.cameras[0] == project.cameras[0] && grown.cameras[1] == project.cameras[1]);
    QCOMPARE(grown.cameras[2].lens.focal_pixels, 23);
  }

  void an_undescribed_raw_file_can_wait() {
    QVERIFY_THROWS_EXCEPTION(Error, static_cast<void>(new_project(plain_files(1))));
    Project project = new_project(plain_files(1), {.keep_undescribed_raw = true}).project;
    fit_cameras(project, 0, {768, 512});
    QCOMPARE(project.cameras[0].size, (Size{768, 512}));
    QVERIFY(std::abs(fov_degrees(project.cameras[0], 768) - 90) < 1e-6);
    QCOMPARE(project.output.size, detail_size(project, project.output));
  }

  void a_template_scales_to_the_footage() {
    Project model = test::panoramas_of({{.files = {"dummy.jpg"}}});
    Camera& large = model.cameras[0];
    large = {
        .size = {256, 128},
        .lens = {.focal_pixels = 50, .shift_pixels = {-9, 4}, .shear_pixels = {2, 1}, .radial = {0, 0.02, 0}},
        .orientation = {20.0, -5.0, 3.0},
        .crop = {CropShape::circle, 40, 200, -16, 144},
        .masks = {{.points = {{-0.5, -0.5}, {255.5, -0.5}, {127.5, 127.5}}}},
        .correction = {.exposure_stops = 1.0}};
    Project project = new_project(plain_files(1), plain_).project;
    apply_template(project, model);

    const Camera& small = project.cameras[0];
    QVERIFY(small.crop == (Crop{CropShape::circle, 10, 50, -4, 36}));
    QVERIFY(small.masks[0].points[2] == (Point{31.5, 31.5}));
    QCOMPARE(small.correction.exposure_stops.at(0), 0);
    const Vector ray = normalised(Vector{0.6, -0.3, 0.5});
    Point in_large;
    Point in_small;
    QVERIFY(kernels::project(camera_geometry(model, 0, 0), ray, in_large));
    QVERIFY(kernels::project(camera_geometry(project, 0, 0), ray, in_small));
    QCOMPARE(in_small.x + 0.5, (in_large.x + 0.5) / 4);
    QCOMPARE(in_small.y + 0.5, (in_large.y + 0.5) / 4);

    Project three = new_project(plain_files(3), plain_).project;
    QVERIFY_THROWS_EXCEPTION(Error, apply_template(three, model));
    QVERIFY_THROWS_EXCEPTION(Error, apply_template(project, three));
    QVERIFY_THROWS_EXCEPTION(Error, apply_preset(three, "dual-fisheye"));
  }

  void splitting_and_removing_keep_sources_and_sound() {
    Project project = new_project(plain_files(3), plain_).project;
    project.sound = {SoundChoice::camera, 2};
    split_into_two_lenses(project, 1);
    QCOMPARE(summary(project), "frame 0 0, circle 120 0, circle -60 0, frame -120 0");
    QCOMPARE(project.sound.camera, 3);
    remove_camera(project, 1);
    QCOMPARE(project.sources.size(), 3U);
    remove_camera(project, 1);
    QCOMPARE(project.sources[project.cameras[project.sound.camera].source].files[0].filename(), "2.raw");
    remove_camera(project, 1);
    QCOMPARE(project.sound.choice, SoundChoice::automatic);
    QCOMPARE(project.sources.size(), 1U);
    validate(project);
  }

  void too_many_cameras_are_refused() {
    QCOMPARE(new_project(plain_files(64), plain_).project.cameras.size(), 64U);
    QVERIFY_THROWS_EXCEPTION(Error, static_cast<void>(new_project(plain_files(65), plain_)));
  }
};

QTEST_GUILESS_MAIN(ImportTest)
#include "import_test.moc"
