// Knocked cameras, and the analyses of a running rig.
#include <glm/gtc/matrix_transform.hpp>

#include "compute/core/geometry.h"
#include "compute/jobs/show/knock_detector.h"
#include "compute/jobs/show/knock_watch.h"
#include "compute/jobs/show/live_analysis.h"
#include "tests/show/stage.h"
#include "tests/support/devices.h"
#include "tests/support/room.h"
#include "tests/support/servers.h"

using namespace seamline;
using namespace seamline::test;

namespace {

using Cameras = std::vector<int>;

Project knocked(Project rig, int camera, glm::dvec3 degrees) {
  Orientation& pose = rig.cameras[camera].orientation;
  pose = {pose.yaw_degrees.at(0) + degrees.x, pose.pitch_degrees.at(0) + degrees.y,
          pose.roll_degrees.at(0) + degrees.z};
  return rig;
}

double degrees_between(const Camera& a, const Camera& b) {
  const glm::dmat3 turn = transpose(rotation_of(a.orientation, 0)) * rotation_of(b.orientation, 0);
  return glm::degrees(std::acos(std::min((turn[0][0] + turn[1][1] + turn[2][2] - 1) / 2, 1.0)));
}

glm::vec3 turned(const glm::vec3& ray, float degrees) {
  return glm::mat3(rotate(glm::mat4(1), glm::radians(degrees), {0, 1, 0})) * ray;
}

/// A detector that believes in `rig`, and has seen it fit.
struct Watcher {
  Watcher(const std::shared_ptr<Device>& used, Project believed)
      : device(used), rig(std::move(believed)), detector(used) {
    see(at_rest, 2);
  }

  [[nodiscard]] LiveFrame filmed(const Project& truth, const Scene& scene = backdrop) const {
    return {0, film_all(device, truth, scene, PixelFormat::yuv420p),
            std::vector<float>(rig.sources.size(), 1)};
  }
  Cameras see(const LiveFrame& frame, int looks = 4) {
    for (int i = 0; i < looks; ++i) detector.look(rig, frame);
    return detector.knocked();
  }

  std::shared_ptr<Device> device;
  Project rig;
  KnockDetector detector;
  LiveFrame at_rest = filmed(rig);
};

}  // namespace

class KnockTest : public QObject {
  Q_OBJECT

