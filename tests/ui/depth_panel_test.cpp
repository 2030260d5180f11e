#include "ui/depth_panel/depth_panel.h"

#include <QComboBox>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QSettings>
#include <QSignalSpy>
#include <QWheelEvent>
#include <random>
#include <set>

#include "app/document/paths.h"
#include "tests/support/devices.h"
#include "tests/support/patience.h"
#include "tests/ui/rig_suite.h"
#include "ui/depth_panel/depth_canvas.h"
#include "ui/depth_panel/depth_text.h"
#include "ui/depth_panel/depth_view.h"
#include "ui/viewport/viewport.h"

using namespace seamline;
using namespace seamline::test;
namespace fs = std::filesystem;

namespace {

constexpr Size kSize{320, 200};
constexpr int kWall = 8, kBoard = 20;  ///< Their disparities.
constexpr QRect kBoardPlace(130, 60, 90, 80);
constexpr glm::dvec2 kOnBoard(0.55, 0.5), kOnWall(0.85, 0.15);
/// So the board is 400 px x 0.1 m / 20 px = 2 m away, and the wall 5 m.
constexpr const char* kCalibration =
    "cam0=[400 0 159.5; 0 400 99.5; 0 0 1]\ncam1=[400 0 159.5; 0 400 99.5; 0 0 1]\n"
    "doffs=0\nbaseline=100\nwidth=320\nheight=200\nndisp=32\n";

/// A board before a wall, from the left or the right.
QImage view_of_scene(bool right) {
  const auto texture = [](unsigned seed) {
    std::mt19937 random(seed);
    QImage grains(200, 100, QImage::Format_Grayscale8);
    std::generate_n(grains.bits(), grains.sizeInBytes(), [&] { return 40 + random() % 200; });
    return grains.scaled(400, 200, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  };
  const QImage wall = texture(1);
  const QImage board = texture(2);
  QImage picture(kSize.width, kSize.height, QImage::Format_RGB32);
  for (int y = 0; y < kSize.height; ++y) {
    for (int x = 0; x < kSize.width; ++x) {
      const QPoint near(x + (right ? kBoard : 0), y);
      picture.setPixel(
          x, y, kBoardPlace.contains(near) ? board.pixel(near) : wall.pixel(x + (right ? kWall : 0), y));
    }
  }
  return picture;
}

fs::path saved(const QImage& picture, const fs::path& file) {
  if (!picture.save(to_text(file))) qFatal("the picture was not saved");
  return file;
}

void send_move(QWidget* widget, QPointF point) {
  QMouseEvent move(QEvent::MouseMove, point, widget->mapToGlobal(point), Qt::NoButton, Qt::NoButton, {});
  QApplication::sendEvent(widget, &move);
}

class Desk : public Studio {
 public:
  using Studio::Studio;

  [[nodiscard]] DepthView& view() const { return *findChild<DepthView*>(); }
  [[nodiscard]] DepthCanvas* canvas() const { return findChild<DepthCanvas*>(); }
  [[nodiscard]] const DepthPicture& depth() const { return view().depth().picture(); }
  [[nodiscard]] QWidget* control(const QString& name) const {
    return test::find(findChild<DepthPanel*>(), name);
  }

  /// Waits for the project as it now is, at its best.
  [[nodiscard]] bool measured() {
    return wait_for([this] {
      return depth().settled && depth().project == document().snapshot() && depth().time == preview().time();
    });
  }

  [[nodiscard]] bool show_depth(const QString& button = "Show depth") {
    press({"Ctrl+7"});
    click(control(button));
    return measured();
  }

  [[nodiscard]] bool show_pair(const QImage& left, const QImage& right) {
    return open({saved(left, folder / "a.png"), saved(right, folder / "b.png")}) && show_depth();
  }
  [[nodiscard]] bool show_pair() { return show_pair(view_of_scene(false), view_of_scene(true)); }

  /// With the cursor at a point of the canvas.
  [[nodiscard]] QString readout_at(glm::dvec2 point) const {
    QSignalSpy sampled(canvas(), &DepthCanvas::sampled);
    send_move(canvas(), {point.x, point.y});
    const auto* label = findChild<QLabel*>("depth readout");
    return sampled.wait(kPatienceMs) && label->isVisible() ? label->text() : QString();
  }
  /// The number before `unit`, with the cursor at a place of the map. NaN if there is none.
  [[nodiscard]] double reading(glm::dvec2 place, const QString& unit) const {
    return number_in(readout_at(canvas()->camera().picture().at(place)), unit);
  }
  [[nodiscard]] static double number_in(const QString& text, const QString& unit) {
    const auto match = QRegularExpression("([-\\d.]+) " + unit + "\\b").match(text);
    return match.hasMatch() ? match.captured(1).toDouble() : std::nan("");
  }

  [[nodiscard]] bool says(const QString& label, const QString& words) const {
    const auto* text = view().window()->findChild<QLabel*>(label);
    return wait_for([=] { return text->isVisible() && text->text().contains(words); });
  }
  [[nodiscard]] bool offers(const QString& cure) const {
    const auto* button = findChild<QPushButton*>("cure");
    return wait_for([=] { return button->isVisible() && button->text().startsWith(cure); });
  }

  /// Into the scratch folder. Returns once the job has ended.
  [[nodiscard]] bool export_as(const QString& format, const std::string& name) {
    pick(control("Format"), format);
    choose_file(folder / name);
    click(control("Export depth…"));
    return wait_for([this] { return !editor()->exports_depth(); });
  }

  Scratch folder;
};

DeviceChoice choice_of(const Device& device) {
  return device.is_cuda() ? DeviceChoice::cuda : DeviceChoice::cpu;
}

/// Its rows run upwards.
float pfm_at(const fs::path& file, Size size, glm::dvec2 place) {
  const std::string bytes = contents_of(file);
  const glm::ivec2 pixel(place * glm::dvec2(size.width, size.height));
  float value = 0;
  const std::size_t from_end = 4UL * ((pixel.y + 1) * size.width - pixel.x);
  bytes.copy(reinterpret_cast<char*>(&value), 4, bytes.size() - from_end);
  return value;
}

}  // namespace

#define COMPARE_NEAR(value, truth, tolerance) QCOMPARE_LT(std::abs((value) - (truth)), tolerance)

class DepthPanelTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { forget_the_user(); }

