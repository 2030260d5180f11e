#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>

#include "tests/support/scratch.h"
#include "tests/support/tools.h"
#include "tests/ui/studio.h"
#include "ui/format_panel/histogram.h"
#include "ui/viewport/viewport.h"
#include "ui/window/editor.h"

using namespace seamline;
using namespace seamline::test;
namespace fs = std::filesystem;

namespace {

/// A studio that shows its sources, with the Format panel open.
class Bench : public Studio {
 public:
  [[nodiscard]] bool load(const std::vector<fs::path>& files) {
    if (!open(files)) return false;
    editor()->viewport().set_mode(ViewMode::sources);
    editor()->show_panel("Format");
    return true;
  }
  template <class Widget = QWidget>
  [[nodiscard]] Widget* control(const QString& name) {
    return test::find<Widget>(test::find(this, "Format panel"), name);
  }
  /// Waits for it too.
  [[nodiscard]] QAbstractButton* thumbnail(const QString& name) {
    return wait_for([&] {
      return findChild<QAbstractButton*>(name) != nullptr && findChild<QWidget*>(name)->isVisible();
    })
               ? control<QAbstractButton>(name)
               : nullptr;
  }
  /// Empty while there is none.
  [[nodiscard]] QString note() {
    for (const QLabel* label : test::find(this, "Format panel")->findChildren<QLabel*>("Note")) {
      if (label->isVisible()) return label->text();
    }
    return {};
  }
  [[nodiscard]] const FormatOverride& format(int source = 0) { return project().sources.at(source).format; }
  [[nodiscard]] const Levels& levels() { return dynamic_cast<Histogram&>(*control("Levels")).levels(); }
  [[nodiscard]] QColor middle() {
    const QImage image = picture();
    // Beside the camera's number.
    return image.pixelColor(image.width() / 2 + 40, image.height() / 2 + 40);
  }
};

bool near(const QColor& colour, int red, int green, int blue) {
  const bool result = std::max({std::abs(colour.red() - red), std::abs(colour.green() - green),
                                std::abs(colour.blue() - blue)}) <= 3;
  if (!result) qInfo() << "the picture is" << colour.red() << colour.green() << colour.blue();
  return result;
}

}  // namespace

class FormatPanelTest : public QObject {
  Q_OBJECT

  Scratch scratch_;

  fs::path make(const char* name, const QString& picture, const QStringList& options) {
    ffmpeg(QStringList{"-f", "lavfi", "-i", picture, "-frames:v", "4"} + options
           << QString::fromStdString(scratch_ / name));
    return scratch_ / name;
  }
  /// BT.709's red at 75%, in a file that does not say so.
  fs::path untagged_red(const char* name) {
    return make(name, "nullsrc=s=192x128:r=25,format=yuv420p,geq=51:109:212", {"-qp", "0"});
  }
  fs::path bare(const char* name) {
    return make(name, "mandelbrot=s=204x136", {"-f", "rawvideo", "-pix_fmt", "nv12"});
  }

 private slots:
  void initTestCase() { REQUIRE_PROGRAM("ffmpeg"); }
  void init() { forget_the_user(); }

  void shows_what_was_detected() {
    Bench bench;
    QVERIFY(bench.load({untagged_red("red.mp4")}));
    QVERIFY(bench.control<QLabel>("Codec")->text().startsWith("h264"));
    QCOMPARE(bench.control<QLabel>("Picture")->text(), "192×128 · 4 frames");
    QCOMPARE(bench.control<QLabel>("Decoder")->text().section(':', 0, 0), "h264, in software");
    QVERIFY(bench.control<QLabel>("Decoder")->text().contains("CPU"));
    QCOMPARE(bench.control<QComboBox>("Frame rate")->currentText(), "Auto (25)");
    QCOMPARE(bench.control<QComboBox>("Matrix")->currentText(), "Auto (BT.601, guessed)");
    const auto* pixels = bench.control<QComboBox>("Pixel format");
    QCOMPARE(pixels->currentText(), "Auto (yuv420p)");
    QVERIFY(pixels->findText("yv12") > 0);
    QCOMPARE(pixels->findText("rgb24"), -1);
  }

  void an_override_changes_the_picture_and_is_one_step() {
    Bench bench;
    QVERIFY(bench.load({untagged_red("red.mp4")}));
    QVERIFY(near(bench.middle(), 175, 0, 2));
    pick(bench.control("Matrix"), "BT.709");
    QVERIFY(near(bench.middle(), 191, 0, 0));
    QVERIFY(wait_for([&] { return bench.levels().counts[0][191] == 192 * 128; }));
    pick(bench.control("Range"), "Full");
    QVERIFY(near(bench.middle(), 183, 15, 16));
    bench.trigger("Undo");
    QVERIFY(bench.format() == FormatOverride{.matrix = ColourMatrix::bt709});
    QVERIFY(near(bench.middle(), 191, 0, 0));
    click(bench.control("Detect the format"));
    QVERIFY(bench.format() == FormatOverride{});
    QVERIFY(near(bench.middle(), 175, 0, 2));
  }