  std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);

 private slots:
  void names_the_camera_data() { add_device_rows(); }
  void names_the_camera() {
    FETCH_DEVICE(device);
    for (const Project& rig : {ring_rig(6), benchmark_rig(2, 10), benchmark_rig(1, 12)}) {
      Watcher watcher(device, rig);
      const int camera = static_cast<int>(rig.cameras.size()) - 1;
      for (const glm::dvec3 knock : {glm::dvec3(1.5, 0, 1), glm::dvec3(0, -2, 0), glm::dvec3(20, 10, -15)}) {
        const LiveFrame frame = watcher.filmed(knocked(rig, camera, knock));
        QCOMPARE(watcher.see(frame, 2), Cameras());
        QCOMPARE(watcher.see(frame), Cameras{camera});
        QCOMPARE(watcher.see(watcher.at_rest), Cameras());
      }
    }
  }

  void names_it_through_parallax() {
    Project rig = on_their_axes(ring_rig(6), 0.05);
    rig.stitch_distance_metres = 1.7;
    const auto filmed = [&](const Project& truth, unsigned seed) {
      return LiveFrame{
          0, film_room(cpu_, truth, {.noise = 0.01F, .seed = seed}, PixelFormat::yuv420p), {1, 1, 1, 1}};
    };
    KnockDetector detector(cpu_);
    for (unsigned look = 0; look < 6; ++look)
      detector.look(rig, filmed(look < 2 ? rig : knocked(rig, 1, {3, 2, 0}), look));
    QCOMPARE(detector.knocked(), Cameras{1});
  }

  void keeps_the_name_until_that_camera_is_mended() {
    Watcher watcher(cpu_, ring_rig(8));
    const Project truth = knocked(watcher.rig, 2, {3, 0, 0});
    const LiveFrame frame = watcher.filmed(truth);
    QCOMPARE(watcher.see(frame, 30), Cameras{2});
    watcher.rig = knocked(watcher.rig, 0, {0.01, 0, 0});
    watcher.rig.horizon.yaw_degrees = 40;
    QCOMPARE(watcher.see(frame), Cameras{2});
    watcher.rig = truth;
    QCOMPARE(watcher.see(frame, 1), Cameras());
    QCOMPARE(watcher.see(frame), Cameras());
  }

  void ignores_people_light_and_dead_cameras() {
    const Project rig = ring_rig(8);
    Watcher watcher(cpu_, rig);
    // So near that each camera sees other clothes, 70° wide, elsewhere.
    const auto with_person = [&](float yaw_degrees) {
      LiveFrame frame = watcher.at_rest;
      for (int i = 0; i < 4; ++i) {
        const auto scene = [&](const glm::vec3& ray) {
          const glm::vec3 own = turned(ray, static_cast<float>(6 * i) - yaw_degrees);
          return own.z > 0 && std::abs(own.x) < 0.7F * own.z ? backdrop({own.y, own.z, own.x})
                                                             : backdrop(ray);
        };
        frame.pictures[i] = film(rig, i, scene, PixelFormat::yuv420p);
      }
      return frame;
    };
    for (const float yaw : {10.F, 30.F, 70.F, 100.F}) QCOMPARE(watcher.see(with_person(yaw), 1), Cameras());
    LiveFrame standing = with_person(50);
    QCOMPARE(watcher.see(standing), Cameras());
    standing.health[2] = standing.health[3] = 0;
    QCOMPARE(watcher.see(standing), Cameras());

    LiveFrame frame = watcher.at_rest;
    frame.pictures[1] = film(
        rig, 1, [](const glm::vec3& ray) { return backdrop(ray) * 0.5F; }, PixelFormat::yuv420p);
    QCOMPARE(watcher.see(frame), Cameras());
    frame.pictures[1] = film(
        rig, 1, [](const glm::vec3&) { return glm::vec3(0.05F); }, PixelFormat::yuv420p);
    QCOMPARE(watcher.see(frame), Cameras());
    frame.pictures[1] = {};
    QCOMPARE(watcher.see(frame), Cameras());

    // The rig is turned while a silent camera's picture stays.
    frame = watcher.filmed(rig, [](const glm::vec3& ray) { return backdrop(turned(ray, 30)); });
    frame.pictures[1] = watcher.at_rest.pictures[1];
    frame.health[1] = 0;
    QCOMPARE(watcher.see(frame), Cameras());
  }

  void names_it_on_a_moving_rig() {
    Watcher watcher(cpu_, ring_rig(8));
    const Project truth = knocked(watcher.rig, 1, {2, 2, 0});
    for (int look = 1; look <= 8; ++look) {
      const auto scene = [&](const glm::vec3& ray) {
        return backdrop(turned(ray, static_cast<float>(7 * look)));
      };
      QCOMPARE(watcher.see(watcher.filmed(look <= 4 ? watcher.rig : truth, scene), 1),
               look < 7 ? Cameras() : Cameras{1});
    }
  }

  void notices_and_mends_it_while_running() {
    const Workspace before;
    const Workspace after;
    Project project = film_stage(ring_rig(4), before, 1);
    const Project truth = film_stage(knocked(project, 2, {4, -3, 5}), after, 1);
    project.sources[0] = {.files = {before.path("steady.png").toStdString()}};
    REQUIRE_PROGRAM("ffmpeg");
    before.ffmpeg("-i cam0.mp4 -frames:v 1 steady.png");
    project.horizon.pitch_degrees = 5;
    project.control_points = {{{2, {100, 20}}, {1, {100, 300}}}};
    const auto rig = std::make_shared<LiveRig>(cpu_);
    rig->follow(project);
    QVERIFY(rig->wait_for_pictures(60));

    std::atomic<int> changes = 0;
    KnockWatch watch(rig, [&] { ++changes; });
    watch.follow(std::make_shared<Project>(project));
    // Colour, meanwhile: one camera is believed to be a stop darker than it is.
    Project wrong = project;
    wrong.cameras[3].correction.exposure_stops = 1;
    const auto match = [&](Project take, const Progress& progress) {
      apply_colours(take, match_colours(cpu_, take, {}, progress));
      take.seams.keys = optimise_masks(cpu_, take, {}, progress).keys;
      return take;
    };
    const Project matched = analyse_live(rig.get(), wrong, {}, match);
    QVERIFY(matched.sources == project.sources && matched.seams.keys.size() == 1);
    const auto stops = [&](int camera) { return matched.cameras[camera].correction.exposure_stops; };
    QVERIFY(stops(3).keys().empty());
    VERIFY_ABOVE(0.05, std::abs(stops(3).at(0) - stops(2).at(0)));

    QVERIFY(eventually([&] { return watch.looks() >= 2; }));
    project.sources[2] = truth.sources[2];
    rig->follow(project);
    QVERIFY(eventually([&] { return changes > 0; }));
    QCOMPARE(watch.knocked(), Cameras{2});
    const Calibration made =
        analyse_live(rig.get(), project, {}, [&](const Project& take, const Progress& progress) {
          return recalibrate_camera(cpu_, take, 2, progress);
        });
    VERIFY_ABOVE(0.1, degrees_between(made.project.cameras[2], truth.cameras[2]));
    project.cameras[2].orientation = made.project.cameras[2].orientation;
    project.control_points = made.project.control_points;
    QVERIFY(made.project == project);
    watch.follow(std::make_shared<Project>(project));
    QVERIFY(eventually([&] { return watch.knocked().empty(); }));
  }
};

QTEST_GUILESS_MAIN(KnockTest)
#include "knock_test.moc"