  void one_button_shows_a_bare_pair_and_a_calibration_gives_metres_data() { add_device_rows(); }
  void one_button_shows_a_bare_pair_and_a_calibration_gives_metres() {
    FETCH_DEVICE(device);
    Desk desk(choice_of(*device));
    QVERIFY(desk.show_pair());
    QCOMPARE(desk.view().mode(), DepthMode::disparity);
    QCOMPARE(desk.depth().ticket != 0, desk.preview().uses_interop());
    COMPARE_NEAR(desk.reading(kOnBoard, "px"), kBoard, 0.3);
    COMPARE_NEAR(desk.reading(kOnWall, "px"), kWall, 0.3);
    QVERIFY(std::isnan(desk.reading(kOnWall, "m")));
    QVERIFY(desk.says("summary", "relative"));
    click(find(&desk.view(), "Distance"));
    QVERIFY(find(&desk, "legend")->accessibleDescription().startsWith("Relative"));

    choose_file(desk.folder.write("calib.txt", kCalibration));
    click(desk.control("Choose…"));
    QVERIFY(desk.measured());
    COMPARE_NEAR(desk.reading(kOnBoard, "m"), 2, 0.04);
    COMPARE_NEAR(desk.reading(kOnWall, "m"), 5, 0.2);
    QVERIFY(find(&desk, "legend")->accessibleDescription().startsWith("Metres"));
    QVERIFY(desk.says("summary", "in metres"));
    QCOMPARE_LT(Desk::number_in(find<QLabel>(&desk, "Row error")->text(), "px"), 0.3);

    click(find(&desk.view(), "Cloud"));
    desk.canvas()->repaint();
    const DepthCamera::Eye eye = desk.canvas()->camera().eye();
    const glm::dvec3 board = (glm::dvec3(0.08, 0, 2) - eye.position) * eye.rotation;
    const glm::dvec2 on_screen =
        desk.canvas()->camera().size() / 2.0 + eye.focal * glm::dvec2(board) / board.z;
    COMPARE_NEAR(Desk::number_in(desk.readout_at(on_screen), "m"), 2, 0.06);
  }

