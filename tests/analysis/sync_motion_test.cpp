#include <glm/glm.hpp>

#include "compute/core/geometry.h"
#include "compute/jobs/analyses/sync_job.h"
#include "tests/analysis/recordings.h"
#include "tests/jobs/clips.h"
#include "tests/support/devices.h"

using namespace seamline;
using namespace seamline::test;

namespace {

/// What happens, by the world's clock.
struct Action {
  std::function<glm::dvec3(double time)> angles = [](double) { return glm::dvec3(0); };
  std::function<double(double time, int camera)> light = [](double, int) { return 1.0; };
  std::function<double(double time)> walker_degrees;
};

struct Take {
  double start_seconds = 0;
  int rate = 30;
};

/// Three silent, noisy cameras in a ring, for six seconds each.
Project film_ring(const Scratch& folder, const Action& action, const std::array<Take, 3>& takes) {
  constexpr Size kSize{72, 54};
  const Scene scene = landscape(1);
  std::vector<Source> sources;
  for (int camera = 0; const Take& take : takes) {
    const auto picture = [&](int frame) {
      const double time = take.start_seconds + 1.0 * frame / take.rate;
      const glm::dvec3 angles = action.angles(time);
      const glm::mat3 turn =
          rotation_of({angles.x, angles.y, angles.z}, 0) * rotation_of({120.0 * camera, -20.0, 0.0}, 0);
      const auto light = static_cast<float>(action.light(time, camera));
      const double yaw = action.walker_degrees ? glm::radians(action.walker_degrees(time)) : 0;
      const glm::vec3 walker =
          action.walker_degrees ? glm::vec3(std::sin(yaw), 0, std::cos(yaw)) : glm::vec3(0);
      return paint({kSize, PixelFormat::gray8, {.range = ColourRange::full}}, [&](int x, int y) {
        const glm::vec3 ray = turn * normalize(glm::vec3(x - 35.5, y - 26.5, 30));
        const unsigned grain = (x + 72 * (y + 54 * (frame + 999U * camera))) * 2654435761U;
        const float noise = static_cast<float>((grain ^ grain >> 15U) * 2246822519U >> 29U) / 255;
        return (dot(ray, walker) > 0.95F ? glm::vec3(0.9F) : scene(ray)) * light + noise;
      });
    };
    sources.push_back(
        raw_clip(folder / (std::to_string(camera) + ".raw"), 6 * take.rate, picture, take.rate));
    ++camera;
  }
  return panoramas_of(sources);
}

Action shaking(unsigned seed) {
  Dice dice(seed);
  std::array<std::pair<double, glm::dvec3>, 8> swings;
  for (auto& [speed, phases] : swings) {
    speed = dice.between(2, 16);
    phases = {dice.between(0, 7), dice.between(0, 7), dice.between(0, 7)};
  }
  return {.angles = [=](double time) {
    glm::dvec3 angles(0);
    for (const auto& [speed, phases] : swings) angles += sin(speed * time + phases) * 6.0 / speed;
    return angles;
  }};
}

constexpr std::array<Take, 3> kStaggered{{{0, 30}, {1.41, 25}, {0.62, 50}}};
constexpr std::array<Take, 3> kTogether{};

}  // namespace

class SyncMotionTest : public QObject {
  Q_OBJECT

  const std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);

  static void verify_staggered(const SyncResult& result, double frames) {
    for (int i = 0; i < 3; ++i) {
      QCOMPARE(result.sources[i].outcome, SyncOutcome::motion);
      const double error =
          result.sources[i].offset_seconds.to_double() - (1.41 - kStaggered.at(i).start_seconds);
      qInfo("error %.1f ms, confidence %.2f", 1000 * error, result.sources[i].confidence);
      QVERIFY(std::abs(error) < frames / 25);
    }
  }

 private slots:
  void a_shaken_rig_is_placed_within_half_a_frame_data() { add_device_rows(); }
  void a_shaken_rig_is_placed_within_half_a_frame() {
    FETCH_DEVICE(device);
    const Scratch folder;
    verify_staggered(find_sync(device, film_ring(folder, shaking(1), kStaggered)), 0.5);
  }

  void one_twist_is_enough() {
    const Scratch folder;
    const Action twist{.angles = [](double time) {
      return glm::dvec3(15 * std::exp(-std::pow((time - 3.5) / 0.3, 2)), 0, 0);
    }};
    verify_staggered(find_sync(cpu_, film_ring(folder, twist, kStaggered)), 0.5);
  }

  void a_flash_is_placed_within_a_frame() {
    const Scratch folder;
    const Action flash{
        .light = [](double time, int camera) { return time > 3 && time < 3.07 ? 1.2 + 0.2 * camera : 1; }};
    verify_staggered(find_sync(cpu_, film_ring(folder, flash, kStaggered)), 1);
  }

  void clips_in_step_stay_exactly_as_they_are() {
    const Scratch folder;
    for (const SourceSync& source : find_sync(cpu_, film_ring(folder, shaking(2), kTogether)).sources)
      QVERIFY(source.outcome == SyncOutcome::motion && source.offset_seconds == 0);
  }

  void what_passes_one_camera_after_another_is_no_evidence() {
    const Action actions[] = {
        {},
        {.walker_degrees = [](double time) { return 90 * time; }},
        {.angles = [](double time) { return glm::dvec3(60 * time, 0, 0); }},
        {.light = [](double time, int camera) { return time > 1 + camera ? 1.3 : 1; }},
    };
    for (const Action& action : actions) {
      const Scratch folder;
      const SyncResult result = find_sync(cpu_, film_ring(folder, action, kTogether));
      for (const SourceSync& source : result.sources)
        QVERIFY2(source.offset_seconds == 0, qPrintable(QString::number(&action - actions)));
      QVERIFY(!result.has_unrelated());
    }
  }

  void clips_of_different_takes_are_not_forced() {
    const Scratch ours, theirs;
    Project project = film_ring(ours, shaking(3), kStaggered);
    project.sources[2] = film_ring(theirs, shaking(4), kTogether).sources[2];
    const SyncResult result = find_sync(cpu_, project);
    QVERIFY(result.sources[0].placed() && !result.sources[2].placed() && result.notes.size() == 1);
  }

  void a_stop_ends_the_job() {
    const Clips clips;
    std::stop_source stop;
    const Progress progress{stop.get_token(),
                            [&](std::int64_t done, std::int64_t) { done > 10 && stop.request_stop(); }};
    const Project project = panoramas_of({clips.numbered("a.raw", 200), clips.numbered("b.raw", 200)});
    QVERIFY_THROWS_EXCEPTION(Cancelled, static_cast<void>(find_sync(cpu_, project, {}, progress)));
  }
};

QTEST_GUILESS_MAIN(SyncMotionTest)
#include "sync_motion_test.moc"
