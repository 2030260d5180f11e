// Results of jobs meeting the edits that were made while they ran.
#include "app/document/merge.h"

#include <QRandomGenerator>
#include <QSemaphore>
#include <QSignalSpy>
#include <QTest>

#include "app/document/analysis.h"
#include "compute/demo/demo.h"
#include "compute/jobs/setup/rig.h"
#include "tests/support/patience.h"

using namespace seamline;

namespace {

Project four_cameras() {
  Project project = demo::rig();
  for (std::size_t i = 0; i < project.sources.size(); ++i)
    project.sources[i].files = {fmt::format("/take/{}.mp4", i)};
  return project;
}

/// Each changes a value of its own, by `amount`.
std::vector<std::function<void(Project&, double)>> changes() {
  std::vector<std::function<void(Project&, double)>> all{
      [](Project& p, double amount) { p.horizon.roll_degrees = amount; },
      [](Project& p, double amount) { p.feather_degrees += amount; },
      [](Project& p, double amount) { p.multiband_degrees += amount; },
      [](Project& p, double amount) { p.stitch_distance_metres = amount; },
      [](Project& p, double amount) { p.output.view.yaw_degrees = amount; },
      [](Project& p, double amount) { p.seams.settings.overlap_degrees += amount; },
      [](Project& p, double amount) { p.sound.offset_seconds = Rational::from_seconds(amount); }};
  for (int i = 0; i < 4; ++i) {
    all.insert(
        all.end(),
        {[i](Project& p, double amount) { p.sources[i].offset_seconds = Rational::from_seconds(amount); },
         [i](Project& p, double amount) { p.cameras[i].lens.focal_pixels += amount; },
         [i](Project& p, double amount) { p.cameras[i].orientation.pitch_degrees = 10 * amount; },
         [i](Project& p, double amount) { p.cameras[i].crop.left += amount; },
         [i](Project& p, double amount) { p.cameras[i].position_metres.x += amount; },
         [i](Project& p, double amount) {
           p.cameras[i].strokes.push_back({.points = {{1, 1, amount}}});
         },
         [i](Project& p, double amount) { p.cameras[i].correction.exposure_stops = 2 + amount; },
         [i](Project& p, double amount) { p.cameras[i].correction.red_gain = 2 + amount; },
         [i](Project& p, double amount) { p.cameras[i].correction.vignetting[1] = amount; },
         [i](Project& p, double amount) { p.cameras[i].correction.trim.exposure_stops = amount; }});
  }
  return all;
}

ControlPoint point_at(double x, PointOrigin origin) {
  return {{0, {x, 1}}, {1, {x, 2}}, 0, origin};
}

/// A job that rolls the horizon, once the test lets it.
struct Desk {
  Desk() {
    document.reset(four_cameras(), {});
    start_analysis(document, jobs, "Levelling", "Level", [this](Project project, const Progress&) {
      go.acquire();
      project.horizon.roll_degrees = 5;
      return project;
    });
  }
  bool finish() {
    go.release();
    return QTest::qWaitFor([this] { return jobs.running().isEmpty(); }, test::kPatienceMs);
  }
  void feather(double degrees) {
    document.edit("Feather", [=](Project& project) { project.feather_degrees = degrees; });
  }
  [[nodiscard]] double roll() const { return document.project().horizon.roll_degrees.at(0); }

  QSemaphore go;
  Document document;
  JobRunner jobs;
};

}  // namespace

class MergeTest : public QObject {
  Q_OBJECT

 private slots:
  void every_edit_stays_and_the_rest_of_the_result_arrives() {
    QRandomGenerator random(4);
    const Project start = four_cameras();
    for (int round = 0; round < 300; ++round) {
      Project result = start;
      Project edited = start;
      Project expected = start;
      bool clash = false;
      for (const auto& change : changes()) {
        const bool by_job = random.bounded(4) == 0;
        const bool by_user = random.bounded(12) == 0;
        if (by_job) change(result, 0.25);
        if (by_user) change(edited, 0.5);
        if (by_job || by_user) change(expected, by_user ? 0.5 : 0.25);
        clash |= by_job && by_user;
      }
      const auto merged = merge(start, result, edited);
      QVERIFY(merged && merged->project == expected && merged->overruled == clash);
    }
  }

  void a_camera_moved_by_hand_is_not_called_measured() {
    const Project start = four_cameras();
    Project result = start;
    for (Camera& camera : result.cameras) {
      camera.orientation.pitch_degrees = 3;
      camera.provenance = Provenance::measured;
    }
    Project edited = start;
    edited.cameras[1].orientation.yaw_degrees = 77;
    const Project merged = merge(start, result, edited).value_or(Merged{start}).project;
    QVERIFY(merged.cameras[0] == result.cameras[0]);
    QVERIFY(merged.cameras[1] == edited.cameras[1]);
  }

  void the_users_points_join_those_that_were_found() {
    Project start = four_cameras();
    start.control_points = {point_at(1, PointOrigin::user), point_at(2, PointOrigin::fitted)};
    Project result = start;
    result.control_points[1] = point_at(3, PointOrigin::held_out);
    Project edited = start;
    edited.control_points[0] = point_at(4, PointOrigin::user);
    const std::vector expected{point_at(4, PointOrigin::user), point_at(3, PointOrigin::held_out)};
    QVERIFY(merge(start, result, edited).value_or(Merged{start}).project.control_points == expected);
  }

  void a_result_is_an_undo_step_of_its_own() {
    Desk desk;
    desk.feather(9);
    QVERIFY(desk.finish());
    QCOMPARE(desk.roll(), 5);
    desk.document.undo();
    QCOMPARE(desk.roll(), 0);
    QCOMPARE(desk.document.project().feather_degrees, 9);
  }

  void a_result_waits_for_a_drag_to_end() {
    Desk desk;
    desk.document.begin_gesture();
    desk.feather(8);
    QVERIFY(desk.finish());
    desk.feather(9);
    QCOMPARE(desk.roll(), 0);
    desk.document.end_gesture();
    COMPARE_SOON(desk.roll(), 5);
    desk.document.undo();
    desk.document.undo();
    QVERIFY(desk.document.project() == four_cameras());
  }

  void a_result_for_other_cameras_is_refused() {
    Desk desk;
    const QSignalSpy refusals(&desk.document, &Document::refused);
    desk.document.edit("Remove", [](Project& project) { remove_camera(project, 1); });
    QVERIFY(desk.finish());
    QCOMPARE(desk.roll(), 0);
    QCOMPARE(refusals.size(), 1);
  }

  void a_result_does_not_reach_the_next_project() {
    Desk desk;
    desk.document.reset(four_cameras(), {});
    QVERIFY(desk.finish());
    QCOMPARE(desk.roll(), 0);
  }
};

QTEST_GUILESS_MAIN(MergeTest)
#include "merge_test.moc"
