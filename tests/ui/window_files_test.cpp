// Opening, dropping, saving and recovering, through the real window.
#include <QListWidget>
#include <QPushButton>

#include "app/document/edits/camera_edits.h"
#include "tests/support/tools.h"
#include "tests/ui/demo_suite.h"
#include "ui/viewport/viewport.h"

using namespace seamline;
using namespace seamline::test;
namespace fs = std::filesystem;

class WindowFilesTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { start_afresh(); }

  void footage_is_dropped_disabled_and_removed() {
    const fs::path folder = small_demo().parent_path();
    Studio studio;
    QVERIFY(studio.open({folder / "camera-0.mp4", folder / "camera-1.mp4"}));
    QVERIFY(studio.open({folder / "camera-2.mp4"}));
    const auto* inputs = find<QListWidget>(&studio, "inputs");
    QCOMPARE(inputs->count(), 3);

    const QRect row = inputs->visualItemRect(inputs->item(1));
    QTest::mouseClick(inputs->viewport(), Qt::LeftButton, {}, {row.right() - 17, row.top() + 20});
    QVERIFY(!studio.project().cameras[1].enabled);
    for (int i = 0; i < 4; ++i) studio.press({"Del"});
    QCOMPARE(inputs->count(), 0);
    for (int i = 0; i < 3; ++i) studio.press({"Ctrl+Z"});
    QCOMPARE(inputs->count(), 3);
    QVERIFY(!studio.picture().isNull());
  }

  void numbered_pictures_become_one_camera() {
    const Scratch scratch;
    QImage picture(64, 32, QImage::Format_RGB32);
    picture.fill(Qt::gray);
    for (const char* name : {"shot-008.png", "shot-009.png", "shot-010.png"})
      picture.save(to_text(scratch / name));
    Studio studio;
    choose_file(scratch / "shot-009.png");
    studio.trigger("Add Image Sequence…");
    QVERIFY(wait_for([&] { return studio.preview().timeline().frame_count == 3; }));
    QCOMPARE(studio.project().cameras.size(), 1U);
  }

  void a_dual_fisheye_is_set_up_in_the_camera_panel() {
    REQUIRE_DATA();
    Studio studio;
    QVERIFY(studio.open({to_path(data_path("footage/theta-video/theta1.m4v"))}));
    studio.press({"Del"});
    click(camera_control(studio, "Add second lens"));
    type_into(find(&studio, "Radius"), "280");
    type_into(find(&studio, "Field of view"), "191");
    QCOMPARE(studio.project().cameras.size(), 2U);
    QCOMPARE(studio.project().sources.size(), 1U);
    QCOMPARE(crop_circle(studio.project().cameras[0]).radius, 280);
    QVERIFY(std::abs(field_of_view(studio.project().cameras[0]) - 191) < 1e-6);
  }

  void a_hugin_project_is_saved_under_a_new_name() {
    REQUIRE_DATA();
    const Scratch scratch;
    Studio studio;
    QVERIFY(studio.open({to_path(data_path("footage/market-25"))}));
    QCOMPARE(find<QListWidget>(&studio, "inputs")->count(), 25);
    choose_file(scratch / "market");
    studio.press({"Ctrl+S"});
    QVERIFY(open_project(scratch / "market.seamline").project == studio.project());
  }

  void bad_input_gets_one_message_and_loses_nothing() {
    const Scratch scratch;
    Studio studio;
    QVERIFY(studio.open({project_in(scratch)}));
    type_into(camera_control(studio, "Yaw"), "7");
    studio.drop({scratch.write("<b>empty.mp4", "")});
    QVERIFY(shows(studio, "<b>empty.mp4"));
    QCOMPARE(studio.notices().size(), 1);

    answer_with("Discard");
    studio.drop({scratch.write("broken.seamline", "{")});
    QVERIFY(shows(studio, "broken.seamline"));
    QCOMPARE(yaw(studio.project()), 7);
    QVERIFY(studio.isWindowModified());
  }

  void missing_footage_is_named_and_relinked() {
    const Scratch scratch;
    Project project = open_project(small_demo()).project;
    project.sources[0].files = {scratch / "gone/camera-0.mp4"};
    save_project(project, scratch / "moved.seamline");
    Studio studio;
    QVERIFY(studio.open({scratch / "moved.seamline"}));
    QVERIFY(shows(studio, "gone/camera-0.mp4"));
    QCOMPARE(find<QListWidget>(&studio, "inputs")->item(0)->text(), "camera-0.mp4, File not found");
    choose_file(small_demo().parent_path() / "camera-0.mp4");
    click(find<QPushButton>(&studio, "Relink…"));
    QVERIFY(wait_for([&] { return studio.project() == open_project(small_demo()).project; }));
    QVERIFY(!studio.picture().isNull());
    QCOMPARE(studio.notices(), QStringList());
  }

  void footage_that_has_come_back_is_read_again_data() {
    QTest::addColumn<bool>("relink");
    QTest::newRow("relinked") << true;
    QTest::newRow("reopened") << false;
  }
  void footage_that_has_come_back_is_read_again() {
    QFETCH(bool, relink);
    const Scratch scratch;
    Project project = open_project(small_demo()).project;
    project.sources[0].files = {scratch / "camera-0.mp4"};
    save_project(project, scratch / "card.seamline");
    Studio studio;
    QVERIFY(studio.open({scratch / "card.seamline"}));
    QVERIFY(shows(studio, "camera-0.mp4"));
    for (const char* keys : {"Right", "Right", "O", "Left"}) studio.press({keys});
    fs::copy(small_demo().parent_path() / "camera-0.mp4", scratch / "camera-0.mp4");
    if (relink) {
      choose_file(scratch / "camera-0.mp4");
      click(find<QPushButton>(&studio, "Relink…"));
    } else {
      answer_with("Discard");  // the out point
      studio.drop({scratch / "card.seamline"});
    }
    const auto* inputs = find<QListWidget>(&studio, "inputs");
    QVERIFY(wait_for([&] { return inputs->item(0)->text() == "camera-0.mp4, 120×192 · 24 fps"; }));
    QCOMPARE(studio.notices(), QStringList());
    QVERIFY(!relink || wait_for([&] {
      return studio.preview().frame() == 1 && studio.preview().range() == PlayRange{0, 3};
    }));
  }

  void a_raw_file_points_to_the_format_panel() {
    const Scratch scratch;
    Studio studio;
    studio.drop({scratch.write("sensor.raw", std::string(4096, 'x'))});
    QVERIFY(shows(studio, "sensor.raw holds bare frames. Choose how to read them in the Format panel."));
  }

  void what_opens_before_the_editor_is_built_reaches_every_part_data() {
    QTest::addColumn<int>("turns");
    for (const int turns : {0, 4, 16}) QTest::addRow("after %d turns", turns) << turns;
  }
  void what_opens_before_the_editor_is_built_reaches_every_part() {
    QFETCH(int, turns);
    const Scratch scratch;
    Project project = open_project(small_demo()).project;
    project.marks.in_seconds = Rational(5, demo::kFrameRate);
    project.sources[1].files = {scratch.write("sensor.raw", std::string(4096, 'x'))};
    MainWindow window(DeviceChoice::cpu);
    window.show();
    while (turns > 0 && window.findChild<Editor*>() == nullptr) QCoreApplication::processEvents();
    for (int turn = 0; turn < turns; ++turn) QCoreApplication::processEvents();
    window.document().reset(project, {.unsaved = true});
    QVERIFY(wait_for([&] { return window.editor() != nullptr; }));
    QVERIFY(wait_for([&] { return window.editor()->preview().range() == PlayRange{5, kFrames}; }));
    QVERIFY(wait_for([&] {
      return find<QListWidget>(&window, "inputs")->item(3)->text() == "camera-3.mp4, 120×192 · 24 fps";
    }));
    QVERIFY(window.findChild<QAction*>("Next Key")->isEnabled());
    QVERIFY(window.findChild<QWidget*>("Format panel")->isVisible());
  }

  void footage_dropped_during_an_opening_joins_it() {
    Studio studio;
    for (const char* name : {"camera-0.mp4", "camera-1.mp4", "camera-2.mp4"})
      studio.files().take({to_text(small_demo().parent_path() / name)});
    QVERIFY(wait_for([&] { return studio.project().sources.size() == 3; }));
  }

  void notices_neither_pile_up_nor_bury_an_offer() {
    const Scratch scratch;
    {
      Studio crashed;
      QVERIFY(crashed.open({small_demo().parent_path() / "camera-0.mp4"}));
    }
    Studio studio;
    QVERIFY(studio.open({project_in(scratch)}));
    for (const char* name : {"first.png", "second.png"}) {
      type_into(find(export_dialog(studio), "file"), name);
      QVERIFY(shows(studio, name));
      QCOMPARE(studio.notices().size(), 2);
    }
    for (const char* name : {"a.mp4", "b.mp4", "c.mp4"}) {
      studio.drop({scratch.write(name, "")});
      QVERIFY(shows(studio, name));
    }
    QCOMPARE(studio.notices().size(), 3);
    QVERIFY(studio.notices().front().contains("unsaved changes"));
  }

  void closing_asks_about_unsaved_work() {
    const Scratch scratch;
    const fs::path file = project_in(scratch);
    Studio studio;
    QVERIFY(studio.open({file}));
    type_into(camera_control(studio, "Yaw"), "7");
    answer_with("Cancel");
    QVERIFY(!studio.close());
    QCOMPARE(yaw(open_project(file).project), 0.4);
    answer_with("Save");
    QVERIFY(studio.close());
    QCOMPARE(yaw(open_project(file).project), 7);
  }

  void saving_asks_before_undoing_another_programs_work() {
    const Scratch scratch;
    const fs::path file = project_in(scratch);
    Studio studio;
    QVERIFY(studio.open({file}));
    type_into(camera_control(studio, "Yaw"), "7");
    save_project(open_project(small_demo()).project, file);
    answer_with("Cancel");
    studio.press({"Ctrl+S"});
    QVERIFY(open_project(file).project == open_project(small_demo()).project);
    answer_with("Replace");
    studio.press({"Ctrl+S"});
    QVERIFY(open_project(file).project == studio.project());
  }

  void work_is_recovered_after_a_crash() {
    const Scratch scratch;
    {
      Studio crashed;
      QVERIFY(crashed.open({project_in(scratch)}));
      type_into(camera_control(crashed, "Yaw"), "7");
    }
    Studio studio;
    click(find(&studio, "Recover"));
    QVERIFY(wait_for([&] { return studio.isWindowModified(); }));
    studio.press({"Ctrl+S"});
    QCOMPARE(yaw(open_project(scratch / "trip.seamline").project), 7);
  }
};

int main(int argc, char** argv) {
  WindowFilesTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "window_files_test.moc"
