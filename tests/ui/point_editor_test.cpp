// Control points side by side, through the real window.
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QSettings>

#include "app/document/edits/point_edits.h"
#include "tests/ui/rig_suite.h"
#include "ui/point_editor/point_pane.h"
#include "ui/widgets/table.h"

using namespace seamline;
using namespace seamline::test;

namespace {

double distance(Point a, Point b) {
  return std::hypot(a.x - b.x, a.y - b.y);
}

/// True points in each overlap of the ring, those of cameras 0 and 1 first.
Project rig_with_points(PointOrigin origin) {
  Project project = true_rig();
  for (int camera = 0; camera < 4; ++camera) {
    for (const double pitch : {-50, -25, 0, 25, 50}) {
      const double yaw = 90 * camera + 45 + (pitch == 0 ? 6 : -4);
      const int next = (camera + 1) % 4;
      project.control_points.push_back(
          {{camera, true_pixel(camera, yaw, pitch)}, {next, true_pixel(next, yaw, pitch)}, 0, origin});
    }
  }
  return project;
}

struct Desk : Studio {
  explicit Desk(const Project& shown) {
    if (!test::show(*this, shown)) qFatal("no picture");
    press({"6"});
    pick(test::find(this, "Right camera"), "Camera 1");
    left = test::find<PointPane>(this, "Left picture");
    right = test::find<PointPane>(this, "Right picture");
    list = test::find<Table>(this, "Control points");
  }
  static void click_at(PointPane* pane, Point pixel) {
    QTest::mouseClick(pane, Qt::LeftButton, {}, pane->place_of(pixel).toPoint());
  }
  [[nodiscard]] const std::vector<ControlPoint>& points() { return project().control_points; }
  [[nodiscard]] bool hints(const QString& words) const {
    return wait_for([&] { return test::find<QLabel>(this, "hint")->text().contains(words); });
  }

  PointPane* left = nullptr;
  PointPane* right = nullptr;
  Table* list = nullptr;
};

}  // namespace

class PointEditorTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { forget_the_user(); }

  void two_clicks_add_a_point() {
    Desk desk(true_rig());
    Desk::click_at(desk.left, {300, 200});
    desk.press({"Esc"});
    Desk::click_at(desk.right, {100, 400});
    QVERIFY(desk.points().empty());
    Desk::click_at(desk.left, {330, 150});
    QCOMPARE(desk.points().size(), 1U);
    QVERIFY(distance(pixel_in(desk.points()[0], 0), {330, 150}) < 2);
    QVERIFY(distance(pixel_in(desk.points()[0], 1), {100, 400}) < 2);
    QCOMPARE(desk.list->selected_keys(), std::vector{0});
    desk.press({"Ctrl+Z"});
    QCOMPARE(desk.list->model()->rowCount(), 0);
  }

  void the_partner_is_predicted_and_then_matched() {
    Project project = true_rig();
    project.cameras[1].orientation.pitch_degrees =
        project.cameras[1].orientation.pitch_degrees.at(0) + 1;  // over 3 px
    Desk desk(project);
    Desk::click_at(desk.left, true_pixel(0, 45, 12));
    QVERIFY(desk.hints("match that was found"));
    desk.press({"Return"});
    const auto direction = unproject(camera_geometry(true_rig(), 0, 0), pixel_in(desk.points().at(0), 0));
    Point truth;
    QVERIFY(direction && kernels::project(camera_geometry(true_rig(), 1, 0), *direction, truth));
    QVERIFY(distance(pixel_in(desk.points()[0], 1), truth) < 1.5);

    const Point matched = pixel_in(desk.points()[0], 1);
    desk.right->setFocus();
    for (int i = 0; i < 2; ++i) desk.press({"Down"});
    desk.left->setFocus();
    desk.press({"F"});
    QVERIFY(wait_for([&] { return distance(pixel_in(desk.points()[0], 1), matched) < 0.3; }));
  }

  void a_nearby_point_corrects_the_prediction() {
    Project project = rig_with_points(PointOrigin::user);
    project.cameras[1].orientation.yaw_degrees = 100;
    const auto partner = predict_partner(project, 0, {0, true_pixel(0, 47, 6)}, 1);
    QVERIFY(partner && distance(*partner, true_pixel(1, 47, 6)) < 1);
    QVERIFY(!predict_partner(true_rig(), 0, {0, true_pixel(0, -40, 0)}, 1));
  }

  void a_point_is_dragged_and_nudged_data() {
    QTest::addColumn<double>("roll");
    QTest::newRow("upright") << 0.0;
    QTest::newRow("on its side") << 90.0;
  }
  void a_point_is_dragged_and_nudged() {
    QFETCH(double, roll);
    Project project = rig_with_points(PointOrigin::fitted);
    project.cameras[0].orientation.roll_degrees = roll;
    Desk desk(project);
    const auto place = [&] { return desk.left->place_of(desk.points()[2].first.pixel); };
    const QPointF before = place();
    drag(desk.left, before.toPoint(), before.toPoint() + QPoint(-20, 10));
    QVERIFY(QLineF(place(), before + QPointF(-20, 10)).length() < 1e-6);
    QVERIFY(desk.points()[2].origin == PointOrigin::user);
    drag(desk.left, place().toPoint(), place().toPoint() + QPoint(20, 0), Qt::ShiftModifier);
    QVERIFY(QLineF(place(), before + QPointF(-18, 10)).length() < 1e-6);
    for (int i = 0; i < 2; ++i) desk.press({"Ctrl+Z"});
    QVERIFY(desk.project() == project);

    desk.press({"Right"});
    desk.press({"Shift+Up"});
    const Point step = roll == 0 ? Point{1, -0.1} : Point{-0.1, -1};
    QVERIFY(distance(desk.points()[2].first.pixel, project.control_points[2].first.pixel + step) < 1e-6);
    QCOMPARE(desk.preview().frame(), 0);
  }

  void the_worst_point_is_found_and_deleted() {
    Project project = rig_with_points(PointOrigin::fitted);
    const ControlPoint good = project.control_points[3];
    project.control_points[3].second.pixel.y += 9;
    project.control_points[3].time = Rational(2) / demo::kFrameRate;
    Desk desk(project);
    QHeaderView* header = desk.list->header();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->width() - 30, 5});
    QTest::mouseClick(desk.list->viewport(), Qt::LeftButton, {}, {20, 5});
    QVERIFY(wait_for([&] { return desk.preview().frame() == 2; }));
    desk.press({"Del"});
    QCOMPARE(desk.project().cameras.size(), 4U);
    QCOMPARE(desk.points().size(), 19U);
    QCOMPARE(std::ranges::count(desk.points(), good.first, &ControlPoint::first), 0);

    desk.press({"Ctrl+A"});
    for (int i = 0; i < 2; ++i) desk.press({"Del"});
    QCOMPARE(desk.points().size(), 15U);
    QCOMPARE(desk.project().cameras.size(), 4U);
  }

  void the_wheel_zooms_about_the_pointer_and_a_drag_pans() {
    Desk desk(true_rig());
    const QPointF place(desk.left->width() / 2.0 + 30, 120);
    const Point pixel = desk.left->pixel_at(place);
    const double fitting = desk.left->scale();
    QWheelEvent wheel(place, desk.left->mapToGlobal(place), {}, {0, 600}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(desk.left, &wheel);
    QVERIFY(desk.left->scale() > 3 * fitting);
    drag(desk.left, {50, 50}, {80, 70});
    QVERIFY(distance(desk.left->pixel_at(place + QPointF(30, 20)), pixel) < 1e-6);
    desk.press({"Ctrl+0"});
    QCOMPARE(desk.left->scale(), fitting);
    QVERIFY(!desk.document().modified());
  }

  void the_pair_follows_keys_and_the_list_of_cameras() {
    Desk desk(rig_with_points(PointOrigin::user));
    const auto* right = find<QComboBox>(&desk, "Right camera");
    QVERIFY(right->currentText().endsWith("5 points"));
    desk.press({"PgUp"});
    QCOMPARE(std::pair(find<QComboBox>(&desk, "Left camera")->currentIndex(), right->currentIndex()),
             std::pair(2, 3));
    desk.press({"N"});
    QCOMPARE(desk.list->selected_keys(), std::vector{10});
    for (int i = 0; i < 4; ++i) desk.trigger("Remove");
    QVERIFY(desk.hints("Add more footage"));
    for (int i = 0; i < 4; ++i) desk.press({"Ctrl+Z"});
    QCOMPARE(desk.list->model()->rowCount(), 5);
    desk.press({"1"});
    QVERIFY(!desk.left->isVisible());
  }

  void the_cameras_are_fitted_to_the_points() {
    Project project = rig_with_points(PointOrigin::user);
    project.cameras[1].orientation = {97, -4, 3};
    Desk desk(project);
    click(find(&desk, "Fit to points"));
    QVERIFY(wait_for([&] { return desk.document().history().undo_name() == "Fit to points"; }));
    QVERIFY(worst_turn_degrees(desk.project()) < 0.3);
    QVERIFY(desk.points() == project.control_points);
    QVERIFY(wait_for([&] { return find<QLabel>(&desk, "basis")->text().contains("proves little"); }));
  }
};

int main(int argc, char** argv) {
  PointEditorTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "point_editor_test.moc"