  void one_picture_holds_both_views() {
    QImage both(2 * kSize.width, kSize.height, QImage::Format_RGB32);
    for (const int side : {0, 1}) QPainter(&both).drawImage(side * kSize.width, 0, view_of_scene(side == 1));
    Desk desk;
    QVERIFY(desk.open({saved(both, desk.folder / "both.png")}));
    QVERIFY(desk.show_depth("Show depth of a stereo picture"));
    COMPARE_NEAR(desk.reading(kOnBoard, "px"), kBoard, 0.3);
    type_into(desk.control("Focal length"), "400");
    type_into(desk.control("Baseline"), "100");
    QVERIFY(desk.measured());
    COMPARE_NEAR(desk.reading(kOnBoard, "m"), 2, 0.04);
    for (int step = 0; step < 3; ++step) desk.press(QKeySequence::Undo);
    QCOMPARE(desk.project().cameras.size(), 1U);

    // The command goes straight to depth, and stitches nothing.
    desk.document().reset({}, {});
    desk.trigger("Stitch New Footage Automatically");
    choose_file(desk.folder / "both.png");
    desk.trigger("Open Stereo Pair…");
    QVERIFY(wait_for([&] { return desk.view().isVisible(); }) && desk.measured());
    COMPARE_NEAR(desk.reading(kOnWall, "px"), kWall, 0.3);
    QVERIFY(!desk.document().history().can_undo());
  }

  void hints_offer_their_cure() {
    Desk desk;
    QVERIFY(desk.show_pair(view_of_scene(true), view_of_scene(false)));
    QVERIFY(desk.offers("Swap"));
    click(desk.control("cure"));
    QVERIFY(desk.measured());
    COMPARE_NEAR(desk.reading(kOnBoard, "px"), kBoard, 0.3);

    type_into(desk.control("Farthest"), "0");
    type_into(desk.control("Nearest"), "12");
    QVERIFY(desk.project().depth.disparities == DisparityRange(0, 12));
    QVERIFY(desk.offers("Search from"));
    click(desk.control("cure"));
    QVERIFY(desk.measured());
    COMPARE_NEAR(desk.reading(kOnBoard, "px"), kBoard, 0.3);
    QVERIFY(wait_for([&] { return desk.findChild<QLabel*>("hints")->isHidden(); }));
  }

  void bad_pairs_say_why_they_have_no_depth() {
    QImage blank = view_of_scene(false);
    blank.fill(Qt::gray);
    Desk desk;
    QVERIFY(desk.show_pair(blank, blank));
    QVERIFY(desk.says("hints", "detail"));
    QVERIFY(desk.readout_at(desk.canvas()->camera().picture().at(kOnBoard)).startsWith("No depth"));
    choose_file(desk.folder.write("wrong.txt", "<b>a shopping list"));
    click(desk.control("Choose…"));
    QVERIFY(desk.says("depth message", "wrong.txt"));
    click(desk.control("No calibration"));
    QVERIFY(desk.measured() && desk.findChild<QLabel*>("depth message")->isHidden());

    desk.document().reset({}, {});
    QVERIFY(desk.open({saved(view_of_scene(false), desk.folder / "c.png"),
                       saved(view_of_scene(true).copy(0, 0, 300, 180), desk.folder / "d.png")}));
    QVERIFY(desk.show_depth());
    QVERIFY(desk.says("depth message", "300x180"));
  }

