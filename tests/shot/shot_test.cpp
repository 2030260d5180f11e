// Seams planned over a shot, judged by where things truly are and by the weights that the stitch gives.

#include "compute/demo/courtyard.h"
#include "compute/demo/motion.h"
#include "compute/jobs/seams/masks_job.h"
#include "compute/project/project_file.h"
#include "tests/shot/takes.h"
#include "tests/support/devices.h"
#include "tests/support/tools.h"

using namespace seamline;
using namespace seamline::test;

namespace {

using Path = std::function<Figure(int frame)>;

Figure demo_ball(int frame) {
  const glm::vec3 ball = demo::ball_centre(static_cast<float>(frame) / demo::kFrameRate) - demo::kRigCentre;
  const float radius = glm::degrees(std::asin(demo::kBallRadius / length(ball)));
  return {glm::degrees(std::atan2(ball.x, ball.z)), glm::degrees(std::asin(ball.y / length(ball))), radius,
          radius};
}

Figure person_at(float yaw) {
  return {yaw, -10, 7, 22};
}

/// Each camera sees the figure a little to one side, as it would something near.
Project take_of(const Scratch& folder, int frames, const Path& path) {
  return film_take(folder, ring_of_three(), frames, [&](int camera, int frame) {
    Figure seen = path(frame);
    seen.yaw += std::sin(glm::radians(seen.yaw - 120.F * static_cast<float>(camera)));
    return std::vector{seen};
  });
}

Project optimised(const std::shared_ptr<Device>& device, Project project, const MasksJob& job = {}) {
  project.seams.keys = optimise_masks(device, project, job).keys;
  validate(project);
  return project;
}

std::vector<int> cameras_of(const std::shared_ptr<Device>& device, const Project& project, int frames,
                            int rate, const Path& path) {
  Witness witness(device);
  std::vector<int> cameras(frames);
  for (int frame = 0; frame < frames; ++frame)
    cameras[frame] = witness.camera_of(project, Rational(frame, rate), path(frame));
  return cameras;
}

int cuts_in(const std::vector<int>& cameras) {
  return static_cast<int>(std::ranges::count(cameras, Witness::kCut));
}

/// The directions in which the heaviest camera differs.
std::vector<glm::vec3> changes_between(const std::vector<Blended>& one, const std::vector<Blended>& other) {
  std::vector<glm::vec3> changes;
  for (int point = 0; point < std::ssize(one); ++point) {
    if (one[point].first != other[point].first) changes.push_back(Witness::direction_of(point));
  }
  return changes;
}

}  // namespace

class ShotTest : public QObject {
  Q_OBJECT