  void takes_any_rate_and_refuses_words() {
    Bench bench;
    QVERIFY(bench.load({untagged_red("red.mp4")}));
    auto* box = bench.control<QComboBox>("Frame rate");
    for (const auto& [text, rate] :
         {std::pair<QString, Rational>{"12.5", {25, 2}}, {"29.97", {30000, 1001}}}) {
      const Project before = bench.project();
      type_into(box, text);
      QVERIFY(wait_for([&, wanted = rate] { return bench.preview().timeline().rate == wanted; }));
      QCOMPARE(box->currentText(), text);
      bench.trigger("Undo");
      QVERIFY(bench.project() == before);
    }
    type_into(box, "fast");
    QVERIFY(!bench.format().rate);
    QCOMPARE(box->currentText(), "Auto (25)");
  }

  void a_raw_file_is_described_with_one_click() {
    Bench bench;
    bench.editor()->show_panel("Output");
    bench.drop({bare("<b>one.yuv")});
    QAbstractButton* thumbnail = bench.thumbnail("nv12 204×136");
    QVERIFY(thumbnail != nullptr);
    QVERIFY(bench.note().contains("needs a pixel format"));
    const Project before = bench.project();
    click(thumbnail);
    QVERIFY(thumbnail->isChecked());
    QCOMPARE(bench.note(), "The length fits 4 frames of 41,616 bytes.");
    QVERIFY(bench.project().cameras[0].size == (Size{204, 136}));
    const QImage from_bare = bench.picture();
    QVERIFY(bench.preview().problem().isEmpty());
    QCOMPARE(bench.preview().timeline().frame_count, 4);

    click(bench.thumbnail("nv21 204×136"));
    QVERIFY(!thumbnail->isChecked());
    QVERIFY(difference(bench.picture(), from_bare) > 5);
    bench.trigger("Undo");
    bench.trigger("Undo");
    QVERIFY(bench.project() == before);
  }

  void notes_a_length_that_does_not_fit() {
    Bench bench;
    QVERIFY(bench.load({bare("one.yuv")}));
    QVERIFY(bench.thumbnail("nv12 204×136") != nullptr);
    click(bench.control("Detect the format"));
    type_into(bench.control("Width"), "200");
    QCOMPARE(bench.note(), "The length does not fit: 4 frames of 40,800 bytes, and 3,264 left over.");
    type_into(bench.control("Stride"), "100");
    QCOMPARE(bench.note(), "The stride is shorter than a row, which takes 200 bytes.");
    type_into(bench.control("Stride"), "204");
    QCOMPARE(bench.note(), "The length fits 4 frames of 41,616 bytes.");
    type_into(bench.control("Header"), "166000");
    QCOMPARE(bench.note(), "The length does not fit: the file is 41,152 bytes short of one frame.");
    type_into(bench.control("Header"), "41616");
    QVERIFY(wait_for([&] { return bench.preview().timeline().frame_count == 3; }));
    type_into(bench.control("Height"), "0");
    QVERIFY(bench.format().size == (Size{200, 136}));
  }

  void a_width_is_found_by_eye_while_the_length_does_not_fit() {
    // White on the left and black on the right, 200 wide, and cut short in its second frame.
    std::string bytes;
    for (int row = 0; row < 150; ++row) bytes += std::string(100, '\xff') + std::string(100, '\0');
    Bench bench;
    QVERIFY(bench.load({scratch_.write("halves.raw", bytes)}));
    bench.document().edit("Describe", [](Project& project) {
      project.sources[0].format = {.pixels = PixelFormat::gray8, .size = Size{202, 100}};
    });
    QWidget* picture = bench.control("First frame");
    const auto shows = [&](int top_left, int bottom_left, int bottom_right) {
      return wait_for([&] {
        const QImage image = picture->grab().toImage();
        const auto at = [&](int x, int y) {
          return qGray(image.pixel(image.rect().center() + QPoint(x, y)));
        };
        return at(-70, -60) == top_left && at(-70, 8) == bottom_left && at(70, 8) == bottom_right;
      });
    };
    // Each row starts two pixels further on, which swaps the halves lower down.
    QVERIFY(shows(255, 0, 255));
    const Project before = bench.project();
    const QPoint from = picture->rect().center();
    QTest::mousePress(picture, Qt::LeftButton, {}, from);
    for (const int x : {3, 6}) QTest::mouseMove(picture, from - QPoint(x, 0));
    QVERIFY(shows(255, 255, 0));
    QTest::mouseRelease(picture, Qt::LeftButton, {}, from - QPoint(6, 0));
    QVERIFY(bench.format().size == (Size{200, 100}));
    QVERIFY(wait_for([&] { return bench.note().contains("10,000 left over"); }));
    VERIFY_REFUSED("its length does not fit", probe(bench.project().sources[0]));
    bench.trigger("Undo");
    QVERIFY(bench.project() == before);

    // The file ends halfway down.
    type_into(bench.control("Width"), "200");
    type_into(bench.control("Header"), "20000");
    QVERIFY(shows(255, 0, 0));
  }

