// The studio as a user meets it, on a small copy of the demo.
#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QDialog>
#include <QDockWidget>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QSettings>
#include <QStandardPaths>

#include "app/document/camera_edits.h"
#include "app/document/paths.h"
#include "compute/demo/demo.h"
#include "compute/project/project_file.h"
#include "tests/support/scratch.h"
#include "tests/support/tools.h"
#include "tests/ui/studio.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/value_slider.h"
#include "ui/window/editor.h"

using namespace seamline;
using namespace seamline::test;
namespace fs = std::filesystem;

namespace {

constexpr int kFrames = 30;

double yaw(const Project& project, int camera = 0) {
  return project.cameras.at(camera).orientation.yaw_degrees.at(0);
}

QWidget* camera_control(Studio& studio, const QString& name) {
  studio.editor()->show_panel("Camera");
  return find(&studio, name);
}

QDialog* export_dialog(Studio& studio) {
  studio.press({"Ctrl+E"});
  return qobject_cast<QDialog*>(QApplication::activeModalWidget());
}

bool shows(const Studio& studio, const QString& words) {
  return wait_for([&] { return studio.notices().join('\n').contains(words); });
}

QString probed(const fs::path& file, const QString& entries) {
  return run("ffprobe",
             {"-v", "error", "-count_packets", "-show_entries", entries, "-of", "compact", to_text(file)})
      .out;
}

}  // namespace

class WindowTest : public QObject {
  Q_OBJECT

  /// The demo's project in a folder of its own, with a small output.
  [[nodiscard]] fs::path project_in(const Scratch& scratch) const {
    Project project = open_project(demo_).project;
    project.output.size = {256, 128};
    save_project(project, scratch / "trip.seamline");
    return scratch / "trip.seamline";
  }

  fs::path demo_;

