// The Masks panel's views, settings and files, through the real window.
#include <QCheckBox>
#include <QLabel>

#include "compute/project/png.h"
#include "tests/ui/masks_desk.h"
#include "ui/viewport/camera_colour.h"

using namespace seamline;
using namespace seamline::test;

namespace {

bool is_near(const QColor& a, const QColor& b, int levels = 4) {
  return std::max({std::abs(a.red() - b.red()), std::abs(a.green() - b.green()),
                   std::abs(a.blue() - b.blue())}) <= levels;
}

QColor grey(int level) {
  return {level, level, level};
}

QColor colour_of(Rgb8 colour) {
  return {colour[0], colour[1], colour[2]};
}

bool is_red(const QColor& colour) {
  return colour.red() > 220 && colour.green() < 70;
}

/// The columns of the middle row, within `reach` of a point, at which the picture is as red as a seam's line.
std::vector<int> red_columns(const QImage& picture, QPoint point, int reach) {
  std::vector<int> columns;
  for (int x = point.x() - reach; x <= point.x() + reach; ++x) {
    if (is_red(picture.pixelColor(x, point.y()))) columns.push_back(x);
  }
  return columns;
}

}  // namespace

class MasksPanelTest : public QObject {
  Q_OBJECT

 private slots:
  void initTestCase() { grey_ = grey_rig(scratch_); }
  void init() { forget_the_user(); }

  void seams_are_a_thin_red_line_at_any_zoom() {
    MasksDesk desk(grey_);
    desk.press({"R"});
    for (const char* view : {"1", "2", "3", "5"}) {
      desk.press({view});
      const QImage picture = desk.still();
      const std::vector<int> columns = red_columns(picture, desk.at(0).toPoint(), 12);
      QVERIFY2(!columns.empty() && columns.size() <= 3, view);
      QVERIFY2(std::abs(columns.front() - desk.at(0).x()) <= 2.5, view);
    }
    desk.viewport().look_towards({0, 0, 1}, 12);
    QVERIFY(wait_for([&] {
      const auto count = red_columns(desk.viewport().grabFramebuffer(), desk.at(0).toPoint(), 100).size();
      return count >= 1 && count <= 3 && desk.colour_at(2).red() > desk.colour_at(2).green();
    }));
    QVERIFY(is_near(desk.colour_at(-5), grey(kGreys[0])));

    // The views are the panel's.
    desk.editor()->show_panel("Output");
    QVERIFY(wait_for(
        [&] { return red_columns(desk.viewport().grabFramebuffer(), desk.at(0).toPoint(), 100).empty(); }));
  }

  void each_view_shows_what_it_says() {
    MasksDesk desk(grey_);
    pick(desk.control("View"), "Colour by camera");
    for (const int camera : {0, 1}) {
      QVERIFY(std::abs(desk.colour_at(camera == 0 ? -15 : 15).hue() - camera_colour(camera).hue()) <= 3);
    }

    pick(desk.control("View"), "One camera");
    QVERIFY(is_near(desk.colour_at(25), grey(kGreys[0])));
    QVERIFY(is_near(desk.colour_at(35), Qt::black));
    click(desk.control("Camera 1"));
    QVERIFY(is_near(desk.colour_at(-25), grey(kGreys[1])));

    pick(desk.control("View"), "Overlap");
    QVERIFY(std::abs(desk.colour_at(40).hue() - colour_of(count_colour(1)).hue()) <= 3);
    QVERIFY(std::abs(desk.colour_at(20).hue() - colour_of(count_colour(2)).hue()) <= 3);
    QVERIFY(is_near(desk.colour_at(1.7), colour_of(count_colour(2)), 16));

    desk.press({"Alt+5"});
    QVERIFY(desk.panel().inspection().view == MaskView::distortion);
    QVERIFY(qGray(desk.colour_at(90).rgb()) < qGray(desk.colour_at(40).rgb()));
    QVERIFY(qGray(desk.colour_at(40).rgb()) < qGray(desk.colour_at(6).rgb()));

    pick(desk.control("View"), "Difference");
    QVERIFY(is_near(desk.colour_at(15),
                    colour_of(heat_colour((kGreys[0] - kGreys[1]) * 255 / kHottestDifference))));
    QCOMPARE(desk.colour_at(45).saturation(), 0);

    pick(desk.control("View"), "Cost");
    const int apart = qGray(desk.colour_at(15).rgb());
    QCOMPARE(desk.colour_at(45).saturation(), 0);
    desk.document().edit({}, [](Project& project) {
      project.cameras[1].correction.exposure_stops = 2.2 * std::log2(1.0 * kGreys[0] / kGreys[1]);
    });
    QVERIFY(qGray(desk.colour_at(15).rgb()) < apart - 40);
  }