  std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);

 private slots:
  void the_demos_ball_is_cut_a_fifth_as_often_as_by_fixed_seams() {
    const Scratch folder;
    Project demo = open_project(demo::write(folder.path(), {.camera_size = {180, 288}})).project;
    demo.seams.settings.panorama_width = 512;
    const auto cuts = [&](const Project& project) {
      return cuts_in(cameras_of(cpu_, project, demo::kLoopFrames, demo::kFrameRate, demo_ball));
    };
    const int fixed = cuts(optimised(cpu_, demo, {.fixed = true}));
    const int planned = cuts(optimised(cpu_, demo));
    qInfo("cut on %d frames with fixed seams and %d with planned ones", fixed, planned);
    QVERIFY(fixed >= 8);
    QVERIFY(5 * planned <= fixed);
  }

  void a_person_who_walks_through_a_seam_changes_camera_once_data() { add_device_rows(); }
  void a_person_who_walks_through_a_seam_changes_camera_once() {
    FETCH_DEVICE(device);
    constexpr int kFrames = 72;
    const Path walk = [](int frame) { return person_at(5 + 1.5F * static_cast<float>(frame)); };
    const Scratch folder;
    const Project take = take_of(folder, kFrames, walk);
    const Project planned = optimised(device, take);
    const int fixed =
        cuts_in(cameras_of(device, optimised(device, take, {.fixed = true}), kFrames, kTakeRate, walk));
    const std::vector<int> cameras = cameras_of(device, planned, kFrames, kTakeRate, walk);
    qInfo("cut on %d frames with fixed seams and %d with %zu keys", fixed, cuts_in(cameras),
          planned.seams.keys.size());
    QVERIFY(fixed >= 8);
    QCOMPARE(cuts_in(cameras), 0);
    QVERIFY(std::ranges::is_sorted(cameras) && cameras.front() == 0 && cameras.back() == 1);
    QVERIFY(planned.seams.keys.size() <= 5);

    // Only the part of the seam that the person passes ever moves.
    Witness witness(device);
    const std::vector<Blended> first = witness.weights(planned, 0);
    for (const SeamKey& key : planned.seams.keys) {
      for (const glm::vec3& place : changes_between(first, witness.weights(planned, key.time))) {
        QVERIFY((Figure{60, -10, 45, 60}.covers(place)));
      }
    }
  }

  void a_seam_gives_way_to_a_person_who_comes_up_to_it_and_turns_back() {
    constexpr int kFrames = 96;
    const Scratch still;
    const Project steady = optimised(cpu_, take_of(still, 2, [](int) { return person_at(0); }));
    Witness witness(cpu_);
    float seam_yaw = 30;
    while (witness.camera_of(steady, 0, person_at(seam_yaw)) != Witness::kCut) ++seam_yaw;
    const Path visit = [=](int frame) {
      return person_at(std::max(0.F, seam_yaw + 8 - 2.5F * std::abs(static_cast<float>(frame) - 54)));
    };
    const Scratch folder;
    const Project planned = optimised(cpu_, take_of(folder, kFrames, visit));
    QCOMPARE(cameras_of(cpu_, planned, kFrames, kTakeRate, visit), std::vector(kFrames, 0));
    // Nothing moves where the seam does, so it can fade there.
    for (const SeamKey& key : std::span(planned.seams.keys).subspan(1)) QVERIFY(key.fade_seconds > 0);
  }

  void seams_hold_still_on_a_still_noisy_scene() {
    REQUIRE_DATA();
    REQUIRE_PROGRAM("ffmpeg");
    const Scratch folder;
    const QString circle = "p(X,Y)*lt(hypot(mod(X,512)-255.5,Y-255.5),256)";
    ffmpeg({"-i", data_path("panoramas/rhein3_rodenkirchen.jpg"), "-vf",
            QString("scale=2048:1024,v360=e:dfisheye:h_fov=195:v_fov=195:w=1024:h=512,format=gbrp,"
                    "geq=r='%1':g='%1':b='%1',format=yuv420p,loop=29:1,setpts=N/30/TB,noise=alls=12:allf=t")
                .arg(circle),
            "-r", "30", "-preset", "ultrafast", "still.mp4"},
           QString::fromStdString(folder.path()));
    Project project{.sources = {{.files = {folder / "still.mp4"}}}, .output = {.size = {1024, 512}}};
    for (const double side : {-1, 1}) {
      Camera& camera = project.cameras.emplace_back(
          camera_of(LensModel::equidistant, {1024, 512}, 390, {side < 0 ? 180 : 0, 0, 0}));
      camera.lens.shift_pixels = {256 * side, 0};
      camera.crop = {CropShape::circle, 256 + 256 * side, 768 + 256 * side, 0, 512};
    }
    project.seams.settings.panorama_width = 512;
    QCOMPARE(optimised(cpu_, project).seams.keys.size(), 1U);
  }

  void a_stroke_moves_the_seam_only_while_it_is_on() {
    const Scratch folder;
    Project take = film_take(folder, ring_of_three(), 48, [](int, int) { return std::vector<Figure>(); });
    const Project plain = optimised(cpu_, take);
    QCOMPARE(plain.seams.keys.size(), 1U);
    Witness witness(cpu_);
    Figure spot{30, 0, 5, 5};
    while (witness.camera_of(plain, 0, spot) != Witness::kCut) ++spot.yaw;
    spot.yaw += 5;

    Stroke stroke = dab(take, 1, Brush::exclude, spot, 6);
    stroke.strength = Curve({{1, 0}, {Rational(5, 4), 1}, {2, 1}, {Rational(9, 4), 0}});
    take.cameras[1].strokes = {stroke};
    Project planned = optimised(cpu_, take);
    planned.cameras[1].strokes.clear();  // The keys alone must keep clear of it.
    QCOMPARE(planned.seams.keys.size(), 3U);
    for (int frame = 13; frame <= 24; ++frame)
      QCOMPARE(witness.camera_of(planned, Rational(frame, kTakeRate), spot), 0);
    for (const int second : {0, 3}) {
      QCOMPARE(changes_between(witness.weights(planned, second), witness.weights(plain, 0)).size(), 0U);
    }
    QVERIFY(planned.seams.keys[1].fade_seconds > 0 && planned.seams.keys[2].fade_seconds > 0);
  }

  void keys_and_seams_outside_the_range_stay() {
    const Scratch folder;
    Project take = take_of(folder, 48, [](int frame) { return person_at(3.F * static_cast<float>(frame)); });
    const auto key = [](Rational time, std::uint8_t mark) {
      return SeamKey{time, Rational(1, 6), std::vector(3, Raster({1, 1}, std::array{mark}))};
    };
    take.seams.keys = {key(0, 1), key(Rational(1, 2), 2), key(2, 3), key(Rational(7, 2), 4)};
    const std::vector<SeamKey> keys = optimised(cpu_, take, {.first_frame = 12, .end_frame = 36}).seams.keys;
    QVERIFY(keys.size() >= 5);
    QVERIFY(keys[0] == take.seams.keys[0] && keys[1] == take.seams.keys[1] &&
            keys.back() == take.seams.keys[3]);
    QVERIFY(keys[2].time == 1 && keys[2].masks[0].size().width > 1);
    const SeamKey& restored = keys[keys.size() - 2];
    QVERIFY(restored.time == 3 && restored.masks == take.seams.keys[2].masks);

    take.seams.keys = {key(2, 3)};
    const std::vector<SeamKey> around =
        optimised(cpu_, take, {.first_frame = 12, .end_frame = 36}).seams.keys;
    QVERIFY(around.front().time == 0 && around.front().masks == take.seams.keys[0].masks);
    QVERIFY(around.back().time == 3 && around.back().masks == take.seams.keys[0].masks);
  }

  void short_ranges_and_rigs_without_seams_get_a_key() {
    const Scratch folder;
    Project take = take_of(folder, 6, [](int frame) { return person_at(20.F * static_cast<float>(frame)); });
    for (int end = 1; end <= 6; ++end)
      QVERIFY(optimised(cpu_, take, {.end_frame = end}).seams.keys.front().time == 0);
    take.cameras[1].enabled = take.cameras[2].enabled = false;
    QCOMPARE(optimised(cpu_, take).seams.keys.size(), 1U);
  }

  void planning_stops_when_asked() {
    const Scratch folder;
    const Project take = take_of(folder, 40, [](int) { return person_at(0); });
    std::stop_source stop;
    std::int64_t reached = 0;
    const auto stop_midway = [&](std::int64_t done, std::int64_t) {
      if ((reached = done) == 25) stop.request_stop();
    };
    QVERIFY_THROWS_EXCEPTION(Cancelled,
                             std::ignore = optimise_masks(cpu_, take, {}, {stop.get_token(), stop_midway}));
    QCOMPARE(reached, 25);
  }
};

QTEST_GUILESS_MAIN(ShotTest)
#include "shot_test.moc"
