// Levelling, on scenes that are level by construction and then tilted by known angles.
#include <QTest>
#include <fstream>
#include <glm/gtc/noise.hpp>
#include <glm/trigonometric.hpp>

#include "compute/core/geometry.h"
#include "compute/jobs/analyses/level_job.h"
#include "compute/jobs/setup/new_project.h"
#include "compute/layout/stance.h"
#include "tests/support/devices.h"
#include "tests/support/scene.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"

using namespace seamline;

namespace {

constexpr Size kPanorama{1536, 768};

/// Houses of many heights round a square, under a blue sky.
glm::vec3 square(const glm::vec3& direction) {
  const glm::vec3 wall = direction / std::max(std::abs(direction.x), std::abs(direction.z));
  const float along = 6 * (wall.x - wall.z);
  if (wall.y > 0.15F) return glm::vec3(0.36F, 0.33F, 0.28F) + 0.1F * glm::perlin(30.0F * direction);
  if (wall.y < -0.4F - 0.15F * std::sin(7 * std::floor(along))) return {0.45F, 0.65F, 0.95F};
  const float windows = glm::smoothstep(0.2F, 0.5F, std::sin(9.4F * along)) *
                        glm::smoothstep(-0.6F, -0.3F, std::sin(35 * wall.y));
  return glm::vec3(0.8F, 0.6F, 0.45F) * (0.8F + 0.2F * std::sin(3 * std::floor(along))) *
         (1 - 0.6F * windows);
}

/// Detail that runs every way, lit from one side, and crossed by one slanted pole.
glm::vec3 blotches(const glm::vec3& direction) {
  const float off_pole = std::abs(glm::dot(direction, glm::normalize(glm::vec3(1, 0.3F, 0))));
  const float pole = direction.z > 0.85F ? glm::smoothstep(0.02F, 0.03F, off_pole) : 1;
  const float grey = 0.4F + 0.1F * direction.x + 0.15F * glm::perlin(9.0F * direction + 3.3F) +
                     0.1F * glm::perlin(31.0F * direction);
  return pole * grey * glm::vec3(1, 0.95F, 0.85F);
}

double degrees_between(const glm::dvec3& a, const glm::dvec3& b) {
  return glm::degrees(2 * std::asin(std::min(1.0, glm::distance(a, b) / 2)));
}

/// For a project whose one camera is a level panorama.
double lean_of(const Project& project, const Levelling& levelling) {
  return degrees_between(
      (rotation_of(levelling.horizon, 0) * rotation_of(project.cameras[0].orientation, 0))[1], {0, 1, 0});
}

/// Cameras at these yaws, pitches and rolls, all turned by `whole`.
Project rig_of(const std::vector<glm::dvec3>& poses, const Orientation& whole = {}) {
  std::vector<Camera> cameras;
  for (const glm::dvec3& pose : poses) {
    const glm::dvec3 turned = angles_of(rotation_of(whole, 0) * rotation_of({pose.x, pose.y, pose.z}, 0));
    cameras.push_back(test::camera_of(LensModel::equidistant, {400, 300}, 100, turned));
  }
  return test::project_of(cameras, {64, 32});
}

}  // namespace

class LevelTest : public QObject {
  Q_OBJECT