  void paint_shows_on_its_own_camera() {
    MasksDesk desk(grey_);
    desk.press({"B"});
    desk.drag(desk.at(-15, 10), desk.at(-15, -10));
    desk.press({"V"});
    QCOMPARE(desk.colour_at(-15).saturation(), 0);
    click(desk.control("Show paint"));
    QVERIFY(std::abs(desk.colour_at(-15).hue() - camera_colour(0).hue()) <= 6);
    QCOMPARE(desk.colour_at(-25).saturation(), 0);
    desk.press({"5"});
    QVERIFY(std::abs(desk.colour_at(-15, 0, 0).hue() - camera_colour(0).hue()) <= 6);
    QCOMPARE(desk.colour_at(-15, 0, 1).saturation(), 0);
  }

  void a_slider_and_its_seams_are_one_step() {
    MasksDesk desk(grey_);
    click(desk.control("This frame"));
    QVERIFY(!desk.still().isNull());
    QCOMPARE(desk.project().seams.keys.size(), 1);
    QVERIFY(find<QLabel>(&desk, "Seams status")->text().contains("cost"));
    const Project optimised = desk.project();

    const std::initializer_list<std::pair<const char*, const char*>> changes{
        {"Feather", "2"}, {"Overlap", "2"}, {"Max overlap", "1"}, {"Mask scale", "25"}};
    for (const auto& [name, value] : changes) {
      type_into(desk.control(name), value);
      QVERIFY(!desk.still().isNull());
      QVERIFY2(desk.project().seams.keys != optimised.seams.keys, name);
      if (name == QString("Mask scale"))
        QVERIFY(desk.project().seams.keys[0].masks[0].size() == Size(60, 60));
      desk.press(QKeySequence::Undo);
      QVERIFY2(desk.project() == optimised, name);
    }
    desk.press(QKeySequence::Undo);
    for (const auto& [name, value] : {std::pair("Exponent", "1"), {"Threshold", "0.9"}, {"Search", "3"}}) {
      type_into(desk.control(name), value);
      QVERIFY(!desk.still().isNull());
      QVERIFY2(desk.project().seams.keys.size() == 1, name);
      desk.press(QKeySequence::Undo);
      QVERIFY2(!desk.document().modified(), name);
    }
  }

  void the_feather_reaches_every_key() {
    MasksDesk desk(grey_);
    click(desk.control("Optimise"));
    QVERIFY(!desk.still().isNull());
    desk.document().edit({}, [](Project& project) {
      project.seams.keys.push_back({1, 0, project.seams.keys.at(0).masks});
    });
    const std::vector<Raster> before = desk.project().seams.keys.back().masks;
    QWidget* slider = desk.control("Feather");
    QVERIFY(!desk.still().isNull());
    desk.panel().ensureWidgetVisible(slider);
    // By its label, whose place does not depend on the panel's width.
    const double middle = slider->height() / 2.0;
    desk.drag({10, middle}, {40, middle}, slider);
    QCOMPARE_GT(desk.project().feather_degrees, Project().feather_degrees);
    QVERIFY(wait_for([&] { return desk.project().seams.keys.back().masks != before; }));
    QVERIFY(!desk.still().isNull());
    QVERIFY(desk.project().seams.keys.back().masks == desk.project().seams.keys.front().masks);
    desk.press(QKeySequence::Undo);
    QVERIFY(desk.project().seams.keys.front().masks == before);
  }

  void the_feather_reaches_keys_edited_meanwhile_before_they_are_saved() {
    const Scratch folder;
    MasksDesk desk(grey_);
    desk.document().save_as(folder / "keys.seamline");
    click(desk.control("This frame"));
    QVERIFY(!desk.still().isNull());
    const std::vector<Raster> before = desk.project().seams.keys.at(0).masks;
    desk.document().edit({}, [&](Project& project) { project.seams.keys.push_back({1, 0, before}); });
    // Nothing here lets the event loop deliver a result in between.
    desk.panel().seams().edit("Feather", Rework::refeather, 0,
                              [](Project& project) { project.feather_degrees = 1; });
    desk.document().edit("Keys", [&](Project& project) {
      project.seams.keys[1].time = {1, 2};
      project.seams.keys.push_back({{3, 4}, 0, before});
    });
    desk.press(QKeySequence::Save);
    const std::vector<SeamKey> saved = open_project(folder / "keys.seamline").project.seams.keys;
    QCOMPARE(saved.size(), 3);
    QVERIFY(saved[0].masks != before);
    for (const SeamKey& key : saved) QVERIFY(key.masks == saved[0].masks);
    QVERIFY(!desk.document().modified());
  }

  void a_plan_arrives_and_follows_the_paint_made_meanwhile() {
    MasksDesk desk(grey_);
    const auto* status = find<QLabel>(&desk, "Seams status");
    // A result waits for the gesture, so the stroke and its own seams come first.
    desk.press({"B"});
    desk.document().begin_gesture();
    click(desk.control("Optimise"));
    desk.mouse(QTest::MousePress, desk.at(14, 6));
    desk.mouse(QTest::MouseMove, desk.at(14, -6));
    QCOMPARE(desk.camera_shown(5), 0);
    desk.mouse(QTest::MouseRelease, desk.at(14, -6));
    QVERIFY(wait_for([&] { return desk.document().history().undo_name() == "Optimise Seams"; }));
    QCOMPARE(desk.camera_shown(5), 0);
    QVERIFY(status->text().contains("cost"));

    desk.document().begin_gesture();
    click(desk.control("Optimise"));
    desk.document().edit("Key", [](Project& project) {
      project.seams.keys.push_back({1, 0, project.seams.keys.at(0).masks});
    });
    const Project edited = desk.project();
    desk.document().end_gesture();
    QVERIFY(wait_for([&] { return status->text().contains("not used"); }));
    QVERIFY(!status->text().contains("cost"));
    QVERIFY(desk.project() == edited);
  }

