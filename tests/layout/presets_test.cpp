#include <QFile>
#include <QTest>

#include "compute/core/error.h"
#include "compute/jobs/setup/preset_library.h"
#include "compute/stitch/coverage.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"

using namespace seamline;

namespace {

Project footage_of(int files, Size size) {
  Project project =
      test::project_of(std::vector(files, test::camera_of(LensModel::rectilinear, size, 60)), {64, 32});
  for (Source& source : project.sources) source.files = {"/takes/private.mp4"};
  return project;
}

}  // namespace

class PresetsTest : public QObject {
  Q_OBJECT

  test::Scratch config_;

 private slots:
  void initTestCase() { qputenv("XDG_CONFIG_HOME", (config_ / "config").c_str()); }

  void built_in_rigs_see_all_that_they_should_data() {
    QTest::addColumn<int>("files");
    QTest::addColumn<Size>("size");
    QTest::addColumn<int>("lowest");  // Degrees above the horizon.
    QTest::addColumn<int>("highest");
    QTest::newRow("dual-fisheye") << 1 << Size{1000, 2000} << -90 << 90;
    QTest::newRow("theta-s") << 1 << Size{1920, 1080} << -90 << 90;
    QTest::newRow("gear-360") << 1 << Size{3840, 1920} << -90 << 90;
    QTest::newRow("insta360") << 2 << Size{2880, 2880} << -90 << 90;
    QTest::newRow("kodak-sp360") << 1 << Size{1440, 1440} << -20 << 90;
    QTest::newRow("gopro-fusion") << 2 << Size{2704, 2624} << -80 << 80;
    QTest::newRow("ring") << 5 << Size{1920, 1080} << -15 << 15;
    QTest::newRow("ring-on-sides") << 5 << Size{1920, 1440} << -45 << 45;
    QTest::newRow("ring-and-top") << 5 << Size{1920, 1440} << -30 << 30;
    QTest::newRow("cube") << 6 << Size{1920, 1440} << -90 << 90;
    QTest::newRow("fisheye-ring") << 3 << Size{1000, 1000} << -85 << 85;
    QTest::newRow("equirect") << 1 << Size{2000, 1000} << -90 << 90;
  }
  void built_in_rigs_see_all_that_they_should() {
    QFETCH(int, files);
    QFETCH(Size, size);
    QFETCH(int, lowest);
    QFETCH(int, highest);
    Project project = footage_of(files, size);
    apply_preset(project, QTest::currentDataTag());
    validate(project);
    QCOMPARE(project.cameras.back().provenance, Provenance::guessed);
    for (int cell = 0; cell < 36 * 18; ++cell) {
      const int height = 85 - cell / 36 * 10;
      const glm::vec3 ray = test::equirect_direction({36, 18}, cell % 36, cell / 36);
      QVERIFY(height < lowest || height > highest || camera_at(project, 0, {ray.x, ray.y, ray.z}));
    }
  }

  void a_users_preset_is_kept_listed_applied_and_deleted() {
    const std::size_t built_in = presets().size();
    Project rig = footage_of(2, {800, 600});
    rig.cameras[1].orientation = {171.0, 2.0, -3.0};
    rig.cameras[1].correction.exposure_stops = 1.0;
    save_preset(rig, "Größer {0} 100%");
    QVERIFY_THROWS_EXCEPTION(Error, save_preset(rig, "Größer {0} 100%"));
    QCOMPARE(presets().size(), built_in + 1);
    const Preset own = presets().back();
    QVERIFY(own.own && own.name == "Größer {0} 100%");
    QFile file(config_ / ("config/seamline/presets/" + own.name + ".seamline"));
    QVERIFY(file.open(QIODevice::ReadOnly) && !file.readAll().contains("private"));

    Project other = footage_of(2, {400, 300});
    apply_preset(other, own.name);
    QVERIFY(other.cameras[1].orientation == rig.cameras[1].orientation);
    QCOMPARE(other.cameras[1].lens.focal_pixels, rig.cameras[1].lens.focal_pixels / 2);
    QCOMPARE(other.cameras[1].correction.exposure_stops.at(0), 0);

    delete_preset(own.name);
    QCOMPARE(presets().size(), built_in);
    QVERIFY_THROWS_EXCEPTION(Error, delete_preset(own.name));
    QVERIFY_THROWS_EXCEPTION(Error, delete_preset("cube"));
  }

  void unfit_names_are_refused() {
    for (const char* name : {"", "cube", "a/b", ".hidden", "two\nlines", "rig.pto"}) {
      QVERIFY_THROWS_EXCEPTION(Error, save_preset(footage_of(1, {80, 60}), name));
    }
  }
};

QTEST_GUILESS_MAIN(PresetsTest)
#include "presets_test.moc"