  test::Scratch folder_;
  std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);
  Project square_, blotches_;

  Project panorama_of(const std::string& name, const test::Scene& scene) {
    const ImageFormat format{kPanorama, PixelFormat::rgba};
    const Image picture =
        test::paint(format, [&](int x, int y) { return scene(test::equirect_direction(kPanorama, x, y)); });
    std::ofstream file(folder_ / name, std::ios::binary);
    for (int y = 0; y < kPanorama.height; ++y) {
      file.write(reinterpret_cast<const char*>(picture.view().row(0, y)), format.row_bytes(0));
    }
    Project project =
        test::project_of({test::camera_of(LensModel::equirectangular, kPanorama, 360)}, {64, 32});
    project.sources = {{.files = {folder_ / name}, .format = {.pixels = format.pixels, .size = kPanorama}}};
    return project;
  }

 private slots:
  void initTestCase() {
    square_ = panorama_of("square.raw", square);
    blotches_ = panorama_of("blotches.raw", blotches);
  }

  void buildings_are_stood_upright_data() { test::add_device_rows(); }
  void buildings_are_stood_upright() {
    FETCH_DEVICE(device);
    for (const Orientation& tilt : {Orientation{20.0, 2.0, -1.0}, Orientation{-70.0, -25.0, 18.0},
                                    Orientation{10.0, 6.0, 97.0}, Orientation{0.0, -9.0, 175.0}}) {
      Project project = square_;
      project.cameras[0].orientation = tilt;
      const Levelling levelling = find_level(device, project);
      qInfo("off by %.2f degrees", lean_of(project, levelling));
      QVERIFY(lean_of(project, levelling) < 0.3);
      QCOMPARE(levelling.evidence, LevelEvidence::lines);
      // The camera's own direction is the front.
      QVERIFY(degrees_between((rotation_of(levelling.horizon, 0) * rotation_of(tilt, 0))[2], {0, 0, 1}) <
              0.3);
    }
  }

  void a_level_rig_stays_exactly_level() {
    QVERIFY(find_level(cpu_, square_).horizon == Orientation{});
    const Levelling levelling = find_level(cpu_, blotches_);
    QVERIFY2(levelling.horizon == Orientation{},
             (summary_of(levelling) + std::to_string(levelling.confidence)).c_str());
    QCOMPARE(levelling.evidence, LevelEvidence::rig);
  }

  void without_evidence_the_users_horizon_and_front_stay() {
    Project project = blotches_;
    project.horizon = {40.0, 7.0, -12.0};
    QVERIFY(find_level(cpu_, project, {.keep_front = true}).horizon == project.horizon);
  }

  void without_evidence_a_found_rig_stands_as_its_cameras_do() {
    Project project = blotches_;
    project.cameras[0].orientation = {40.0, 7.0, -12.0};
    project.cameras[0].provenance = Provenance::measured;
    QVERIFY(lean_of(project, find_level(cpu_, project)) < 0.01);
  }

  void photographs_are_levelled_data() {
    QTest::addColumn<QString>("file");
    QTest::newRow("river") << "panoramas/rhein3_rodenkirchen.jpg";
    QTest::newRow("sunrise") << "panoramas/spruit_sunrise_4k.jpg";
  }
  void photographs_are_levelled() {
    REQUIRE_DATA();
    QFETCH(QString, file);
    Project project =
        new_project(std::array{std::filesystem::path(test::data_path(file).toStdString())}).project;
    project.cameras[0].provenance = Provenance::given;
    QVERIFY(find_level(cpu_, project).horizon == Orientation{});
    for (const Orientation& tilt : {Orientation{30.0, 15.0, 0.0}, Orientation{-100.0, -15.0, 25.0},
                                    Orientation{0.0, 0.0, 90.0}, Orientation{0.0, 12.0, 180.0}}) {
      project.cameras[0].orientation = tilt;
      const double lean = lean_of(project, find_level(cpu_, project));
      qInfo("off by %.2f degrees", lean);
      // Neither has a building, and their ground is not flat.
      QVERIFY(lean < 5);
    }
  }

  void a_rigs_shape_gives_its_vertical_data() {
    using Poses = std::vector<glm::dvec3>;
    QTest::addColumn<Poses>("poses");
    QTest::addColumn<bool>("reversible");
    QTest::newRow("back to back") << Poses{{0, 0, 0}, {180, 0, 0}} << false;
    QTest::newRow("tops opposite") << Poses{{0, 0, 90}, {180, 0, 90}} << true;
    QTest::newRow("ring on its sides") << Poses{{0, 0, 90}, {90, 0, 90}, {180, 0, 90}, {-90, 0, 90}} << true;
    QTest::newRow("arc looking up") << Poses{{0, 25, 0}, {50, 25, 0}, {100, 25, 0}} << false;
    QTest::newRow("rows") << Poses{{0, 40, 0}, {0, 0, 0}, {60, 0, 0}, {120, -20, 0}, {70, 45, 0}} << false;
    QTest::newRow("cube") << Poses{{0, 0, 0},    {90, 0, 90}, {180, 0, 0},
                                   {-90, 0, 90}, {0, 90, 90}, {0, -90, 90}}
                          << false;
  }
  void a_rigs_shape_gives_its_vertical() {
    QFETCH(std::vector<glm::dvec3>, poses);
    QFETCH(bool, reversible);
    // Calibration leaves the first camera unturned, however it stood.
    const glm::dvec3 undo = angles_of(glm::transpose(rotation_of({poses[0].x, poses[0].y, poses[0].z}, 0)));
    const Orientation whole{undo.x, undo.y, undo.z};
    const layout::Stance stance = layout::stance_of_rig(rig_of(poses, whole));
    const double off = degrees_between(stance.up, -rotation_of(whole, 0)[1]);
    QVERIFY2((reversible ? std::min(off, 180 - off) : off) < 1, qPrintable(QString::number(off)));
    QCOMPARE(stance.reversible, reversible);
  }

  void a_rotation_tag_outranks_the_pictures_own_tops() {
    const layout::Stance stance = layout::stance_of_rig(rig_of({{0, 0, 90}, {180, 0, -90}}));
    QVERIFY(degrees_between(stance.up, {0, -1, 0}) < 0.01);
  }

  void the_front_is_the_first_camera_or_the_middle_of_an_arc() {
    const auto yaw_of_front = [](const Project& rig) {
      const glm::dvec3 front = layout::front_of_rig(rig, {0, -1, 0});
      return glm::degrees(std::atan2(front.x, front.z));
    };
    QVERIFY(std::abs(yaw_of_front(rig_of({{30, 10, 0}, {120, 0, 0}, {-150, 0, 0}, {-60, 0, 0}})) - 30) <
            1e-6);
    QVERIFY(std::abs(yaw_of_front(rig_of({{100, 0, 0}, {160, 0, 0}, {-140, 0, 0}})) - 160) < 1);
    for (const int down : {0, 1}) {
      Project ring = rig_of({{30, 0, 0}, {120, 0, 0}, {-150, 0, 0}, {-60, 0, 0}});
      ring.cameras[down].enabled = false;
      QVERIFY(std::abs(yaw_of_front(ring) - 30) < 1e-6);
    }
  }
};

QTEST_GUILESS_MAIN(LevelTest)
#include "level_test.moc"
