// Dropped footage being stitched with nothing typed, through the real window.
#include <QLabel>
#include <QSettings>

#include "app/document/auto_stitch.h"
#include "app/document/paths.h"
#include "tests/ui/rig_suite.h"

using namespace seamline;
using namespace seamline::test;
namespace fs = std::filesystem;

namespace {

std::vector<fs::path> clips(int first = 0, int end = 4) {
  std::vector<fs::path> files;
  for (int i = first; i < end; ++i) files.push_back(rig_folder() / fmt::format("camera-{}.mp4", i));
  return files;
}

bool says(const Studio& studio, const QString& words) {
  return wait_for([&] { return studio.notices().join('\n').contains(words); });
}

bool idle(const Studio& studio) {
  return wait_for([&] { return studio.findChild<QWidget*>("cancel") == nullptr; });
}

struct AutomaticStudio : Studio {
  AutomaticStudio() { trigger("Stitch New Footage Automatically"); }
  [[nodiscard]] AutoStitch& automatic() const { return *findChild<AutoStitch*>(); }
  [[nodiscard]] bool started() const {
    return wait_for([this] { return automatic().running(); });
  }
};

}  // namespace

class WindowAutomaticTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { forget_the_user(); }

  void dropped_footage_is_stitched_around_a_bad_file_and_an_edit() {
    const Scratch scratch;
    std::vector<fs::path> files = clips();
    files.insert(files.begin() + 1, scratch.write("broken.mp4", "not a video"));
    files.push_back(scratch.write("noise.wav", "not a sound"));
    AutomaticStudio studio;
    studio.drop(files);
    QVERIFY(studio.started());
    QCOMPARE(studio.project().cameras.size(), 4U);
    QVERIFY(find(&studio, "stages"));
    QVERIFY(wait_for([&] { return studio.findChild<QWidget*>("Time offset")->isVisible(); }));
    type_into(find(&studio, "Time offset"), "0.001");
    const Project edited = studio.project();

    QVERIFY(says(studio, "Stitched automatically"));
    QVERIFY(says(studio, "broken.mp4") && says(studio, "noise.wav"));
    QVERIFY(worst_turn_degrees(studio.project()) < 0.5);
    QVERIFY(lean_degrees(studio.project()) < 1.5);
    QVERIFY(studio.project().sources[0] == edited.sources[0]);
    QVERIFY(!studio.project().seams.keys.empty());

    QStringList steps;
    while (studio.project() != edited) {
      steps << studio.document().history().undo_name();
      studio.press({"Ctrl+Z"});
    }
    QVERIFY(steps.contains("Calibrate") && steps.contains("Match colour") && steps.contains("Place seams"));
  }

  void cancel_keeps_the_first_guess() {
    AutomaticStudio studio;
    studio.drop(clips());
    QVERIFY(studio.started());
    const Project guess = studio.project();
    click(find(find(&studio, "Calibrate panel"), "cancel"));
    QVERIFY(idle(studio));
    QVERIFY(studio.project() == guess);
    QCOMPARE(find<QLabel>(&studio, "error")->text(), "Not calibrated");
    QVERIFY(find(&studio, "Calibrate")->isEnabled());
  }

  void a_run_starts_again_for_more_footage_and_ends_on_an_undo() {
    AutomaticStudio studio;
    studio.drop(clips(0, 2));
    QVERIFY(studio.started());
    studio.drop(clips(2, 4));
    bool undone = false;
    connect(
        &studio.document(), &Document::changed, &studio,
        [&] {
          if (studio.document().history().undo_name() != "Calibrate" || studio.project().cameras.size() < 4 ||
              undone)
            return;
          QVERIFY(worst_turn_degrees(studio.project()) < 0.5);
          undone = true;
          studio.document().undo();
        },
        Qt::QueuedConnection);
    QVERIFY(wait_for([&] { return undone; }) && idle(studio));
    QCOMPARE(studio.document().history().redo_name(), "Calibrate");
  }

  void footage_added_to_the_users_work_is_only_offered_a_run() {
    AutomaticStudio studio;
    QVERIFY(show(studio, true_rig()));
    studio.press({"Del"});
    studio.drop(clips(0, 1));
    QVERIFY(says(studio, "only roughly placed"));
    QVERIFY(!studio.automatic().running());
    click(find(studio.findChildren<NoticeBar*>().last(), "Stitch automatically"));
    QVERIFY(studio.started());
  }

  void a_failure_names_the_cameras_and_changes_nothing() {
    const Scratch scratch;
    std::vector<fs::path> files;
    for (const char* name : {"a.png", "b.png"}) {
      QImage wall(320, 240, QImage::Format_RGB32);
      wall.fill(files.empty() ? Qt::gray : Qt::darkCyan);
      wall.save(to_text(files.emplace_back(scratch / name)));
    }
    AutomaticStudio studio;
    studio.drop(files);
    QVERIFY(wait_for(
        [&] { return studio.findChild<QLabel*>("caution")->text().contains("could not be placed"); }));
    QVERIFY(says(studio, "control points"));
    QCOMPARE(cell(studio, "Camera", 1, 4), "Failed");
    QVERIFY(!studio.document().history().can_undo());
  }
};

int main(int argc, char** argv) {
  WindowAutomaticTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "window_automatic_test.moc"
