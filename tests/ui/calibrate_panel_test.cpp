// Calibrating, levelling and presets, through the real window.
#include <QDialog>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QSettings>
#include <QTabBar>
#include <QTimer>

#include "app/document/paths.h"
#include "tests/ui/rig_suite.h"
#include "ui/viewport/stage.h"
#include "ui/viewport/viewport.h"

using namespace seamline;
using namespace seamline::test;
namespace fs = std::filesystem;

namespace {

bool did(Studio& studio, const QString& step) {
  return wait_for([&] { return studio.document().history().undo_name() == step; });
}

/// Opens the presets' menu, and clicks the entries in turn.
void choose_preset(Studio& studio, const QStringList& path) {
  QMenu* menu = find<QPushButton>(&studio, "Presets")->menu();
  menu->popup({});
  for (const QString& text : path) {
    const QList<QAction*> actions = menu->actions();
    const auto action = std::ranges::find(actions, text, &QAction::text);
    if (action == actions.end()) qFatal("the menu has no '%s'", qPrintable(text));
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
    if ((*action)->menu() != nullptr) menu = (*action)->menu();
  }
}

}  // namespace

class CalibratePanelTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { forget_the_user(); }

  void calibrating_shows_the_error_before_and_after() {
    Project project = true_rig();
    project.cameras[2].orientation.pitch_degrees = project.cameras[2].orientation.pitch_degrees.at(0) + 2;
    project.cameras[1].orientation.pitch_degrees = project.cameras[1].orientation.pitch_degrees.at(0) - 2;
    Studio studio;
    QVERIFY(show(studio, project));
    QCOMPARE(find<QLabel>(&studio, "error")->text(), "Not measured");
    click(find(&studio, "Calibrate"));
    QVERIFY(did(studio, "Calibrate"));
    QVERIFY(worst_turn_degrees(studio.project()) < 0.5);
    // Two degrees are 23 px of the panorama in which errors are given.
    const auto figure = [&](const char* name, int word) {
      return find<QLabel>(&studio, name)->text().section(' ', word, word).toDouble();
    };
    QVERIFY(figure("error", 0) > 0 && figure("error", 0) < 5);
    QVERIFY(figure("error before", 1) > 12 && figure("error before", 1) < 40);
    QVERIFY(find<QLabel>(&studio, "basis")->text().contains("kept out of the fit."));
    QCOMPARE(cell(studio, "Pair", 0, 0), "0 – 1");
    QVERIFY(cell(studio, "Pair", 0, 2).toDouble() > 3 * cell(studio, "Pair", 0, 3).toDouble());
    QVERIFY(cell(studio, "Camera", 2, 2).toDouble() > 3 * cell(studio, "Camera", 2, 3).toDouble());

    studio.press({"Ctrl+Z"});
    QVERIFY(studio.project() == project);
    QVERIFY(wait_for([&] { return find<QLabel>(&studio, "error")->text() == "Not measured"; }));
  }

  void evidence_shows_on_the_sphere_and_a_dragged_camera_is_the_users() {
    Project project = true_rig();
    project.control_points = {
        {{0, true_pixel(0, 45, 0)}, {1, true_pixel(1, 45, 0)}, 0, PointOrigin::held_out}};
    project.cameras[1].provenance = Provenance::inferred;
    Studio studio;
    QVERIFY(show(studio, project));
    QCOMPARE(cell(studio, "Camera", 1, 4), "Inferred");
    QCOMPARE(cell(studio, "Pair", 0, 4), "Thin");
    studio.press({"2"});
    const QImage plain = studio.picture();
    Viewport& viewport = studio.editor()->viewport();
    const auto place = [&](double yaw) {
      const glm::dvec3 ray = rotation_of({yaw}, 0)[2];
      const glm::dvec2 point =
          Stage{viewport.view(), project, 0}.point_of({ray.x, ray.y, ray.z}).value_or(glm::dvec2());
      return QPoint(static_cast<int>(point.x), static_cast<int>(point.y));
    };
    click(find(&studio, "Evidence"));
    const QImage marked = viewport.grab().toImage();
    const auto change_at = [&](double yaw) {
      const QRect patch(place(yaw) - QPoint(2, 2), QSize(5, 5));
      return difference(marked.copy(patch), plain.copy(patch));
    };
    QCOMPARE(marked.pixelColor(place(45)), QColor(0x5c, 0xd6, 0xa4));
    QVERIFY(change_at(135) > 10);  // an overlap without points
    QVERIFY(change_at(180) < 1);   // one camera alone

    click(find(&studio, "Move camera"));
    drag(&viewport, place(90), place(100));
    QVERIFY(std::abs(studio.project().cameras[1].orientation.yaw_degrees.at(0) -
                     project.cameras[1].orientation.yaw_degrees.at(0) - 10) < 1);
    QVERIFY(wait_for([&] { return cell(studio, "Camera", 1, 4) == "Thin"; }));
    QVERIFY(std::abs(cell(studio, "Pair", 0, 3).toDouble() - 4096 / 36.0) < 12);

    const Table* pairs = find<Table>(&studio, "Pair table");
    QTest::mouseClick(pairs->viewport(), Qt::LeftButton, {}, {10, 5});
    QVERIFY(viewport.mode() == ViewMode::look_around &&
            std::abs(viewport.view().yaw_pitch_degrees().x - 50) < 15);
    QTest::mouseDClick(pairs->viewport(), Qt::LeftButton, {}, {10, 5});
    QCOMPARE(find<Table>(&studio, "Control points")->model()->rowCount(), 1);
  }

  void the_horizon_is_dragged_typed_and_levelled() {
    Project project = true_rig();
    project.horizon = {};
    Studio studio;
    QVERIFY(show(studio, project));
    for (const char* keys : {"2", "Ctrl+1", "H"}) studio.press({keys});
    Viewport* viewport = &studio.editor()->viewport();
    const Box sheet = viewport->view().panels().at(0);
    const auto at = [&](double yaw, double pitch) {
      const glm::dvec2 point = sheet.at({0.5 + yaw / 360, 0.5 - pitch / 180});
      return QPointF(point.x, point.y).toPoint();
    };
    const auto turned_by = [&](glm::dvec3 degrees) {
      const bool right = glm::distance(angles_of(rotation_of(studio.project().horizon, 0)), degrees) < 1.2;
      studio.press({"Ctrl+Z"});
      return right && studio.project() == project;
    };
    drag(viewport, at(0, 20), at(0, 0));
    QVERIFY(turned_by({0, -20, 0}));
    drag(viewport, at(90, 10), at(90, 0));
    QVERIFY(turned_by({0, 0, 10}));
    drag(viewport, at(0, 0), at(40, 8), Qt::ControlModifier);
    QVERIFY(turned_by({40, 0, 0}));
    drag(viewport, at(60, 0), at(0, -60), Qt::ShiftModifier);
    QVERIFY(turned_by({0, 0, 90}));
    QTest::mouseDClick(viewport, Qt::LeftButton, {}, at(-70, 30));
    QVERIFY(turned_by({70, 0, 0}));
    click(find(&studio, "Drag to level"));
    QVERIFY(viewport->panel_tool() == nullptr);

    type_into(find(&studio, "Roll"), "9");
    QVERIFY(lean_degrees(studio.project()) > 7);
    click(find(&studio, "Level"));
    QVERIFY(did(studio, "Level"));
    QVERIFY(lean_degrees(studio.project()) < 1.5);
  }

  void a_preset_is_saved_applied_and_deleted() {
    Studio studio;
    QVERIFY(show(studio, true_rig()));
    QTimer typist;
    connect(&typist, &QTimer::timeout, [&] {
      const QWidget* dialog = QApplication::activeModalWidget();
      if (dialog == nullptr) return;
      typist.stop();
      type_into(find(dialog, "Preset name"), "a/b");
      QVERIFY(!find<QLabel>(dialog, "problem")->text().isEmpty());
      type_into(find(dialog, "Preset name"), "Ours & theirs");
    });
    typist.start(10);
    choose_preset(studio, {"Save as a Preset…"});

    studio.document().edit("Yaw", [](Project& project) { project.cameras[1].orientation.yaw_degrees = 10; });
    choose_preset(studio, {"Ours && theirs"});
    QVERIFY(worst_turn_degrees(studio.project()) < 1e-3);
    const fs::path folder = to_path(qEnvironmentVariable("XDG_CONFIG_HOME")) / "seamline/presets";
    QVERIFY(!fs::is_empty(folder));
    answer_with("Delete");
    choose_preset(studio, {"Delete a Preset", "Ours && theirs"});
    QVERIFY(fs::is_empty(folder));
  }

  void every_panel_fits_a_small_screen() {
    Studio studio;
    QVERIFY(show(studio, true_rig()));
    const QTabBar* tabs = find<QTabBar>(&studio, "panels");
    QVERIFY(tabs->sizeHint().width() <= tabs->width());
    for (int i = 0; i < tabs->count(); ++i) {
      studio.press({tabs->tabToolTip(i).section('(', 1).chopped(1)});
      const auto* panel = find<QScrollArea>(&studio, tabs->tabText(i) + " panel");
      QVERIFY2(panel->widget()->minimumSizeHint().width() <= panel->viewport()->width(),
               qPrintable(tabs->tabText(i)));
    }
    for (const char* keys : {"6", "Shift+S"}) studio.press({keys});
    QVERIFY(studio.minimumSizeHint().width() <= 1280 && studio.minimumSizeHint().height() <= 680);
  }
};

int main(int argc, char** argv) {
  CalibratePanelTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "calibrate_panel_test.moc"