  void settings_show_at_once_and_a_drag_is_one_step() {
    Desk desk;
    QVERIFY(desk.show_pair());
    const double usual = desk.depth().map.valid_fraction;
    const Project before = desk.project();
    QWidget* slider = desk.control("Consistency");
    const int y = slider->height() / 2;
    drag(slider, {slider->width() / 2, y}, {0, y});
    QCOMPARE(desk.project().depth.consistency_pixels, 0);
    QVERIFY(desk.measured());
    QCOMPARE_LT(desk.depth().map.valid_fraction, usual);
    desk.press(QKeySequence::Undo);
    QVERIFY(desk.project() == before && desk.measured());
    QCOMPARE(desk.depth().map.valid_fraction, usual);

    type_into(desk.control("Confidence"), "99");
    QVERIFY(desk.measured());
    QCOMPARE_LT(desk.depth().map.valid_fraction, usual);
    click(desk.control("Confidence")->findChild<QWidget*>("reset"));
    click(desk.control("Filters"));
    QTest::keyClick(desk.control("Fill holes"), Qt::Key_Space);
    pick(desk.control("Method"), "Census");
    QVERIFY(desk.measured());
    QCOMPARE_GT(desk.depth().map.valid_fraction, 0.99);
    QVERIFY(desk.project().depth.method == StereoMethod::census && !desk.control("Median")->isEnabled());
  }