  void edits_one_input_or_all_that_it_suits() {
    Bench bench;
    QVERIFY(bench.load({bare("one.yuv"), untagged_red("red.mp4"), bare("two.yuv")}));
    QAbstractButton* thumbnail = bench.thumbnail("nv12 204×136");
    QVERIFY(thumbnail != nullptr);
    click(thumbnail);
    pick(bench.control("Matrix"), "BT.601");
    QVERIFY(bench.format(1) == FormatOverride{} && bench.format(2) == FormatOverride{});

    click(bench.control("Copy to all"));
    QVERIFY(bench.format(2) == bench.format(0));
    QVERIFY(bench.project().cameras[2].size == (Size{204, 136}));
    QVERIFY(bench.format(1) == FormatOverride{.matrix = ColourMatrix::bt601});

    QTest::keyClick(bench.control("Edit all inputs"), Qt::Key_Space);
    const Project before = bench.project();
    pick(bench.control("Range"), "Limited");
    for (int source = 0; source < 3; ++source) QVERIFY(bench.format(source).range == ColourRange::limited);
    bench.trigger("Undo");
    QVERIFY(bench.project() == before);

    bench.document().select_camera(1);
    click(bench.control("Detect the format"));
    QVERIFY(bench.format(1) == FormatOverride{});
    QVERIFY(bench.format(0) == before.sources[0].format);
  }

  void develops_a_mosaic_and_shows_its_clipping() {
    // Grey of 8 bits, read as a mosaic: red 60, green 110 and blue 160, under a dark quarter.
    const fs::path file = scratch_ / "mosaic.png";
    QImage mosaic(192, 128, QImage::Format_Grayscale8);
    for (int y = 0; y < 128; ++y) {
      for (int x = 0; x < 192; ++x) mosaic.scanLine(y)[x] = y < 32 ? 10 : 60 + 50 * (x % 2 + y % 2);
    }
    QVERIFY(mosaic.save(QString::fromStdString(file)));
    Bench bench;
    QVERIFY(bench.load({file}));
    pick(bench.control("Pixel format"), "bayer_rggb8");
    QVERIFY(near(bench.middle(), 60, 110, 160));
    type_into(bench.control("Black level"), "10");
    type_into(bench.control("White level"), "210");
    type_into(bench.control("Red gain"), "2");
    QVERIFY(near(bench.middle(), 128, 128, 191));

    type_into(bench.control("Blue gain"), "2");
    const auto shares_are = [&](double black, double white) {
      const Levels& levels = bench.levels();
      return std::abs(levels.black - black * 192 * 128) < 600 &&
             std::abs(levels.white - white * 192 * 128) < 600;
    };
    QVERIFY(wait_for([&] { return shares_are(0.25, 0.75); }));
    const QImage plain = bench.picture();
    auto* clipping = bench.control<QAbstractButton>("Show clipping");
    QTest::keyClick(clipping, Qt::Key_Space);
    QVERIFY(difference(bench.picture(), plain) > 5);
    bench.trigger("Clipping");
    QVERIFY(!clipping->isChecked());
    QCOMPARE(difference(bench.picture(), plain), 0);
  }

  void develops_a_real_sensor() {
    REQUIRE_DATA();
    Bench bench;
    QVERIFY(bench.load({data_path("raw/bayer14/DSC_1339_768x512_gbrg.raw").toStdString()}));
    QVERIFY(bench.thumbnail("bayer_gbrg14le 768×512") != nullptr);
    click(bench.control("Detect the format"));
    const QColor petal = bench.middle();
    QVERIFY(petal.red() > petal.green() + 30 && petal.red() > petal.blue() + 30);

    const FormatOverride detected = bench.format();
    type_into(bench.control("Black level"), "0");
    type_into(bench.control("Red gain"), "0.5");
    QVERIFY(!bench.picture().isNull());
    click(bench.control("Set from the picture"));
    QVERIFY(wait_for([&] { return bench.format() == detected; }));
  }
};

int main(int argc, char** argv) {
  FormatPanelTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "format_panel_test.moc"
