// The transport, the panels and the layout, as a user meets them.
#include <QAbstractSpinBox>
#include <QDockWidget>
#include <QLineEdit>
#include <QListWidget>

#include "app/document/edits/camera_edits.h"
#include "tests/ui/demo_suite.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/value_slider.h"

using namespace seamline;
using namespace seamline::test;

class WindowTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { start_afresh(); }

  void the_welcome_page_plays_the_demo() {
    Studio studio;
    click(find(&studio, "Play the demo"));
    QVERIFY(wait_for([&] { return studio.preview().frame() > 0; }));
    studio.press({"Space"});
    QVERIFY(!studio.preview().playing());
    QCOMPARE(studio.notices(), QStringList());

    const auto* inputs = find<QListWidget>(&studio, "inputs");
    QCOMPARE(inputs->count(), 4);
    QCOMPARE(inputs->item(3)->text(), "camera-3.mp4, 120×192 · 24 fps");

    studio.press({"Home"});
    studio.press({"2"});
    const QImage view = studio.picture();
    const QImage sphere =
        view.copy(0, (view.height() - view.width() / 2) / 2, view.width(), view.width() / 2);
    const QImage truth(to_text(small_demo().parent_path() / "truth-panorama.png"));
    const auto small = [](const QImage& picture) {
      return picture.scaled(32, 16, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    const double error = difference(small(sphere), small(truth));
    QVERIFY2(error < 5, qPrintable(QString::number(error)));
  }

  void the_transport_has_an_editors_keys() {
    Studio studio;
    QVERIFY(studio.open({small_demo()}));
    const Preview& preview = studio.preview();
    const QImage first = studio.picture();
    click(find<QListWidget>(&studio, "inputs")->viewport());  // which must not keep the keys to itself
    for (const auto& [keys, frame] :
         std::initializer_list<std::pair<const char*, int>>{{"Right", 1},
                                                            {"Shift+Right", 25},
                                                            {"Left", 24},
                                                            {"O", 24},
                                                            {"End", kFrames - 1},
                                                            {"Right", kFrames - 1},
                                                            {"Shift+Left", 5},
                                                            {"I", 5},
                                                            {"Home", 0},
                                                            {"Shift+O", 24},
                                                            {"Shift+I", 5}}) {
      studio.press({keys});
      QVERIFY2(preview.frame() == frame, keys);
    }
    QVERIFY(preview.range() == (PlayRange{5, 25}));
    QCOMPARE(find<QLineEdit>(&studio, "timecode")->text(), "00:00:00:05");
    for (const auto& [keys, speed] :
         {std::pair{"L", 1}, {"L", 2}, {"J", -1}, {"K", 0}, {"Space", 1}, {"Space", 0}}) {
      studio.press({keys});
      QCOMPARE(preview.speed(), speed);
    }
    studio.press({"Alt+X"});
    QVERIFY(!preview.range());

    type_into(find(&studio, "timecode"), "1:03");
    QCOMPARE(preview.frame(), 27);
    QVERIFY(difference(studio.picture(), first) > 0.01);
    QWidget* ruler = find(&studio, "ruler");
    QTest::mousePress(ruler, Qt::LeftButton, {}, {ruler->width() / 2 + 5, 10});
    QCOMPARE(preview.frame(), kFrames / 2);
    QTest::mouseMove(ruler, {-50, 10});
    QTest::mouseRelease(ruler, Qt::LeftButton, {}, {-50, 10});
    QCOMPARE(difference(studio.picture(), first), 0);
  }

  void a_drag_shows_as_it_goes_and_is_one_step_data() {
    QTest::addColumn<QString>("panel");
    QTest::addColumn<QString>("control");
    for (const char* control : {"Yaw", "Field of view", "Radius"})
      QTest::newRow(control) << "Camera" << control;
    QTest::newRow("Exposure") << "Colour"
                              << "Exposure";
    QTest::newRow("Horizon") << "Calibrate"
                             << "Roll";
  }
  void a_drag_shows_as_it_goes_and_is_one_step() {
    QFETCH(QString, panel);
    QFETCH(QString, control);
    Studio studio;
    QVERIFY(studio.open({small_demo()}));
    studio.press({"2"});
    studio.editor()->show_panel(panel);
    const Project before = studio.project();
    const QImage start = studio.picture();
    auto* slider = find<ValueSlider>(&studio, control);

    QTest::mousePress(slider, Qt::LeftButton, {}, {130, 10});
    QImage last = start;
    for (const int x : {112, 102}) {
      QTest::mouseMove(slider, {x, 10});
      const QImage now = studio.picture();
      QVERIFY(difference(now, std::exchange(last, now)) > 0.05);
    }
    QTest::mouseRelease(slider, Qt::LeftButton, {}, {102, 10});
    QVERIFY(studio.isWindowModified());
    QCOMPARE(studio.document().history().undo_name(), control);

    const double dragged = slider->value();
    studio.press({"Ctrl+Z"});
    QVERIFY(studio.project() == before && !studio.isWindowModified());
    QCOMPARE(difference(studio.picture(), start), 0);
    studio.press({"Ctrl+Shift+Z"});
    QCOMPARE(slider->value(), dragged);
  }

  void values_are_typed_reset_and_refused() {
    Studio studio;
    QVERIFY(studio.open({small_demo()}));
    studio.press({"]"});
    type_into(camera_control(studio, "Yaw"), "-12.5");
    QCOMPARE(yaw(studio.project(), 1), -12.5);
    click(find(find(&studio, "Yaw"), "reset"));
    QCOMPARE(yaw(studio.project(), 1), 0);

    QWidget* slider = find(&studio, "Yaw");
    type_into(slider, "179.5");
    QTest::mousePress(slider, Qt::LeftButton, {}, {10, 10});  // on the label
    QTest::mouseMove(slider, {30, 10});
    QTest::mouseRelease(slider, Qt::LeftButton, {}, {30, 10});
    QCOMPARE(yaw(studio.project(), 1), 180.5);

    const Project before = studio.project();
    type_into(find(&studio, "Field of view"), "-4");
    QVERIFY(studio.project() == before);
    QCOMPARE(find<ValueSlider>(&studio, "Field of view")->value(), field_of_view(before.cameras[1]));
  }

  void a_command_first_takes_what_is_being_typed() {
    Studio studio;
    QVERIFY(studio.open({small_demo().parent_path() / "camera-0.mp4"}));
    auto* field = camera_control(studio, "Yaw")->findChild<QAbstractSpinBox*>();
    field->setFocus();
    for (const char* keys : {"Ctrl+A", "7"}) studio.press({keys});
    studio.trigger("Remove");
    QVERIFY(studio.project().cameras.empty());
    studio.press({"Ctrl+Z"});
    QCOMPARE(yaw(studio.project()), 7);
  }

  void the_output_panel_shows_the_exported_framing() {
    Studio studio;
    QVERIFY(studio.open({small_demo()}));
    studio.editor()->show_panel("Output");
    click(find(&studio, "Projection and framing"));
    QWidget* monitor = find(&studio, "monitor");
    const auto look = [&] { return monitor->grab().toImage(); };
    const auto is_sky = [&] {
      const QColor middle = look().pixelColor(monitor->rect().center());
      return middle.blue() > 150 && middle.blue() >= middle.red();
    };
    pick(find(&studio, "Projection"), "Rectilinear");
    QWidget* section = monitor->parentWidget();
    type_into(find(section, "Pitch"), "90");
    QVERIFY(wait_for(is_sky));
    type_into(find(section, "Pitch"), "-90");
    QVERIFY(wait_for([&] { return !is_sky(); }));
  }

  void a_new_width_keeps_the_shape_without_drifting() {
    Studio studio;
    QVERIFY(studio.open({small_demo()}));
    studio.editor()->show_panel("Output");
    type_into(find(&studio, "Width"), "1001");
    QCOMPARE(studio.project().output.size.width, 1002);
    QCOMPARE(studio.project().output.size.height % 2, 0);
    pick(find(&studio, "Resolution"), "8K");
    QVERIFY(studio.project().output.size == (Size{7680, 3840}));
    type_into(find(&studio, "Height"), "1920");
    pick(find(&studio, "Resolution"), "4K");
    QVERIFY(studio.project().output.size == (Size{3840, 960}));
  }

  void the_layout_fits_a_laptop_and_is_remembered() {
    {
      Studio studio;
      QVERIFY(studio.open({small_demo()}));
      const QSize least = studio.minimumSizeHint();
      QVERIFY(least.width() <= 1366 && least.height() <= 700);
      studio.editor()->show_panel("Output");
      find<QDockWidget>(&studio, "Inputs")->toggleViewAction()->trigger();
      QVERIFY(studio.close());
    }
    Studio studio;
    QCOMPARE(FileCommands::recent(), QStringList{to_text(small_demo())});
    QVERIFY(studio.open({small_demo()}));
    QVERIFY(!studio.findChild<QDockWidget*>("Inputs")->isVisible());
    QVERIFY(studio.findChild<QWidget*>("Output panel")->isVisible());
  }
};

int main(int argc, char** argv) {
  WindowTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "window_test.moc"
