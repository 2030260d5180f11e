#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QWheelEvent>

#include "app/document/edits/parameters.h"
#include "app/document/edits/reframe_edits.h"
#include "compute/core/geometry.h"
#include "compute/jobs/export/export.h"
#include "compute/jobs/export/framing.h"
#include "render/view_camera.h"
#include "tests/frame/shaky.h"
#include "tests/ui/rig_suite.h"
#include "ui/viewport/stage.h"
#include "ui/viewport/viewport.h"

using namespace seamline;
using namespace seamline::test;

namespace {

constexpr int kFrames = 24;

/// The studio with a project open, and its Frame panel on show.
struct Desk : Studio {
  explicit Desk(const Project& opened) {
    document().reset(opened, {.imported = "shaky.pto"});
    editor()->show_panel("Frame");
    if (picture().isNull()) qFatal("no picture");
  }

  [[nodiscard]] Aim aim() { return aim_of(project(), document().time()); }
  [[nodiscard]] QPoint middle() const { return viewport->rect().center(); }
  [[nodiscard]] glm::dvec3 ray_at(QPoint point) const {
    return normalize(viewport->view().ray_at({point.x(), point.y()}).value());
  }

  void wheel(int notches) const {
    QWheelEvent event(middle(), viewport->mapToGlobal(middle()), {}, {0, 120 * notches}, {}, {},
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(viewport, &event);
  }

  void go_to(int frame) {
    preview().seek(frame);
    if (picture().isNull()) qFatal("no picture");
  }

  [[nodiscard]] QWidget* control(const QString& name) const { return test::find(this, name); }

  Viewport* viewport = findChild<Viewport*>();
};

}  // namespace

class FramePanelTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() { shaky_ = film_shaken(scratch_.path(), two_fisheyes(), shake_, blotches(), kFrames); }
  void init() { forget_the_user(); }

  void stabilising_steadies_the_view_and_settings_act_at_once() {
    Desk desk(shaky_);
    const auto change_over_time = [&] {
      desk.preview().seek(2);
      const QImage early = desk.picture();
      desk.preview().seek(13);
      return difference(early, desk.picture());
    };
    const double before = change_over_time();
    const auto settings = [&] { return desk.project().stabilisation; };
    click(desk.control("Stabilise"));
    QVERIFY(wait_for([&] { return settings().mode == Steadying::smooth; }));
    QVERIFY(find<QLabel>(&desk, "stabilisation result")->text().contains("° of shake"));

    const double left = share_left(desk.project(), shake_, kFrames);
    type_into(desk.control("Smoothing"), "0.1");
    QVERIFY(share_left(desk.project(), shake_, kFrames) > 2 * left);
    pick(desk.control("Steadying"), "Lock");
    const double after = change_over_time();
    // The cameras' noise and coarse pixels are left.
    QVERIFY2(after < 0.25 * before, qPrintable(QString("%1 of %2").arg(after).arg(before)));
    QTest::mouseClick(desk.control("Lock the horizon"), Qt::LeftButton, {}, {8, 8});
    QVERIFY(settings().lock_horizon);

    // What is drawn over the picture, and what the tools take hold of, is steadied with it.
    const Stage stage{desk.viewport->view(), desk.project(), desk.document().time()};
    Vector shown;
    view_direction(view_geometry(desk.project(), {.size = {3, 3}}, stage.time), {1, 1}, shown);
    QVERIFY(distance(stage.point_of(shown).value(), stage.view.size() / 2.0) < 0.01);

    for (int step = 0; step < 4; ++step) desk.press({"Ctrl+Z"});
    QVERIFY(desk.project() == shaky_);
    // Choosing a mode measures what has not been.
    pick(desk.control("Steadying"), "Lock");
    QVERIFY(wait_for([&] { return share_left(desk.project(), shake_, kFrames) < 0.02; }));
  }

  void the_mouse_aims_the_virtual_camera() {
    Desk desk(shaky_);
    desk.press({"8"});
    QCOMPARE(desk.viewport->mode(), ViewMode::reframe);
    const auto follows = [&](QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) {
      const glm::dvec3 held = desk.ray_at(desk.middle() + from);
      drag(desk.viewport, desk.middle() + from, desk.middle() + to, keys);
      return distance(held, desk.ray_at(desk.middle() + to)) < 0.015;
    };
    QVERIFY(follows({0, 0}, {-150, 0}));
    QVERIFY(desk.aim().yaw > 10);
    desk.press({"Ctrl+Z"});
    QVERIFY(desk.project() == shaky_);
    QVERIFY(follows({100, 0}, {60, 80}, Qt::ShiftModifier));
    QVERIFY(std::abs(desk.aim().roll + 53) < 1);
    QVERIFY(follows({0, 0}, {20, 90}));

    const Aim before = desk.aim();
    for (int notch = 0; notch < 3; ++notch) desk.wheel(-1);
    QVERIFY(desk.aim().fov > 130);
    QVERIFY(wait_for([&] { return !desk.document().in_gesture(); }));
    desk.press({"Ctrl+Z"});
    QCOMPARE(desk.aim(), before);
    desk.wheel(-100);
    QCOMPARE(desk.aim().fov, kWidestViewDegrees);
    desk.press({"Ctrl+0"});
    QCOMPARE(desk.aim(), Aim());

    const glm::dvec3 there = desk.ray_at(desk.middle() + QPoint(90, -60));
    QTest::mouseDClick(desk.viewport, Qt::LeftButton, {}, desk.middle() + QPoint(90, -60));
    QVERIFY(distance(there, desk.ray_at(desk.middle())) < 0.01);
  }