 private slots:
  void initTestCase() {
    const QString cache = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation);
    demo_ = demo::write(to_path(cache + "/seamline/demo"), {.camera_size = {120, 192}, .frames = kFrames});
  }

  void init() {
    QSettings().clear();
    QDir(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)).removeRecursively();
  }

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
    const QImage truth(to_text(demo_.parent_path() / "truth-panorama.png"));
    const auto small = [](const QImage& picture) {
      return picture.scaled(32, 16, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    const double error = difference(small(sphere), small(truth));
    QVERIFY2(error < 5, qPrintable(QString::number(error)));
  }

  void the_transport_has_an_editors_keys() {
    Studio studio;
    QVERIFY(studio.open({demo_}));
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
    QTest::newRow("Horizon") << "Output"
                             << "Roll";
  }
  void a_drag_shows_as_it_goes_and_is_one_step() {
    QFETCH(QString, panel);
    QFETCH(QString, control);
    Studio studio;
    QVERIFY(studio.open({demo_}));
    studio.press({"2"});
    studio.editor()->show_panel(panel);
    const Project before = studio.project();
    const QImage start = studio.picture();
    auto* slider = find<ValueSlider>(&studio, control);

    QTest::mousePress(slider, Qt::LeftButton, {}, {130, 10});
    QImage last = start;
    for (const int x : {120, 110}) {
      QTest::mouseMove(slider, {x, 10});
      const QImage now = studio.picture();
      QVERIFY(difference(now, std::exchange(last, now)) > 0.05);
    }
    QTest::mouseRelease(slider, Qt::LeftButton, {}, {110, 10});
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
    QVERIFY(studio.open({demo_}));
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
    QVERIFY(studio.open({demo_.parent_path() / "camera-0.mp4"}));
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
    QVERIFY(studio.open({demo_}));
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
    QVERIFY(studio.open({demo_}));
    studio.editor()->show_panel("Output");
    type_into(find(&studio, "Width"), "1002");
    pick(find(&studio, "Resolution"), "8K");
    QVERIFY(studio.project().output.size == (Size{7680, 3840}));
    type_into(find(&studio, "Height"), "1920");
    pick(find(&studio, "Resolution"), "4K");
    QVERIFY(studio.project().output.size == (Size{3840, 960}));
  }

  void footage_is_dropped_disabled_and_removed() {
    const fs::path folder = demo_.parent_path();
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
    Project project = open_project(demo_).project;
    project.sources[0].files = {scratch / "gone/camera-0.mp4"};
    save_project(project, scratch / "moved.seamline");
    Studio studio;
    QVERIFY(studio.open({scratch / "moved.seamline"}));
    QVERIFY(shows(studio, "gone/camera-0.mp4"));
    QCOMPARE(find<QListWidget>(&studio, "inputs")->item(0)->text(), "camera-0.mp4, File not found");
    choose_file(demo_.parent_path() / "camera-0.mp4");
    click(find<QPushButton>(&studio, "Relink…"));
    QVERIFY(wait_for([&] { return studio.project() == open_project(demo_).project; }));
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
    Project project = open_project(demo_).project;
    project.sources[0].files = {scratch / "camera-0.mp4"};
    save_project(project, scratch / "card.seamline");
    Studio studio;
    QVERIFY(studio.open({scratch / "card.seamline"}));
    QVERIFY(shows(studio, "camera-0.mp4"));
    for (const char* keys : {"Right", "Right", "O", "Left"}) studio.press({keys});
    fs::copy(demo_.parent_path() / "camera-0.mp4", scratch / "camera-0.mp4");
    if (relink) {
      choose_file(scratch / "camera-0.mp4");
      click(find<QPushButton>(&studio, "Relink…"));
    } else {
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

  void footage_dropped_during_an_opening_joins_it() {
    Studio studio;
    for (const char* name : {"camera-0.mp4", "camera-1.mp4", "camera-2.mp4"})
      studio.files().take({to_text(demo_.parent_path() / name)});
    QVERIFY(wait_for([&] { return studio.project().sources.size() == 3; }));
  }

  void notices_neither_pile_up_nor_bury_an_offer() {
    const Scratch scratch;
    {
      Studio crashed;
      QVERIFY(crashed.open({demo_.parent_path() / "camera-0.mp4"}));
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
    save_project(open_project(demo_).project, file);
    answer_with("Cancel");
    studio.press({"Ctrl+S"});
    QVERIFY(open_project(file).project == open_project(demo_).project);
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

  void exports_data() {
    QTest::addColumn<QStringList>("choices");  // pairs of a control and its item
    QTest::addColumn<QString>("file");
    QTest::addColumn<QStringList>("expected");
    QTest::newRow("default") << QStringList{} << "trip-360.mp4"
                             << QStringList{"codec_name=h264", "width=256|height=128", "nb_read_packets=3|",
                                            "equirectangular", "aac"};
    QTest::newRow("hevc") << QStringList{"Codec",  "HEVC",    "Bit depth", "10",
                                         "Matrix", "BT.2020", "Source",    "None"}
                          << "trip-360.mp4"
                          << QStringList{"codec_name=hevc", "yuv420p10le", "bt2020nc", "nb_streams=1"};
    QTest::newRow("av1") << QStringList{"Type", "Matroska", "Codec", "AV1"} << "trip-360.mkv"
                         << QStringList{"codec_name=av1"};
    QTest::newRow("prores") << QStringList{"Levels", "Full", "Type", "QuickTime", "Codec", "ProRes"}
                            << "trip-360.mov" << QStringList{"codec_name=prores"};
    QTest::newRow("ffv1") << QStringList{"Type", "Matroska", "Codec", "FFV1", "Frames", "All"}
                          << "trip-360.mkv" << QStringList{"codec_name=ffv1", "nb_read_packets=30"};
    QTest::newRow("jpeg") << QStringList{"Type", "JPEG still"} << "trip-360.jpg"
                          << QStringList{"codec_name=mjpeg"};
    QTest::newRow("png") << QStringList{"Type", "PNG sequence", "Bit depth", "16-bit"} << "trip-360-00002.png"
                         << QStringList{"rgb48be"};
    QTest::newRow("tiff") << QStringList{"Type", "TIFF still", "Bit depth", "16-bit with"} << "trip-360.tif"
                          << QStringList{"codec_name=tiff", "rgba64le"};
    QTest::newRow("exr") << QStringList{"Type", "OpenEXR still"} << "trip-360.exr"
                         << QStringList{"codec_name=exr"};
    QTest::newRow("y4m") << QStringList{"Type", "Y4M"} << "trip-360.y4m" << QStringList{"nb_read_packets=3"};
  }
  void exports() {
    REQUIRE_PROGRAM("ffprobe");
    QFETCH(QStringList, choices);
    QFETCH(QString, file);
    QFETCH(QStringList, expected);
    const Scratch scratch;
    Studio studio;
    QVERIFY(studio.open({project_in(scratch)}));
    for (const char* keys : {"Right", "Right", "O"}) studio.press({keys});
    const QDialog* dialog = export_dialog(studio);
    for (qsizetype i = 0; i < choices.size(); i += 2) pick(find(dialog, choices[i]), choices[i + 1]);
    click(find(dialog, "Export"));
    QVERIFY(wait_for([&] { return !studio.notices().isEmpty(); }));
    QVERIFY2(studio.notices().front().startsWith("Exported"), qPrintable(studio.notices().front()));
    const QString found = probed(scratch / to_path(file),
                                 "stream=codec_name,width,height,pix_fmt,color_space,nb_read_packets:stream_"
                                 "side_data:format=nb_streams");
    for (const QString& words : expected) QVERIFY2(found.contains(words), qPrintable(found));
    if (!file.contains(".m")) QVERIFY(studio.project().export_settings == ExportSettings());
  }

  void an_export_replaces_only_with_consent_and_never_footage() {
    const Scratch scratch;
    const fs::path old = scratch.write("old-00004.png", "precious");
    Studio studio;
    QVERIFY(studio.open({project_in(scratch)}));
    QDialog* dialog = export_dialog(studio);
    for (const char* name : {"old-00004.png", "old-%05d.png"}) {
      answer_with("Cancel");
      type_into(find(dialog, "file"), name);
      QVERIFY(dialog->isVisible());
    }
    type_into(find(dialog, "file"), "nowhere/new.mp4");
    QVERIFY(find<QLabel>(dialog, "message")->text().contains("does not exist"));

    const fs::path footage = demo_.parent_path() / "camera-1.mp4";
    type_into(find(dialog, "file"), to_text(footage));
    QCOMPARE(find<QLabel>(dialog, "message")->text(), "camera-1.mp4 is an input, and is never replaced.");
    QCOMPARE(contents_of(old), "precious");

    answer_with("Replace");
    type_into(find(dialog, "file"), "old-00004.png");
    QVERIFY(shows(studio, "Exported"));
    QCOMPARE(QImage(to_text(old)).size(), QSize(256, 128));
  }

  void pictures_and_videos_each_keep_their_settings() {
    const Scratch scratch;
    Studio studio;
    QVERIFY(studio.open({project_in(scratch)}));
    studio.document().edit({}, [](Project& project) { project.export_settings.codec = Codec::hevc; });
    const QDialog* dialog = export_dialog(studio);
    pick(find(dialog, "Type"), "PNG still");
    pick(find(dialog, "Bit depth"), "16-bit");
    click(find(dialog, "Export"));
    QVERIFY(shows(studio, "trip-360.png"));

    dialog = export_dialog(studio);
    QCOMPARE(find<QComboBox>(dialog, "Bit depth")->currentText(), "16-bit");
    pick(find(dialog, "Type"), "MP4");
    QCOMPARE(find<QComboBox>(dialog, "Codec")->currentText(), "HEVC (H.265)");
  }

  void a_raw_export_says_how_to_read_it() {
    const Scratch scratch;
    Studio studio;
    QVERIFY(studio.open({project_in(scratch)}));
    const QDialog* dialog = export_dialog(studio);
    pick(find(dialog, "Type"), "Raw");
    pick(find(dialog, "Bit depth"), "10-bit 4:2:2");
    click(find(dialog, "Export"));
    QVERIFY(shows(studio, "Exported"));
    QCOMPARE(studio.notices().back(), "Read it as yuv422p10le, 256×128, 24 fps.");
    QCOMPARE(fs::file_size(scratch / "trip-360.yuv"), std::uintmax_t{256} * 128 * 4 * kFrames);
  }

  void a_percent_sign_in_a_name_numbers_nothing() {
    const Scratch scratch;
    const fs::path folder = scratch / "100%d";
    fs::create_directory(folder);
    fs::copy(demo_.parent_path() / "camera-0.mp4", folder / "reef%20dive.mp4");
    Studio studio;
    QVERIFY(studio.open({folder / "reef%20dive.mp4"}));
    QDialog* dialog = export_dialog(studio);
    const auto* file = find<QLineEdit>(dialog, "file");
    QCOMPARE(file->text(), to_text(folder / "reef%20dive-360.mp4"));
    for (const auto& [type, name] : {std::pair{"PNG still", "reef_20dive-360.png"},
                                     {"PNG sequence", "reef_20dive-360-%05d.png"},
                                     {"TIFF sequence", "reef_20dive-360-%05d.tif"},
                                     {"MP4", "reef_20dive-360.mp4"}}) {
      pick(find(dialog, "Type"), type);
      QCOMPARE(file->text(), to_text(folder / name));
    }
    dialog->reject();

    studio.picture().save(to_text(folder / "my%20dog.png"));
    studio.document().reset({}, {});
    QVERIFY(studio.open({folder / "my%20dog.png"}));
    QCOMPARE(find<QLineEdit>(export_dialog(studio), "file")->text(), to_text(folder / "my_20dog-360.jpg"));
  }

  void a_cancelled_export_leaves_nothing() {
    const Scratch scratch;
    Studio studio;
    QVERIFY(studio.open({project_in(scratch)}));
    studio.editor()->show_panel("Output");
    pick(find(&studio, "Resolution"), "8K");
    click(find(export_dialog(studio), "Export"));
    QVERIFY(wait_for([&] { return scratch.file_count() > 1; }));
    type_into(find(&studio, "Yaw"), "20");  // editing goes on
    QDialog* second = export_dialog(studio);
    click(find(second, "Export"));
    QCOMPARE(find<QLabel>(second, "message")->text(), "Another export is writing trip-360.mp4.");
    second->reject();
    const QPointer<QWidget> cancel = find(&studio, "cancel");
    click(cancel);
    QVERIFY(wait_for([&] { return cancel.isNull(); }));
    QCOMPARE(scratch.file_count(), 1);
    QCOMPARE(studio.notices(), QStringList());
    QCOMPARE(studio.project().horizon.yaw_degrees.at(0), 20);
  }

  void the_layout_fits_a_laptop_and_is_remembered() {
    {
      Studio studio;
      QVERIFY(studio.open({demo_}));
      const QSize least = studio.minimumSizeHint();
      QVERIFY(least.width() <= 1366 && least.height() <= 700);
      studio.editor()->show_panel("Output");
      find<QDockWidget>(&studio, "Inputs")->toggleViewAction()->trigger();
      QVERIFY(studio.close());
    }
    Studio studio;
    QCOMPARE(FileCommands::recent(), QStringList{to_text(demo_)});
    QVERIFY(studio.open({demo_}));
    QVERIFY(!studio.findChild<QDockWidget*>("Inputs")->isVisible());
    QVERIFY(studio.findChild<QWidget*>("Output panel")->isVisible());
  }
};

int main(int argc, char** argv) {
  WindowTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "window_test.moc"
