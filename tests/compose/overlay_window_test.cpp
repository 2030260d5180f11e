// The Overlays panel, presets, the queue and snapshots, through the real window.
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QTreeWidget>
#include <QWindow>

#include "compute/core/geometry.h"
#include "compute/jobs/setup/relink.h"
#include "render/view_camera.h"
#include "tests/compose/overlay_files.h"
#include "tests/ui/demo_suite.h"
#include "ui/export/snapshot.h"
#include "ui/masks_panel/masks_panel.h"
#include "ui/viewport/viewport.h"

using namespace seamline;
using namespace seamline::test;
namespace fs = std::filesystem;

namespace {

/// The window, with the demo in the panorama view and the Overlays panel on show.
class Desk : public Studio {
 public:
  explicit Desk(DeviceChoice device = DeviceChoice::cpu) : Studio(device) {
    if (!open({project_in(scratch)})) qFatal("the project did not open");
    press({"2"});
    editor()->show_panel("Overlays");
  }

  [[nodiscard]] Viewport& viewport() const { return editor()->viewport(); }
  [[nodiscard]] QWidget* control(const QString& name) const {
    return test::find(findChild<QWidget*>("Overlays panel"), name);
  }
  [[nodiscard]] JobRunner& jobs() const {
    return static_cast<MasksPanel*>(findChild<QScrollArea*>("Masks panel"))->jobs();
  }
  [[nodiscard]] const Overlay& top() { return project().overlays.back(); }

  [[nodiscard]] QPoint at(double yaw, double pitch) const {
    const glm::dvec2 point =
        viewport().view().point_of(turned_to(glm::radians(glm::dvec2(yaw, pitch)))[2]).value();
    return QPointF(point.x, point.y).toPoint();
  }
  void drag(QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) {
    QTest::mousePress(windowHandle(), Qt::LeftButton, keys, viewport().mapTo(this, from));
    for (const QPoint point : {(from + to) / 2, to})
      QTest::mouseEvent(QTest::MouseMove, windowHandle(), Qt::NoButton, keys, viewport().mapTo(this, point));
    QTest::mouseRelease(windowHandle(), Qt::LeftButton, keys, viewport().mapTo(this, to));
  }
  [[nodiscard]] bool add(const fs::path& file) {
    const std::size_t before = project().overlays.size();
    choose_file(file);
    click(control("Add picture…"));
    return project().overlays.size() == before + 1 && idle();
  }
  [[nodiscard]] bool idle() const {
    return wait_for([this] { return jobs().running().isEmpty(); });
  }

  void export_to(const QString& preset, const QString& name) {
    QDialog* dialog = export_dialog(*this);
    QVERIFY(wait_for([&] { return dialog->windowHandle()->isExposed(); }));
    pick(test::find(dialog, "Preset"), preset);
    type_into(test::find(dialog, "file"), name);
  }

  Scratch scratch;
  fs::path red = write_png(scratch / "red.png", {1, 0, 0, 1}, {32, 16});
  fs::path blue = write_png(scratch / "blue.png", {0, 0, 1, 1});
};

bool is_near(double value, double expected, double slack) {
  if (std::abs(value - expected) > slack) qWarning("%g is not %g", value, expected);
  return std::abs(value - expected) <= slack;
}

}  // namespace

class OverlayWindowTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { start_afresh(); }

  void a_logo_is_moved_scaled_and_turned_by_dragging() {
    Desk desk;
    QVERIFY(desk.add(desk.red));
    QCOMPARE(desk.picture().pixelColor(desk.at(0, 0)), QColor(Qt::red));
    const Overlay added = desk.top();

    desk.drag(desk.at(0, 0), desk.at(100, 30));
    QVERIFY(is_near(desk.top().place.yaw_degrees.at(0), 100, 1) &&
            is_near(desk.top().place.pitch_degrees.at(0), 30, 1));
    QCOMPARE(desk.picture().pixelColor(desk.at(100, 30)), QColor(Qt::red));
    desk.press({"Ctrl+Z"});
    QVERIFY(desk.top() == added);

    // It is 40° wide, and half as high.
    const auto corner = [&](double degrees) {
      const double half = std::tan(glm::radians(degrees / 2));
      return desk.at(degrees / 2, glm::degrees(std::atan2(half / 2, std::hypot(half, 1))));
    };
    desk.drag(corner(40), corner(80));
    QVERIFY(is_near(desk.top().width_degrees.at(0), 80, 2.5));
    desk.drag(desk.at(0, 22.8) - QPoint(0, 22), desk.at(40, 1), Qt::ShiftModifier);
    QCOMPARE(desk.top().place.roll_degrees.at(0), 90.0);
    QCOMPARE(desk.picture().pixelColor(desk.at(0, 35)), QColor(Qt::red));

    pick(desk.control("Lies"), "In the frame");
    desk.drag(desk.at(0, 0), desk.at(-90, -45));
    QVERIFY(is_near(desk.top().offset.x, -0.25, 0.005) && is_near(desk.top().offset.y, 0.25, 0.005));
    QCOMPARE(desk.picture().pixelColor(desk.at(-90, -45)), QColor(Qt::red));
    desk.press({"Delete"});
    QVERIFY(desk.project().overlays.empty());
    QCOMPARE(desk.project().cameras.size(), open_project(small_demo()).project.cameras.size());
  }

  void the_list_orders_hides_and_removes() {
    Desk desk;
    QVERIFY(desk.add(desk.red) && desk.add(desk.blue));
    const auto middle = [&] { return desk.picture().pixelColor(desk.at(0, 0)); };
    QCOMPARE(middle(), QColor(Qt::blue));
    click(desk.control("Send backward"));
    QCOMPARE(middle(), QColor(Qt::red));

    QWidget* list = desk.control("overlays");
    list->setFocus();
    desk.press({"Up"});
    type_into(desk.control("Opacity"), "50");
    QVERIFY(is_near(middle().red(), 127.5, 1) && is_near(middle().blue(), 127.5, 1));
    list->setFocus();
    desk.press({"Space"});
    QCOMPARE(middle(), QColor(Qt::blue));
    desk.press({"Delete"});
    QCOMPARE(desk.project().overlays.size(), 1);
    QCOMPARE(desk.top().file, desk.blue);
  }

  void a_nadir_patch_takes_one_click_and_a_lost_file_is_named() {
    Desk desk;
    click(desk.control("Nadir patch"));
    for (const double yaw : {-170, 0, 90}) QVERIFY(desk.picture().pixelColor(desk.at(yaw, -80)).value() < 45);
    QVERIFY(missing_files(desk.project()).empty());
    choose_file(desk.blue);
    click(desk.control("Picture"));
    click(desk.control("Remove overlay"));
    click(desk.control("Nadir patch"));
    QCOMPARE(desk.picture().pixelColor(desk.at(120, -80)), QColor(Qt::blue));

    fs::remove(desk.blue);
    type_into(desk.control("Width"), "60");
    QVERIFY(desk.idle());
    QVERIFY(
        static_cast<QLabel*>(desk.control("problem"))->text().contains("blue.png: there is no such file"));
    QDialog* dialog = export_dialog(desk);
    click(find(dialog, "Export"));
    QVERIFY(find<QLabel>(dialog, "message")->text().startsWith("blue.png is missing"));
    dialog->reject();
  }

  void the_export_matches_the_preview() {
    Desk desk(DeviceChoice::automatic);
    QVERIFY(desk.add(write_png(desk.scratch / "logo.png", {64, 32},
                               [](int x, int y) { return glm::vec4(x / 16 % 2, y / 16, 1, 0.8); })));
    choose_file(write_cube(desk.scratch / "look.cube", 9, swapped_and_lifted));
    click(desk.control("LUT"));
    type_into(desk.control("Strength"), "80");
    click(desk.control("Nadir patch"));
    desk.document().edit({}, [&](Project& project) {
      project.overlays.push_back({.file = desk.red,
                                  .kind = OverlayKind::caption,
                                  .offset = {0.3, -0.3},
                                  .opacity = Curve({{0, 0}, {Rational(1, 4), 1}})});
      project.stabilisation = {.mode = Steadying::lock,
                               .correction = {Curve({{0, 0}, {1, 90}}), Curve({{0, 0}, {1, 40}})}};
    });
    desk.viewport().setFocus();
    for (int frame = 0; frame < 3; ++frame) desk.press({"Right"});

    // The measure would notice any one of them missing.
    desk.viewport().set_mode(ViewMode::reframe);
    const QImage whole = desk.picture();
    const auto without = [&](const std::function<void(Project&)>& change) {
      desk.document().edit({}, change);
      const QImage rest = desk.picture();
      desk.document().undo();
      return difference(whole, rest);
    };
    QVERIFY(without([](Project& project) { project.look = {}; }) > 4);
    QVERIFY(without([](Project& project) {
              for (Overlay& overlay : project.overlays) overlay.enabled = false;
            }) > 4);
    QVERIFY(without([](Project& project) { project.stabilisation = {}; }) > 4);

    // In the panorama, and through the virtual camera.
    for (const bool flat : {false, true}) {
      desk.viewport().set_mode(flat ? ViewMode::reframe : ViewMode::equirect);
      QVERIFY(!desk.picture().isNull());
      desk.press({"Ctrl+Shift+C"});
      const QImage shown = QGuiApplication::clipboard()->image();
      desk.document().edit({}, [&](Project& project) {
        (flat ? project.reframe : project.output).size = {shown.width(), shown.height()};
      });
      const QString name = flat ? "flat.png" : "sphere.png";
      desk.export_to(flat ? "Flat video" : "Still", name);
      QVERIFY(shows(desk, "Exported " + name));
      const QImage written(to_text(desk.scratch / to_path(name)));
      // The panorama view is resampled from a cube, and so is a little softer.
      QVERIFY(is_near(difference(shown, written), 0, flat ? 1 : 2.5));
      const QPoint caption(shown.width() * 4 / 5, shown.height() / 5);
      QVERIFY(is_near(shown.pixelColor(caption).red(), written.pixelColor(caption).red(), 5));
    }
  }

  void a_snapshot_is_saved_but_never_over_an_input() {
    Desk desk;
    QVERIFY(desk.add(desk.red) && !desk.picture().isNull());
    choose_file(desk.scratch / "view");
    desk.press({"Ctrl+Shift+P"});
    QVERIFY(shows(desk, "Saved view.png"));
    const QImage saved(to_text(desk.scratch / "view.png"));
    QVERIFY(is_near(saved.width(), 2 * saved.height(), 2));
    QCOMPARE(saved.pixelColor(saved.rect().center()), QColor(Qt::red));
    VERIFY_REFUSED("never overwritten", write_snapshot(saved, desk.red, desk.project()));
  }

  void the_queue_keeps_each_exports_own_project_and_order() {
    Desk desk;
    desk.press({"Ctrl+Shift+E"});
    QWidget* queue = find(&desk, "Export queue");
    const auto* list = find<QTreeWidget>(queue, "exports");
    const auto column = [&](int which) {
      QStringList texts;
      for (int row = 0; row < list->topLevelItemCount(); ++row)
        texts << list->topLevelItem(row)->text(which).section(' ', 0, 0);
      return texts;
    };
    const auto choose = [&](int row) {
      QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                        list->visualItemRect(list->topLevelItem(row)).center());
    };
    click(find(queue, "hold"));

    desk.export_to("Cube faces", "sky.png");
    QVERIFY(desk.add(desk.red));
    desk.export_to("Still", "red-logo.png");
    QVERIFY(desk.add(desk.blue));
    for (const char* name : {"blue-logo.png", "dropped.png", "stopped.png"}) desk.export_to("Still", name);
    desk.export_to("Still", "sky-up.png");
    auto* refused = qobject_cast<QDialog*>(QApplication::activeModalWidget());
    QCOMPARE(find<QLabel>(refused, "message")->text(), "Another export is writing sky-up.png.");
    refused->reject();
    QVERIFY(desk.project().export_settings == ExportSettings());

    for (const auto& [row, button] : {std::pair{4, "Cancel"}, {3, "Remove"}, {2, "Earlier"}}) {
      choose(row);
      click(find(queue, button));
    }
    QCOMPARE(column(0), (QStringList{"sky.png", "blue-logo.png", "red-logo.png", "stopped.png"}));
    fs::rename(desk.blue, desk.scratch / "away.png");
    click(find(queue, "hold"));
    QVERIFY(wait_for([&] { return column(2) == QStringList{"Done", "Failed", "Done", "Cancelled"}; }));
    QVERIFY(find<QLabel>(queue, "detail")->text().contains("blue.png: there is no such file"));
    fs::rename(desk.scratch / "away.png", desk.blue);
    click(find(queue, "Try again"));
    QVERIFY(shows(desk, "Exported blue-logo.png"));

    const auto middle = [&](const char* name) {
      return QImage(to_text(desk.scratch / name)).pixelColor(128, 64);
    };
    QCOMPARE(middle("red-logo.png"), QColor(Qt::red));
    QCOMPARE(middle("blue-logo.png"), QColor(Qt::blue));
    QVERIFY(QImage(to_text(desk.scratch / "sky-front.png")).pixelColor(32, 32) != QColor(Qt::red));
    QVERIFY(!exists(desk.scratch / "dropped.png") && !exists(desk.scratch / "stopped.png"));
  }

  void takes_are_queued_under_names_of_their_own() {
    Desk desk;
    Exporter exporter(desk.document(), desk.jobs(), &desk);
    exporter.ask_for_takes(desk.preview(), {{desk.project(), {}, to_text(desk.scratch / "take")},
                                            {desk.project(), {}, to_text(desk.scratch / "card/take")}});
    const QWidget* dialog = QApplication::activeModalWidget();
    pick(find(dialog, "Preset"), "Still");
    click(find(dialog, "Export"));
    QVERIFY(wait_for([&] { return !exporter.running(); }));
    QVERIFY(exists(desk.scratch / "take-still.jpg") && exists(desk.scratch / "take-2-still.jpg"));
  }
};

int main(int argc, char** argv) {
  OverlayWindowTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "overlay_window_test.moc"
