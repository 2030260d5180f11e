// The tools that paint masks, through the real window.
#include <QRegularExpression>

#include "compute/jobs/export/export.h"
#include "tests/ui/masks_desk.h"
#include "ui/viewport/tool.h"

using namespace seamline;
using namespace seamline::test;

class MaskToolsTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() { grey_ = grey_rig(scratch_); }
  void init() {
    forget_the_user();
    QTest::failOnWarning(QRegularExpression("QPainter"));
  }

  void painting_undoing_saving_and_reopening_give_the_same_render() {
    const Scratch scratch;
    Project start = open_project(project_in(scratch)).project;
    start.seams.settings.panorama_width = 256;
    save_project(start, scratch / "trip.seamline");
    const auto render = [&](const Project& project) {
      export_project(Device::open(DeviceChoice::cpu), project, {scratch / "render.png", Overwrite::allow});
      return contents_of(scratch / "render.png");
    };
    std::string painted;
    QImage on_screen;
    {
      MasksDesk desk(scratch / "trip.seamline");
      const std::string plain = render(desk.project());
      desk.press({"B"});
      desk.drag(desk.at(30, 10), desk.at(54, -10));
      desk.press({"X"});
      desk.pen(desk.at(-35, 10), desk.at(-35, -10), 0.5, 1);
      on_screen = desk.still();
      painted = render(desk.project());
      QVERIFY(painted != plain);

      desk.drag(desk.at(20, 30), desk.at(40, 30));
      QVERIFY(difference(desk.still(), on_screen) > 0);
      for (const std::string& expected : {painted, std::string(), plain}) {
        desk.press(QKeySequence::Undo);
        if (!expected.empty()) QVERIFY(render(desk.project()) == expected);
      }
      QVERIFY(!desk.document().history().can_undo());
      desk.press({"Ctrl+Y"});
      desk.press({"Ctrl+Y"});
      desk.press(QKeySequence::Save);
      QVERIFY(!desk.document().modified());
    }
    forget_the_user();
    MasksDesk desk(scratch / "trip.seamline");
    QVERIFY(render(desk.project()) == painted);
    QCOMPARE(difference(desk.still(), on_screen), 0);
  }

  void brushes_work_in_every_view() {
    MasksDesk desk(grey_);
    QCOMPARE(desk.camera_shown(15), 1);
    for (const char* view : {"1", "2", "3", "4", "5"}) {
      desk.press({view});
      desk.press({"B"});
      click(desk.control("Camera 0"));
      desk.drag(desk.at(15, 8), desk.at(15, -8));
      desk.press({"Shift+B"});
      desk.drag(desk.at(-15, -25), desk.at(-15, -35));
      desk.press({"2"});
      QCOMPARE(desk.camera_shown(15), 0);
      QCOMPARE(desk.camera_shown(-15, -30), 1);
      desk.press(QKeySequence::Undo);
      desk.press(QKeySequence::Undo);
      QVERIFY(!desk.document().modified());
    }
  }

  void the_seam_goes_round_a_stroke_while_it_is_drawn() {
    MasksDesk desk(grey_);
    desk.press({"B"});
    desk.mouse(QTest::MousePress, desk.at(14, 6));
    desk.mouse(QTest::MouseMove, desk.at(14, -6));
    // Paint alone would leave an island, with camera 1 between it and the seam.
    QCOMPARE(desk.camera_shown(5), 0);
    desk.mouse(QTest::MouseRelease, desk.at(14, -6));
    QCOMPARE(desk.camera_shown(175), 1);
    QCOMPARE(desk.camera_shown(-175), 0);

    desk.press(QKeySequence::Undo);
    QVERIFY(!desk.document().modified());
    click(desk.control("Reroute seams"));
    desk.drag(desk.at(14, 6), desk.at(14, -6));
    QVERIFY(desk.camera_shown(5) != 0);
    QVERIFY(desk.project().seams.keys.empty());
  }

  void late_seams_join_the_step_that_asked_for_them() {
    MasksDesk desk(grey_);
    // Nothing here lets the event loop deliver a result in between.
    const auto dab = [&](double pitch) {
      const glm::dvec3 ray = turned_to(glm::radians(glm::dvec2(12, pitch)))[2];
      desk.panel().seams().edit("Stroke", Rework::reroute, 0, [&](Project& project) {
        paint_mark(project, 0, {0, Brush::include, {{{ray.x, ray.y, ray.z}, 0.1}}});
      });
    };
    dab(0);
    desk.document().edit("Other", [](Project& project) { project.output.sampling = Sampling::bilinear; });
    desk.document().undo();
    desk.document().undo();
    QCOMPARE(desk.camera_shown(4), 1);
    for (int step = 0; step < 2; ++step) {
      desk.document().redo();
      QCOMPARE(desk.camera_shown(4), 0);
    }
    QVERIFY(!desk.document().history().can_redo());
  }

  void an_undo_in_mid_stroke_ends_it() {
    MasksDesk desk(grey_);
    desk.press({"B"});
    desk.mouse(QTest::MousePress, desk.at(14, 6));
    desk.press(QKeySequence::Undo);
    desk.mouse(QTest::MouseMove, desk.at(14, -20));
    desk.mouse(QTest::MouseRelease, desk.at(14, -20));
    QCOMPARE(desk.camera_shown(14, -10), 1);
    QVERIFY(!desk.document().modified());
  }

  void size_and_pressure_set_the_width_and_the_pen_erases() {
    MasksDesk desk(grey_);
    click(desk.control("Reroute seams"));
    desk.press({"B"});
    type_into(desk.control("Size"), "8");
    desk.press({"B"});
    desk.press({"]"});
    QCOMPARE(desk.document().selected_camera(), 0);
    // On the lens's axis a degree is a pixel.
    desk.pen(desk.at(-90), desk.at(-80), 1, 0);
    const std::vector<Vector> points = desk.project().cameras[0].strokes.at(0).points;
    QVERIFY(std::abs(points.front().z - 5) < 0.01);
    QVERIFY(points.back().z < 1);

    desk.pen(desk.at(18, 10), desk.at(18, -10), 1, 1);
    QCOMPARE(desk.camera_shown(18), 0);
    desk.pen(desk.at(10), desk.at(26), 1, 1, QPointingDevice::PointerType::Eraser);
    QCOMPARE(desk.camera_shown(18), 1);
    QCOMPARE(desk.camera_shown(18, 12), 0);
    desk.press({"E"});
    desk.drag(desk.at(10, 12), desk.at(26, 12));
    QCOMPARE(desk.camera_shown(18, 12), 1);
  }

  void the_later_wish_for_a_place_wins() {
    MasksDesk desk(grey_);
    desk.press({"B"});
    desk.drag(desk.at(0, 10), desk.at(0, -10));
    QCOMPARE(desk.camera_shown(0), 0);
    desk.tap(desk.at(60), Qt::ControlModifier);
    QCOMPARE(desk.document().selected_camera(), 1);
    desk.drag(desk.at(-10), desk.at(10));
    QCOMPARE(desk.camera_shown(0), 1);
    // Camera 1 cannot see here, so the brush turns to the camera that does.
    const std::size_t strokes = desk.project().cameras[0].strokes.size();
    desk.tap(desk.at(-90));
    QCOMPARE(desk.project().cameras[0].strokes.size(), strokes + 1);
    QCOMPARE(desk.document().selected_camera(), 1);
  }

  void a_brush_keeps_to_the_selected_camera_and_delete_spares_it() {
    MasksDesk desk(grey_);
    desk.press({"B"});
    // Camera 0 sees as far as 30°.
    desk.drag(desk.at(40), desk.at(20));
    QVERIFY(!desk.project().cameras[0].strokes.empty());
    QVERIFY(desk.project().cameras[1].strokes.empty());
    desk.drag(desk.at(90), desk.at(100));
    QVERIFY(!desk.project().cameras[1].strokes.empty());
    QVERIFY(desk.viewport().panel_tool()->hint().contains("camera 1"));
    QCOMPARE(desk.document().selected_camera(), 0);
    for (const char* tool : {"B", "E", "S"}) {
      desk.press({tool});
      desk.press({"Del"});
      QCOMPARE(desk.project().cameras.size(), 2);
    }
  }

  void a_stroke_across_the_back_marks_nothing_else() {
    MasksDesk desk(grey_);
    desk.press({"Shift+B"});
    desk.drag(desk.at(-20), desk.at(179));
    QCOMPARE(desk.camera_shown(-15), 1);
    QCOMPARE(desk.camera_shown(-90), 0);
  }

  void polygons_are_drawn_edited_and_deleted() {
    MasksDesk desk(grey_);
    desk.press({"1"});
    click(desk.control("Reroute seams"));
    desk.press({"P"});
    desk.tap(desk.at(30, 25));
    desk.press({"Esc"});
    for (const QPointF corner : {QPointF(-5, 12), {15, 12}, {15, -12}, {-5, -12}, {-5, 12}}) {
      desk.tap(desk.at(corner.x(), corner.y()));
    }
    const auto corners = [&] { return desk.project().cameras[0].masks.at(0).points.size(); };
    QCOMPARE(corners(), 4);
    QCOMPARE(desk.camera_shown(10), 0);
    QCOMPARE(desk.camera_shown(21, 9), 1);

    desk.drag(desk.at(15, 12), desk.at(27, 12));
    QCOMPARE(desk.camera_shown(21, 9), 0);
    desk.drag(desk.at(-5, 0), desk.at(-12, 0));
    QCOMPARE(corners(), 5);
    desk.press(QKeySequence::Delete);
    QCOMPARE(corners(), 4);
    desk.drag(desk.at(5), desk.at(-25));
    QCOMPARE(desk.camera_shown(10), 1);
    desk.press(QKeySequence::Delete);
    QVERIFY(desk.project().cameras[0].masks.empty());
    desk.press(QKeySequence::Delete);
    QCOMPARE(desk.project().cameras.size(), 2);
    for (int step = 0; step < 6; ++step) {
      QVERIFY(desk.document().history().can_undo());
      desk.press(QKeySequence::Undo);
    }
    QVERIFY(!desk.document().modified());
  }

  void a_dragged_seam_lands_under_the_cursor() {
    MasksDesk desk(grey_);
    double seam = 0;
    // There, further, back past where it began, and among the sources.
    for (const auto& [view, yaw] : {std::pair("1", 10.0), {"2", 18.0}, {"1", -12.0}, {"5", 5.0}}) {
      desk.press({view});
      desk.press({"S"});
      desk.drag(desk.at(seam), desk.at(yaw));
      desk.press({"V"});
      desk.press({"2"});
      desk.show_plainly();
      QCOMPARE(desk.camera_shown(yaw - 4), 0);
      QCOMPARE(desk.camera_shown(yaw + 4), 1);
      seam = yaw;
    }
    desk.press({"S"});
    desk.drag(desk.at(seam), desk.at(70));
    desk.show_plainly();
    QCOMPARE(desk.camera_shown(22), 0);
    QCOMPARE(desk.camera_shown(34), 1);
  }

  void paint_holds_for_a_range_or_from_the_playhead_and_fades() {
    MasksDesk desk(grey_);
    for (const auto& [frame, key] : {std::pair{15, "I"}, {24, "O"}}) {
      desk.preview().seek(frame);
      desk.press({key});
    }
    desk.preview().seek(0);
    const Project marked = desk.project();
    pick(desk.control("Holds"), "For the marked");
    type_into(desk.control("Fade"), "0.3");
    desk.press({"B"});
    desk.drag(desk.at(14, 6), desk.at(14, -6));
    QVERIFY2(desk.project() == marked, "the playhead is outside the range");
    desk.preview().seek(20);
    desk.drag(desk.at(14, 6), desk.at(14, -6));
    pick(desk.control("Holds"), "From the playhead");
    desk.press({"X"});
    desk.drag(desk.at(-14, 46), desk.at(-14, 34));
    for (const auto& [frame, taken, barred] : {std::tuple(0, 1, 0), {11, -1, 0}, {24, 0, 1}, {39, 1, 1}}) {
      desk.preview().seek(frame);
      QCOMPARE(desk.camera_shown(14), taken);
      QCOMPARE(desk.camera_shown(5), taken);
      QCOMPARE(desk.camera_shown(-14, 40), barred);
    }
  }

  void painting_does_not_stop_the_play() {
    MasksDesk desk(grey_);
    desk.press({"B"});
    desk.press({"Space"});
    desk.mouse(QTest::MousePress, desk.at(14, 10));
    QVERIFY(wait_for([&, frame = desk.preview().frame()] { return desk.preview().frame() != frame; }));
    desk.mouse(QTest::MouseMove, desk.at(14, -10));
    desk.mouse(QTest::MouseRelease, desk.at(14, -10));
    QVERIFY(desk.preview().playing());
    desk.press({"Space"});
    QCOMPARE(desk.camera_shown(14, -8), 0);
    desk.editor()->show_panel("Output");
    QVERIFY(desk.viewport().panel_tool() == nullptr);
  }

 private:
  Scratch scratch_;
  std::filesystem::path grey_;
};

int main(int argc, char** argv) {
  MaskToolsTest suite;
  return run_window_suite(suite, argc, argv);
}
#include "mask_tools_test.moc"