  void once_animated_a_drag_makes_a_key_that_is_reached_the_short_way() {
    Desk desk(shaky_);
    click(desk.control("Look through it"));
    type_into(desk.control("Yaw"), "170");
    click(desk.control("Yaw key"));
    desk.go_to(20);
    QTest::mouseDClick(desk.viewport, Qt::LeftButton, {}, desk.middle() + QPoint(200, 0));
    const double end = desk.aim().yaw;
    QVERIFY(end > 185 && end < 215);
    QCOMPARE(desk.project().reframe.fov_degrees.keys().size(), 2U);
    desk.go_to(5);
    QVERIFY(std::abs(desk.aim().yaw - std::lerp(170, end, 0.15625)) < 1e-9);
    QVERIFY(distance(desk.ray_at(desk.middle()), rotation_of({desk.aim().yaw}, 0)[2]) < 0.01);

    // The key after one that moves is the short way from it too.
    Project project = desk.project();
    set_aim(project, 0, {.yaw = -100});
    QVERIFY(std::abs(aim_of(project, 1).yaw - (end - 360)) < 1e-9);
  }

  void the_view_is_the_export_data() {
    QTest::addColumn<QString>("look");
    QTest::addColumn<QString>("aspect");
    QTest::addColumn<double>("ratio");
    QTest::newRow("flat") << "Flat"
                          << "16:9" << 16.0 / 9;
    QTest::newRow("wide") << "Wide"
                          << "9:16" << 9.0 / 16;
    QTest::newRow("little planet") << "Planet"
                                   << "4:5" << 0.8;
  }
  void the_view_is_the_export() {
    QFETCH(QString, look);
    QFETCH(QString, aspect);
    QFETCH(double, ratio);
    const Scratch folder;
    const World smooth = [scene = waves(30)](double, const glm::vec3&, const glm::vec3& ray) {
      return scene(ray).g;
    };
    Project project = film_shaken(folder.path(), two_fisheyes(), shake_, smooth, 11);
    project.horizon = {10.0, 5.0, -8.0};
    project.stabilisation.correction.pitch_degrees = Curve({{0, 0}, {1, 20}});
    project.reframe.view.yaw_degrees = Curve({{0, 0}, {1, 90}});
    Desk desk(project);
    desk.go_to(10);
    click(desk.control(look));
    pick(desk.control("Aspect"), aspect);
    type_into(desk.control("Roll"), "12");
    const QImage screen = desk.picture();
    const Box frame = desk.viewport->view().panels().at(0);
    QVERIFY(std::abs(frame.size.x / frame.size.y - ratio) < 1e-6);

    // Exported at twice the screen's pixels, and read where the screen's fall.
    Project flat = reframed(desk.project());
    flat.output.size = size_with_aspect(flat.output.size, 1440);
    const auto file = scratch_ / "flat.png";
    static_cast<void>(
        export_project(Device::open(DeviceChoice::cpu), flat, {file, Overwrite::allow, {10, 11}}, {}));
    const QImage exported(file.c_str());
    const auto error_when_off_by = [&](double pixels) {
      double sum = 0;
      int count = 0;
      for (int y = 4; y < screen.height(); y += 5) {
        for (int x = 4; x < screen.width(); x += 5) {
          const glm::dvec2 point(x + 0.5, y + 0.5);
          if (!Box{frame.origin + 4.0, frame.size - 8.0}.contains(point)) continue;
          const glm::ivec2 at((point + pixels - frame.origin) / frame.size * vector_of(flat.output.size));
          sum += std::abs(qGreen(screen.pixel(x, y)) - qGreen(exported.pixel(at.x, at.y)));
          ++count;
        }
      }
      return sum / count;
    };
    const double error = error_when_off_by(0);
    qInfo("%.2f codes; a pixel off, %.2f", error, error_when_off_by(1));
    QVERIFY(error < 2.5 && error < 0.7 * error_when_off_by(1) && error < 0.7 * error_when_off_by(-1));
  }

  void one_click_crops_and_one_undoes_it() {
    Project half = shaky_;
    half.cameras[0].enabled = false;
    Desk desk(half);
    pick(desk.control("Across"), "180");
    click(desk.control("Crop to covered"));
    QVERIFY(wait_for([&] { return desk.project().output.fov_degrees == 180; }));
    QVERIFY(std::abs(desk.project().output.view.yaw_degrees.at(0)) > 170);
    QVERIFY(find<QLabel>(&desk, "crop result")->text().startsWith("256 × 256"));
    click(desk.control("Uncrop"));
    QVERIFY(desk.project().output.fov_degrees == 360 && desk.project().output.view == Orientation{});
  }

 private:
  Scratch scratch_;
  Shake shake_{.seed = 41};
  Project shaky_;
};

int main(int argc, char** argv) {
  FramePanelTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "frame_panel_test.moc"
