// The trouble scores, against things planted on seams at known times.
#include <random>

#include "compute/jobs/seams/trouble_job.h"
#include "compute/masks/optimiser.h"
#include "tests/shot/takes.h"
#include "tests/support/devices.h"

using namespace seamline;
using namespace seamline::test;

namespace {

constexpr int kFrames = 36;
/// Only camera 1 sees the first, on frames 20 to 22. Only camera 2 sees the second, smaller one, on frame 8.
constexpr Figure kLarge{60, 10, 7, 7};
constexpr Figure kSmall{180, -20, 2, 2};
/// Only camera 0 sees this one, on frame 30, in an overlap but far from its seam.
constexpr Figure kHarmless{-38, 0, 5, 5};

std::vector<FrameTrouble> scores(const std::shared_ptr<Device>& device, const Project& project,
                                 const FrameRange& range = {}) {
  std::vector<FrameTrouble> frames(kFrames);
  TroubleScorer(device).score(project, range, [&](std::int64_t frame, FrameTrouble trouble) {
    frames.at(frame) = std::move(trouble);
  });
  return frames;
}

bool is_near(const SeamTrouble& seam, Figure figure) {
  figure.half_width += 4;
  figure.half_height += 4;
  return figure.covers({seam.direction.x, seam.direction.y, seam.direction.z});
}

}  // namespace

class TroubleTest : public QObject {
  Q_OBJECT