  void a_stroke_reroutes_every_key_in_one_step() {
    MasksDesk desk(grey_);
    click(desk.control("This frame"));
    QVERIFY(!desk.still().isNull());
    desk.document().edit({}, [](Project& project) {
      project.seams.keys.push_back({1, 0, project.seams.keys.at(0).masks});
    });
    const Project before = desk.project();
    desk.press({"B"});
    desk.drag(desk.at(24, 6), desk.at(24, -6));
    QVERIFY(!desk.still().isNull());
    QVERIFY(desk.project().seams.keys.back().masks != before.seams.keys.back().masks);
    QVERIFY(desk.project().seams.keys.back().masks == desk.project().seams.keys.front().masks);
    desk.press(QKeySequence::Undo);
    QVERIFY(desk.project() == before);
  }

  void the_blend_mode_shows_at_once() {
    MasksDesk desk(grey_);
    type_into(desk.control("Feather"), "20");
    QCOMPARE(desk.camera_shown(-4), -1);
    pick(desk.control("Mode"), "Hard");
    QCOMPARE(desk.camera_shown(-4), 0);
    pick(desk.control("Mode"), "Multiband");
    QCOMPARE(desk.camera_shown(-10), -1);
    type_into(desk.control("Band width"), "8");
    QCOMPARE(desk.camera_shown(-10), 0);
  }

  void parallax_is_switched_for_each_seam() {
    MasksDesk desk(grey_);
    find<QCheckBox>(&desk, "Correct parallax")->click();
    QVERIFY(desk.project().parallax.corrected);
    QVERIFY(wait_for([&] { return desk.panel().findChild<QWidget*>("0 and 1")->isVisible(); }));
    auto* pair = find<QCheckBox>(&desk, "0 and 1");
    pair->click();
    QVERIFY(desk.project().parallax.exceptions.at(0).joins(0, 1));
    desk.press(QKeySequence::Undo);
    QVERIFY(pair->isChecked());
  }

  void the_order_is_dragged_and_costed() {
    MasksDesk desk(grey_);
    click(desk.control("Cheapest cut"));
    type_into(desk.control("Threshold"), "1");
    QWidget* order = desk.control("Order");
    desk.panel().ensureWidgetVisible(order);
    for (int turn = 0; turn < 2; ++turn) {
      QVERIFY(!desk.still().isNull());
      desk.drag({40, 10}, {40, order->height() - 5.0}, order);
      // The first camera keeps all that it sees.
      const int first = desk.project().seams.settings.order.at(0);
      QCOMPARE(desk.camera_shown(-12), first);
      QCOMPARE(desk.camera_shown(12), first);
    }
    const auto* costs = desk.panel().findChild<QWidget*>("Order costs");
    QVERIFY(wait_for([&] {
      return costs->accessibleDescription().contains("0 › 1: ") &&
             costs->accessibleDescription().contains("1 › 0: ");
    }));
    click(desk.control("Search for the best order"));
    QVERIFY(desk.project().seams.settings.order.empty());
  }

  void masks_go_to_png_files_and_come_back() {
    const Scratch folder;
    MasksDesk desk(grey_);
    desk.press({"B"});
    desk.drag(desk.at(14, 6), desk.at(14, -6));
    QCOMPARE(desk.camera_shown(5), 0);
    const std::vector<Raster> masks = desk.project().seams.keys.at(0).masks;
    choose_file(folder.path());
    click(desk.control("Write…"));
    QVERIFY(!desk.still().isNull());
    QCOMPARE(QImage(to_text(folder / "camera-0.png")).width(), masks[0].size().width);
    desk.press(QKeySequence::Undo);
    choose_file(folder.path());
    click(desk.control("Read…"));
    QCOMPARE(desk.camera_shown(5), 0);
    QVERIFY(desk.project().seams.keys.at(0).masks == masks);
    desk.press(QKeySequence::Undo);

    QImage picture(60, 60, QImage::Format_RGB888);
    picture.fill(Qt::white);
    picture.save(to_text(folder / "white.png"));
    picture.copy(0, 0, 60, 30).save(to_text(folder / "wide.png"));
    choose_file(folder / "wide.png");
    click(desk.control("Take…"));
    QVERIFY(shows(desk, "wide.png: camera 0: a mask is 60x30"));
    QVERIFY(!desk.document().modified());
    choose_file(folder / "white.png");
    click(desk.control("Never…"));
    QCOMPARE(desk.camera_shown(-20), 1);
  }

 private:
  Scratch scratch_;
  std::filesystem::path grey_;
};

int main(int argc, char** argv) {
  MasksPanelTest suite;
  return run_window_suite(suite, argc, argv);
}
#include "masks_panel_test.moc"
