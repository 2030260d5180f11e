#include <QDoubleSpinBox>
#include <QLabel>
#include <QWindow>

#include "tests/analysis/recordings.h"
#include "tests/jobs/clips.h"
#include "tests/support/tools.h"
#include "tests/ui/demo_suite.h"
#include "ui/colour_panel/gain_table.h"
#include "ui/sync/sync_view.h"
#include "ui/sync/waveform_lanes.h"

using namespace seamline;
using namespace seamline::test;

namespace {

/// The strip by itself, on two clips of one take and one of another.
struct Strip {
  Strip() {
    const Track world = street(1, 8);
    document.reset(panoramas_of({video_with(folder / "a.mp4", record(world, 0, 5)),
                                 video_with(folder / "b.mp4", record(world, 1.25, 5, {0.2, 0.3, 0.5})),
                                 video_with(folder / "<b>c.mp4", street(2, 5))}),
                   {});
    view.resize(1000, view.sizeHint().height());
    view.show();
    lanes = view.findChild<WaveformLanes*>();
    ready = wait_for([&] { return view.windowHandle()->isExposed() && jobs.running().empty(); });
  }
  [[nodiscard]] double offset(int source) const {
    return document.project().sources.at(source).offset_seconds.to_double();
  }
  [[nodiscard]] QString confidence(int source) const {
    return find<QLabel>(&view, QString("confidence %1").arg(source))->text();
  }

  Scratch folder;
  Document document;
  JobRunner jobs;
  SyncView view{document, jobs, Device::open(DeviceChoice::cpu)};
  WaveformLanes* lanes = nullptr;
  bool ready = false;
};

constexpr int kSecondLane = WaveformLanes::kRulerHeight + WaveformLanes::kLaneHeight * 3 / 2;

}  // namespace

class AnalysisPanelsTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { start_afresh(); }

  void a_waveform_is_dragged_in_one_step_or_typed() {
    REQUIRE_PROGRAM("ffmpeg");
    Strip strip;
    QVERIFY(strip.ready);
    const QImage before = strip.lanes->grab().toImage();
    const double scale = strip.lanes->seconds_per_pixel();
    QTest::mousePress(strip.lanes, Qt::LeftButton, {}, {200, kSecondLane});
    for (const int x : {230, 260, 300}) {
      QTest::mouseMove(strip.lanes, {x, kSecondLane});
      QVERIFY(std::abs(strip.offset(1) + (x - 200) * scale) < 1e-4);
    }
    QTest::mouseRelease(strip.lanes, Qt::LeftButton, {}, {300, kSecondLane});
    QVERIFY(strip.offset(0) == 0 && strip.lanes->grab().toImage() != before);
    QCOMPARE(find<QDoubleSpinBox>(&strip.view, "offset 1")->value(), strip.offset(1));
    strip.document.undo();
    QVERIFY(strip.offset(1) == 0 && !strip.document.modified());
    QCOMPARE(strip.lanes->grab().toImage(), before);

    click(find(&strip.view, "Zoom in"));
    QCOMPARE(strip.lanes->seconds_per_pixel(), scale / 2);
    QTest::mouseClick(strip.lanes, Qt::LeftButton, {}, {200, kSecondLane});
    QVERIFY(!strip.document.modified());
    type_into(find(&strip.view, "offset 2"), "-0.125");
    QCOMPARE(strip.offset(2), -0.125);
  }

  void synchronise_shows_how_sure_it_is() {
    REQUIRE_PROGRAM("ffmpeg");
    Strip strip;
    click(find(&strip.view, "Synchronise"));
    QVERIFY(wait_for([&] { return strip.confidence(0).startsWith("Sound "); }));
    QVERIFY(std::abs(strip.offset(0) - strip.offset(1) - 1.25) < 0.002);
    QCOMPARE(strip.confidence(2), "No match");
    QVERIFY(find<QLabel>(&strip.view, "sync message")->text().startsWith("<b>c.mp4: "));
    strip.document.undo();
    QVERIFY(strip.offset(0) == 0 && strip.confidence(0).isEmpty());
  }

  void colours_are_matched_and_trimmed() {
    const Scratch scratch;
    const Project truth = open_project(project_in(scratch)).project;
    Studio studio;
    QVERIFY(studio.open({scratch / "trip.seamline"}));
    studio.editor()->show_panel("Colour");
    const QImage right = studio.picture();
    click(find(&studio, "Clear solved values"));
    const double as_filmed = difference(studio.picture(), right);

    QWidget* table = find(&studio, "solved values");
    QTest::mouseClick(table, Qt::LeftButton, {}, {50, GainTable::kRowHeight * 5 / 2});
    type_into(find(&studio, "Exposure"), "0.5");
    const auto correction = [&](int camera) { return studio.project().cameras.at(camera).correction; };
    QVERIFY(correction(1) == Correction{.trim = {0.5}});

    click(find(&studio, "Match colours"));
    QVERIFY(wait_for([&] { return studio.document().history().undo_name() == "Match colours"; }));
    QVERIFY(find<QLabel>(&studio, "colour result")->text().startsWith("Overlaps went from"));
    QVERIFY(correction(1).trim == Trim{0.5});
    click(find(&studio, "Reset all trims"));
    pick(find(&studio, "reference"), "Camera 0");
    QVERIFY(difference(studio.picture(), right) < as_filmed / 3);

    pick(find(&studio, "reference"), "Camera 1");
    QVERIFY(studio.project().colour_reference == 1 &&
            table->accessibleDescription().contains("\n1 0.00 0.00 0.00\n"));
    for (int i = 0; i < std::ssize(truth.cameras); ++i) {
      const auto true_stops = [&](int camera) {
        return truth.cameras[camera].correction.exposure_stops.at(0);
      };
      QVERIFY(correction(i).exposure_stops.keys().empty());
      QVERIFY(std::abs(correction(i).exposure_stops.at(0) - true_stops(i) + true_stops(1)) < 0.04);
    }
  }
};

int main(int argc, char** argv) {
  AnalysisPanelsTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "analysis_panels_test.moc"