  std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);
  Scratch folder_;
  Project take_ = film_take(folder_, ring_of_three(), kFrames, [](int camera, int frame) {
    if (camera == 1 && frame >= 20 && frame <= 22) return std::vector{kLarge};
    if (camera == 2 && frame == 8) return std::vector{kSmall};
    return camera == 0 && frame == 30 ? std::vector{kHarmless} : std::vector<Figure>();
  });

 private slots:
  void the_worst_moments_are_where_things_were_planted_data() { add_device_rows(); }
  void the_worst_moments_are_where_things_were_planted() {
    FETCH_DEVICE(device);
    for (const Blend blend : {Blend::hard, Blend::feather, Blend::multiband}) {
      Project project = take_;
      project.blend = blend;
      project.horizon.yaw_degrees = 40;  // The places are the rig's.
      const std::vector<FrameTrouble> frames = scores(device, project);
      for (const SeamTrouble seam : {SeamTrouble{0, 1}, {0, 2}, {1, 2}}) {
        QVERIFY(
            std::ranges::any_of(frames[21], [&](const SeamTrouble& place) { return place.same_seam(seam); }));
      }
      const std::vector<TroubleMoment> worst = worst_moments(frames, kTakeRate, 3);
      QVERIFY(worst.size() >= 2);
      QVERIFY(worst[0].frame == 20 && worst[0].first == 20 && worst[0].end <= 24);
      QVERIFY(worst[0].seam.score > kPlainTrouble);
      // It counts for less once it stands still.
      QVERIFY2(
          frames[22].front().score > kNoticeableTrouble && frames[22].front().score < worst[0].seam.score,
          qPrintable(QString::number(frames[22].front().score)));
      QVERIFY(worst[0].seam.same_seam({0, 1}) && is_near(worst[0].seam, kLarge));
      QVERIFY(worst[1].frame == 8 && worst[1].seam.score > kNoticeableTrouble);
      QVERIFY(worst[1].seam.same_seam({1, 2}) && is_near(worst[1].seam, kSmall));
      QVERIFY(worst.size() == 2 || worst[2].seam.score < kNoticeableTrouble / 2);
    }
  }

  void a_stroke_is_scored_as_it_is_rendered() {
    Project project = take_;
    Stroke stroke = dab(project, 1, Brush::exclude, kLarge, 14);
    stroke.strength = Curve({{0, 0, Easing::hold}, {Rational(21, kTakeRate), 1}});
    project.cameras[1].strokes = {stroke};
    const std::vector<FrameTrouble> frames = scores(cpu_, project);
    QVERIFY(frames[20].front().score > kPlainTrouble);
    QVERIFY(frames[21].front().score < kNoticeableTrouble / 2);
  }

  void a_key_is_scored_as_it_is_rendered() {
    Project project = take_;
    // From the second key on, camera 0 gives way to camera 2 at the harmless figure.
    Optimiser optimiser(cpu_);
    optimiser.follow(project, 0);
    Owners owners = optimiser.owners_of({});
    const Grid grid = optimiser.coverage()->grid;
    for (int point = 0; point < grid.points(); ++point) {
      const auto [x, y, z] = grid.direction(point);
      if (Figure{-58, 0, 20, 30}.covers({x, y, z})) owners[point] = 2;
    }
    project.seams.keys = {{0, 0, std::vector<Raster>(3)}, {2, 0, optimiser.masks(owners)}};
    const SeamTrouble worst = scores(cpu_, project)[30].front();
    QVERIFY(worst.score > kPlainTrouble && worst.same_seam({0, 2}) && is_near(worst, kHarmless));
  }

  void a_score_does_not_depend_on_the_range() {
    const std::vector<FrameTrouble> whole = scores(cpu_, take_);
    TroubleScorer scorer(cpu_);
    int seen = 0;
    for (const FrameRange& range : {FrameRange{20, 22}, {22, 25}, {8, 9}, {0, 1}, {34, 99}}) {
      scorer.score(take_, range, [&](std::int64_t frame, const FrameTrouble& trouble) {
        seen += trouble.front().score == whole.at(frame).front().score ? 1 : 100;
      });
    }
    QCOMPARE(seen, 9);
  }

  void one_camera_has_no_trouble_and_missing_footage_is_named() {
    Project project = take_;
    project.cameras[0].enabled = project.cameras[2].enabled = false;
    QVERIFY(worst_moments(scores(cpu_, project), kTakeRate, 5).empty());
    project.sources[1].files = {folder_ / "gone.raw"};
    VERIFY_REFUSED("gone.raw", scores(cpu_, project));
  }

  void a_place_that_stays_bad_is_one_moment_and_hides_no_other() {
    std::vector<FrameTrouble> frames(1000);
    for (int i = 0; i < 1000; ++i)
      frames[i] = {{0, 1, static_cast<float>(30 + i % 3), {1, 0, 0}},
                   {0, 1, i == 500 ? 20.F : 0, {-1, 0, 0}}};
    frames[700][0].score = 90;
    const std::vector<TroubleMoment> worst = worst_moments(frames, 25, 10);
    QCOMPARE(worst.size(), 4U);
    QVERIFY(worst[0].frame == 700 && worst[0].first == 700 && worst[0].end == 701);
    QVERIFY(worst[1].first == 0 && worst[2].end == 1000 && worst[3].frame == 500);
  }

  void an_edit_rescores_the_frames_whose_weights_it_changes() {
    const Timeline timeline{.rate = kTakeRate, .frame_count = kFrames, .only_stills = false};
    const auto reached = [&](const Project& before, const Project& after) {
      return std::ranges::count(frames_to_rescore(before, after, timeline), true);
    };
    Project other = take_;
    other.horizon.yaw_degrees = 10;
    other.output.size = {64, 32};
    other.seams.settings.search_radius = 3;
    QCOMPARE(reached(take_, other), 0);
    other.cameras[0].correction.exposure_stops = 1;
    QCOMPARE(reached(take_, other), kFrames);

    std::mt19937 random(5);
    const auto some_time = [&](int second) {
      return Rational(second) + Rational(static_cast<int>(random() % 24), 24);
    };
    const auto draw = [&] {
      Project project = take_;
      for (int second = 0; second < 3; ++second) {
        std::vector<Raster> masks(3);
        masks[random() % 2] = Raster({1, 1}, std::array<std::uint8_t, 1>{255});
        project.seams.keys.push_back({some_time(second), Rational(static_cast<int>(random() % 3), 6), masks});
      }
      project.cameras[0].strokes = {dab(project, 0, Brush::include, kLarge, 10)};
      project.cameras[0].strokes[0].strength = Curve({{some_time(1), 0}, {some_time(2), 1}});
      return project;
    };
    BlendWeights weights(cpu_);
    const auto picture = [&](const Project& project, int frame) {
      std::vector<int> values;
      for (const Blended& point : weights.at(project, timeline.time_of(frame), {64, 32}))
        values.push_back(point.first * 256 + point.first_weight);
      return values;
    };
    int spared = 0;
    for (int trial = 0; trial < 12; ++trial) {
      const Project before = draw();
      const Project after = draw();
      const std::vector<bool> changed = frames_to_rescore(before, after, timeline);
      for (int frame = 0; frame < kFrames; ++frame) {
        if (changed[frame]) continue;
        QCOMPARE(picture(before, frame), picture(after, frame));
        ++spared;
      }
    }
    QVERIFY(spared > 50);
  }
};

QTEST_GUILESS_MAIN(TroubleTest)
#include "trouble_test.moc"