  void keys_and_the_mouse_work_the_view() {
    Desk desk;
    QVERIFY(desk.show_pair());
    DepthCanvas* canvas = desk.canvas();
    QImage last = canvas->grabFramebuffer();
    const auto changes = [&] {
      return difference(std::exchange(last, canvas->grabFramebuffer()), canvas->grabFramebuffer()) > 1;
    };
    const glm::dvec2 wall = canvas->camera().picture().at({0.72, 0.5});
    COMPARE_NEAR(Desk::number_in(desk.readout_at(wall), "px"), kWall, 0.3);
    const QPointF middle = QRectF(canvas->rect()).center();
    QWheelEvent wheel(middle, canvas->mapToGlobal(middle), {}, {0, 4 * 120}, Qt::NoButton, {},
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(canvas, &wheel);
    COMPARE_NEAR(Desk::number_in(desk.readout_at(wall), "px"), kBoard, 0.3);
    drag(canvas, {300, 100}, {100, 100});
    COMPARE_NEAR(Desk::number_in(desk.readout_at(wall), "px"), kWall, 0.3);
    desk.press({"Ctrl+0"});
    QVERIFY(!changes());
    type_into(find(&desk.view(), "Picture"), "100");
    QVERIFY(changes());
    QCOMPARE(last.pixelColor(middle.toPoint()).saturation(), 0);

    canvas->setFocus();
    for (const DepthMode mode : {DepthMode::confidence, DepthMode::invalid, DepthMode::pair,
                                 DepthMode::anaglyph, DepthMode::cloud}) {
      desk.press(Qt::Key_PageDown);
      QCOMPARE(canvas->camera().mode(), mode);
    }
    QVERIFY(changes());
    const QImage at_rest = last;
    drag(canvas, {300, 100}, {360, 120});
    QVERIFY(changes());
    desk.press({"Ctrl+Left"});
    QVERIFY(changes());
    QTest::mouseDClick(canvas, Qt::LeftButton);
    QCOMPARE(canvas->grabFramebuffer(), at_rest);
  }

  void a_rig_plays_and_nothing_is_measured_out_of_sight_data() { add_device_rows(); }
  void a_rig_plays_and_nothing_is_measured_out_of_sight() {
    FETCH_DEVICE(device);
    Desk desk(choice_of(*device));
    QVERIFY(show(desk, true_rig()));
    const QImage stitched = desk.picture();
    desk.press(Qt::Key_7);
    QVERIFY(desk.measured());
    QVERIFY(desk.control("Measure")->isVisible() && !find(&desk.view(), "Anaglyph")->isEnabled());
    QCOMPARE(desk.depth().ticket != 0, desk.preview().uses_interop());
    // The ground, which the cursor reads as the demo's own truth has it.
    const fs::path truth = rig_folder() / "truth-distance.pfm";
    Size size;
    std::string kind;
    std::ifstream(truth) >> kind >> size.width >> size.height;
    int right = 0;
    for (int i = 0; i < 8; ++i) {
      const glm::dvec2 place((i + 0.5) / 8, 0.8);
      right += static_cast<int>(std::abs(desk.reading(place, "m") / pfm_at(truth, size, place) - 1) < 0.15);
    }
    QCOMPARE_GE(right, 4);

    desk.press(Qt::Key_Space);
    type_into(desk.control("Confidence"), "20");
    std::set<double> times;
    QVERIFY(wait_for([&] {
      if (desk.depth().project == desk.document().snapshot()) times.insert(desk.depth().time.to_double());
      return times.size() == 3;
    }));
    desk.preview().pause();
    desk.preview().seek(0);
    pick(desk.control("Measure"), "Two cameras");
    QVERIFY(desk.measured() && desk.depth().map.pair && desk.depth().map.unit == DepthUnit::metres);
    QVERIFY(find(&desk.view(), "Anaglyph")->isEnabled());

    click(desk.control("Show depth"));
    const QSignalSpy maps(&desk.view().depth(), &DepthPreview::changed);
    type_into(desk.control("Confidence"), "10");
    QCOMPARE_LT(difference(desk.picture(), stitched), 0.01);
    QVERIFY(maps.isEmpty() && !desk.depth().map.distance);
  }

  void live_cameras_are_measured_as_they_run() {
    Desk desk;
    QVERIFY(show(desk, true_rig()));
    desk.press({"Ctrl+L"});
    click(find(&desk, "Play this project as if live"));
    desk.press(Qt::Key_7);
    pick(desk.control("Measure"), "Two cameras");
    std::set<double> shares;
    QVERIFY(wait_for([&] {
      if (desk.depth().map.pair) shares.insert(desk.depth().map.valid_fraction);
      return shares.size() > 3;
    }));
    QVERIFY(desk.preview().is_live() && *shares.rbegin() > 0.2);
    QVERIFY(!desk.control("Export depth…")->isEnabled());
  }

  void stills_export_in_their_units() {
    Desk desk;
    QVERIFY(desk.show_pair());
    choose_file(desk.folder.write("calib.txt", kCalibration));
    click(desk.control("Choose…"));
    QVERIFY(desk.measured());
    QVERIFY(desk.export_as("Disparity, PFM", "pixels") && desk.export_as("Distance, PFM", "metres.pfm"));
    COMPARE_NEAR(pfm_at(desk.folder / "pixels.pfm", kSize, kOnBoard), kBoard, 0.3);
    COMPARE_NEAR(pfm_at(desk.folder / "metres.pfm", kSize, kOnWall), 5, 0.2);
    QVERIFY(desk.export_as("Distance, 16-bit", "mm"));
    const QPoint board = kBoardPlace.center();
    COMPARE_NEAR(QImage(to_text(desk.folder / "mm.png")).pixelColor(board).rgba64().red(), 2000, 40);
    QVERIFY(desk.export_as("Distance, OpenEXR", "metres") && desk.export_as("Point cloud", "points"));
    QVERIFY(contents_of(desk.folder / "metres.exr").starts_with("v/1\x01"));
    QVERIFY(contents_of(desk.folder / "points.ply").starts_with("ply\n"));

    // A colour map is what the view shows.
    QVERIFY(desk.export_as("Colour map, PNG", "colours"));
    const glm::dvec2 point = desk.canvas()->camera().picture().at((glm::dvec2(board.x(), board.y()) + 0.5) /
                                                                  glm::dvec2(kSize.width, kSize.height));
    QCOMPARE_LT(difference(QImage(to_text(desk.folder / "colours.png")).copy({board, QSize(1, 1)}),
                           desk.canvas()->grabFramebuffer().copy(static_cast<int>(point.x),
                                                                 static_cast<int>(point.y), 1, 1)),
                4);
    QVERIFY(desk.notices().join(' ').contains("Exported colours.png"));

    const std::string footage = contents_of(desk.folder / "a.png");
    answer_with("Replace");
    QVERIFY(desk.export_as("Colour map, PNG", "a.png"));
    QVERIFY(contents_of(desk.folder / "a.png") == footage);
  }

  void frames_export_as_video_or_a_sequence_and_can_be_cancelled() {
    Desk desk;
    QVERIFY(show(desk, true_rig()));
    desk.press({"Ctrl+7"});
    pick(desk.control("Measure"), "Two cameras");
    QVERIFY(desk.export_as("Colour map, MP4", "colours") && desk.export_as("Distance, depth video", "depth"));
    QVERIFY(desk.notices().join(' ').contains("depth.mkv: 3 frames") && exists(desk.folder / "colours.mp4"));
    QVERIFY(desk.export_as("Disparity, PFM", "each"));
    QVERIFY(exists(desk.folder / "each-00000.pfm") && exists(desk.folder / "each-00002.pfm"));
    QCOMPARE(desk.folder.file_count(), 5);

    pick(desk.control("Measure"), "The whole rig");
    choose_file(desk.folder / "never");
    click(desk.control("Export depth…"));
    QVERIFY(desk.editor()->exports_depth());
    click(desk.findChild<DepthPanel*>()->findChild<QWidget*>("cancel"));
    QVERIFY(wait_for([&] { return !desk.editor()->exports_depth(); }));
    QCOMPARE(desk.folder.file_count(), 5);
  }

  void the_pace_finds_a_size_that_fits_and_then_keeps_it() {
    // The machine fits this many pixels in the budget, and the time grows with the cube of the width.
    for (const double fitting : {5e4, 2e5, 1e6, 1e8}) {
      DepthPace pace(130'000, 2'200'000);
      const auto measure = [&](double slowing) {
        pace.record(pace.most_pixels(),
                    slowing * std::pow(static_cast<double>(pace.most_pixels()) / fitting, 1.5), 1);
      };
      for (int i = 0; i < 10; ++i) measure(1);
      const auto found = static_cast<double>(pace.most_pixels());
      QVERIFY(found <= 1.1 * std::min(fitting, 2.2e6) && found >= 0.55 * std::min(fitting, 2.2e6));
      for (int i = 0; i < 40; ++i) measure(i == 20 ? 10 : 1);
      QCOMPARE(static_cast<double>(pace.most_pixels()), found);
    }
  }

  void a_legend_has_round_numbers_in_order() {
    QVERIFY(round_values({DepthQuantity::disparity, 0, 100}, 6) ==
            std::vector<double>({0, 20, 40, 60, 80, 100}));
    QVERIFY(round_values({DepthQuantity::disparity, -13.4F, 28.2F}, 6) ==
            std::vector<double>({-10, 0, 10, 20}));
    for (const DepthScale scale :
         {DepthScale{DepthQuantity::distance, 30, 0.6F}, {DepthQuantity::distance, 2.31F, 2.17F}}) {
      const std::vector<double> values = round_values(scale, 6);
      QCOMPARE(values.size(), 6U);
      for (int i = 0; i < 6; ++i) {
        COMPARE_NEAR(scale.place_of(static_cast<float>(values[i])), i / 5.0, 0.051);
        QCOMPARE(QString::number(values[i], 'g', 4).toDouble(), values[i]);
      }
    }
  }
};

int main(int argc, char** argv) {
  DepthPanelTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "depth_panel_test.moc"
