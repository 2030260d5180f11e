#include "ui/viewport/viewport.h"

#include <QOpenGLContext>
#include <QRegularExpression>
#include <QSignalSpy>
#include <QTest>
#include <QWheelEvent>

#include "app/preview/preview.h"
#include "compute/core/geometry.h"
#include "render/shared_texture.h"
#include "render/view_camera.h"
#include "tests/preview/footage_files.h"
#include "tests/render/views.h"
#include "tests/support/devices.h"
#include "tests/support/patience.h"
#include "tests/support/scratch.h"
#include "ui/viewport/camera_colour.h"
#include "ui/viewport/repaint_hold.h"

using namespace seamline;

namespace {

constexpr Size kScreen{600, 300};

/// A viewport, and as much of a document as it needs.
struct Desk {
  Desk(std::shared_ptr<Device> device, std::shared_ptr<const Project> project) : preview(std::move(device)) {
    QObject::connect(&viewport, &Viewport::picture_drawn, [this](const Project* drawn, bool is_settled) {
      settled = is_settled && preview.is_settled() && drawn == preview.project().get();
    });
    QObject::connect(&viewport, &Viewport::edit_requested, [this](const QString&, const auto& change) {
      preview.set_project(test::edited(*preview.project(), change));
      validate(*preview.project());
    });
    QObject::connect(&viewport, &Viewport::readout_changed, [this](const QString& text) { readout = text; });
    preview.set_project(std::move(project));
    viewport.resize(kScreen.width, kScreen.height);
    viewport.show();
  }

  [[nodiscard]] bool settles() {
    settled = false;
    return QTest::qWaitFor([&] { return settled; }, test::kPatienceMs);
  }

  void mouse(QEvent::Type type, QPointF point, Qt::MouseButton held, Qt::KeyboardModifiers keys = {}) {
    QMouseEvent event(type, point, viewport.mapToGlobal(point),
                      type == QEvent::MouseMove ? Qt::NoButton : held,
                      type == QEvent::MouseButtonRelease ? Qt::NoButton : held, keys);
    QCoreApplication::sendEvent(&viewport, &event);
  }

  void drag(QPointF from, QPointF to, Qt::MouseButton button = Qt::LeftButton,
            Qt::KeyboardModifiers keys = {}) {
    mouse(QEvent::MouseButtonPress, from, button, keys);
    for (const double part : {0.3, 0.7, 1.0})
      mouse(QEvent::MouseMove, from + part * (to - from), button, keys);
    mouse(QEvent::MouseButtonRelease, to, button, keys);
  }

  /// Between what is on the screen and the scene, along the view's own rays.
  [[nodiscard]] test::Difference error_from(const test::Scene& scene) {
    return test::difference(viewport.grabFramebuffer(), [&](int x, int y) -> std::optional<glm::vec3> {
      const auto ray = viewport.view().ray_at({x + 0.5, y + 0.5});
      return ray ? std::optional(scene(glm::normalize(*ray))) : std::nullopt;
    });
  }

  [[nodiscard]] const Camera& camera(int index) const { return preview.project()->cameras.at(index); }
  /// In the source view.
  [[nodiscard]] QPointF point_in(int source, glm::dvec2 fraction) const {
    const glm::dvec2 point = viewport.view().panels().at(source).at(fraction);
    return {point.x, point.y};
  }

  Preview preview;
  Viewport viewport{preview};
  bool settled = false;
  QString readout;
};

bool has_colour_near(const QImage& image, QPoint point, const QColor& colour) {
  for (int i = 0; i < 25; ++i) {
    const QColor seen = image.pixelColor(point + QPoint(i % 5 - 2, i / 5 - 2));
    if (seen.hsvSaturation() > 60 && std::abs(seen.hsvHue() - colour.hsvHue()) < 6) return true;
  }
  return false;
}

void share_contexts(bool shared) {
  QTest::ignoreMessage(QtWarningMsg, QRegularExpression("AA_ShareOpenGLContexts must be set before"));
  QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts, shared);
}

test::Scene grey(float level) {
  return [=](const glm::vec3&) { return glm::vec3(level); };
}

}  // namespace

class ViewportTest : public QObject {
  Q_OBJECT

 public:
  static void initMain() { Viewport::prepare_application(); }

 private slots:
  void initTestCase() { pair_ = test::record_still(test::benchmark_rig(2, 4), scratch_.path(), scene_); }

  void each_view_shows_the_stitch_data() { test::add_device_rows(); }
  void each_view_shows_the_stitch() {
    FETCH_DEVICE(device);
    Desk desk(device, pair_);
    for (const auto& [name, view_mode] : test::kStitchedViews) {
      const ViewMode mode = view_mode;
      desk.viewport.set_mode(mode);
      QVERIFY(desk.settles());
      const auto error = test::difference(desk.viewport.grabFramebuffer(), [&](int x, int y) {
        const auto direction = test::direction_at_rest(mode, kScreen, x, y);
        return direction ? std::optional(scene_(*direction)) : std::nullopt;
      });
      QVERIFY2(error.psnr_db > 44, fmt::format("{}: {} dB", name, error.psnr_db).c_str());
    }
    desk.viewport.makeCurrent();
    QCOMPARE(desk.preview.uses_interop(), SharedTexture::is_possible(*device));
  }

  void a_paused_view_refines_to_the_footage_s_own_pixels_data() { test::add_device_rows(); }
  void a_paused_view_refines_to_the_footage_s_own_pixels() {
    FETCH_DEVICE(device);
    // A long lens, whose detail no cubemap could hold: six of its pixels to a wave.
    const test::Scratch folder;
    const test::Scene fine = test::waves(6000);
    const Camera camera = test::camera_of(LensModel::rectilinear, {1200, 900}, 12, {20, 10, 0});
    Desk desk(device, test::record_still(test::project_of({camera}, {64, 32}), folder.path(), fine));
    for (const ViewMode mode : {ViewMode::equirect, ViewMode::cube_cross, ViewMode::look_around}) {
      desk.viewport.set_mode(mode);
      const auto point = [&] {
        const glm::dvec2 middle =
            desk.viewport.view().point_of(rotation_of(camera.orientation, 0)[2]).value();
        return QPointF(middle.x, middle.y);
      };
      while (desk.viewport.view().pixels_per_radian() < 3100) {
        QWheelEvent wheel(point(), {}, {}, {0, 120}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&desk.viewport, &wheel);
        desk.drag(point(), {300, 150});
      }
      QVERIFY(desk.settles());
      QCOMPARE_GT(desk.error_from(fine).psnr_db, mode == ViewMode::look_around ? 33 : 28);
    }
  }

  void the_source_view_shows_each_picture_whole_data() { test::add_device_rows(); }
  void the_source_view_shows_each_picture_whole() {
    FETCH_DEVICE(device);
    Desk desk(device, pair_);
    desk.viewport.set_mode(ViewMode::sources);
    for (const double zoom : {1.0, 2.5}) {
      desk.viewport.zoom(zoom);
      QVERIFY(desk.settles());
      const QImage image = desk.viewport.grabFramebuffer();
      for (const int i : {0, 1}) {
        const Box panel = desk.viewport.view().panels().at(i);
        const auto geometry = camera_geometry(*pair_, i, 0);
        const auto error = test::difference(image, [&](int x, int y) -> std::optional<glm::vec3> {
          const glm::dvec2 part = (glm::dvec2(x, y) + 0.5 - panel.origin) / panel.size;
          if (glm::distance(part, {0.5, 0.5}) > 0.49) return std::nullopt;
          const Vector ray = unproject(geometry, {720 * part.x - 0.5, 720 * part.y - 0.5}).value();
          return scene_({ray.x, ray.y, ray.z});
        });
        QCOMPARE_GT(error.psnr_db, 44);
      }
    }
  }

  /// BT.2408 puts 18% grey at 38% of both signals, and reference white at 75% of HLG and 58% of PQ.
  void hdr_footage_looks_like_sdr_data() { test::add_device_rows(); }
  void hdr_footage_looks_like_sdr() {
    FETCH_DEVICE(device);
    for (const auto& [transfer, level] : {std::pair(Transfer::hlg, 0.75F), {Transfer::pq, 0.58F}}) {
      const test::Scratch folder;
      const auto steps = [white = level](const glm::vec3& ray) {
        return glm::vec3(ray.x < -0.3F ? 0.38F : ray.x < 0.3F ? white : 0.9F);
      };
      const ColourSpec hdr{
          .matrix = ColourMatrix::bt2020, .transfer = transfer, .primaries = Primaries::bt2020};
      const WriterOptions options{.settings = {Codec::ffv1}, .footage = {{}, PixelFormat::yuv420p10, hdr}};
      Desk desk(device, test::record(test::benchmark_rig(2, 15), folder.path(),
                                     {".mkv", 1, [&](int) { return steps; }, options}));
      for (const ViewMode mode : {ViewMode::look_around, ViewMode::equirect}) {
        desk.viewport.set_mode(mode);
        QVERIFY(desk.settles());
        const QImage image = desk.viewport.grabFramebuffer();
        const QRgb middle_grey = image.pixel(160, 150);
        const int white = qGreen(image.pixel(300, 150));
        QVERIFY(qGreen(middle_grey) > 95 && qGreen(middle_grey) < 125);
        QCOMPARE_LE(std::abs(qRed(middle_grey) - qBlue(middle_grey)), 1);
        QCOMPARE_GT(white, 200);
        // Highlights keep some room.
        QCOMPARE_GT(qGreen(image.pixel(440, 150)), white + 3);
      }
    }
  }

  void dragging_looks_around_and_edits_nothing() {
    Desk desk(cpu_, pair_);
    desk.drag({300, 150}, {150, 150});
    // A quarter of the way across a field of 100 degrees.
    const double turn = glm::degrees(std::atan(std::tan(glm::radians(50.0)) / 2));
    QCOMPARE_LT(std::abs(desk.viewport.view().yaw_pitch_degrees().x - turn), 0.01);
    desk.viewport.set_tool(ToolKind::move_camera);
    desk.drag({300, 150}, {300, 250}, Qt::MiddleButton);
    QCOMPARE_GT(desk.viewport.view().yaw_pitch_degrees().y, 20);
    QVERIFY(desk.settles());
    QCOMPARE_GT(desk.error_from(scene_).psnr_db, 44);
    QCOMPARE(desk.preview.project(), pair_);
  }

  void the_readout_names_the_pixel_and_its_camera() {
    const test::Scratch folder;
    const auto two_tones = [](const glm::vec3& ray) { return glm::vec3(0.2F, ray.y < 0 ? 0.4F : 0.8F, 1); };
    Desk desk(cpu_, test::record_still(test::benchmark_rig(2, 4), folder.path(), two_tones));
    desk.viewport.set_mode(ViewMode::equirect);
    desk.viewport.set_show_clipping(true);
    QVERIFY(desk.settles());
    // 30 degrees is 110.8 pixels of a lens with 720 to 195 degrees.
    desk.mouse(QEvent::MouseMove, {300, 100}, Qt::NoButton);
    COMPARE_SOON(desk.readout, "Yaw 0.0°  Pitch 30.0°  ·  Camera 0 at 360, 249  ·  RGB 51 102 255");
    desk.mouse(QEvent::MouseMove, {550, 160}, Qt::NoButton);
    VERIFY_SOON(desk.readout.startsWith("Yaw 150.0°  Pitch -6.0°  ·  Camera 1"));
    QVERIFY(desk.readout.endsWith("RGB 51 204 255"));

    const QSignalSpy clicks(&desk.viewport, &Viewport::camera_clicked);
    desk.drag({550, 160}, {551, 160});
    QCOMPARE(clicks.constLast()[0], 1);
    QEvent leave(QEvent::Leave);
    QCoreApplication::sendEvent(&desk.viewport, &leave);
    COMPARE_SOON(desk.readout, "");
  }

  void a_dragged_camera_stays_under_the_cursor() {
    const auto tilted = test::edited(*pair_, [](Project& project) {
      project.horizon = {25.0, -15.0, 10.0};
      project.stitch_distance_metres = 1.0;
      project.cameras[0].position_metres = {0.05, 0, 0.1};
    });
    Desk desk(cpu_, tilted);
    desk.viewport.set_tool(ToolKind::move_camera);
    const auto pixel_at = [&](QPointF point) {
      const glm::dvec3 ray = glm::transpose(rotation_of(tilted->horizon, 0)) *
                             glm::normalize(desk.viewport.view().ray_at({point.x(), point.y()}).value());
      Point pixel;
      kernels::project(camera_geometry(*desk.preview.project(), 0, 0), {ray.x, ray.y, ray.z}, pixel);
      return pixel;
    };
    const QSignalSpy began(&desk.viewport, &Viewport::gesture_began);
    const QSignalSpy ended(&desk.viewport, &Viewport::gesture_ended);
    const Point held = pixel_at({200, 100});
    desk.drag({200, 100}, {420, 210});
    QCOMPARE_LT(length(pixel_at({420, 210}) - held), 1e-6);
    QVERIFY(began.size() == 1 && ended.size() == 1 && desk.camera(1) == tilted->cameras[1]);
  }

  void shift_rolls_and_the_selected_camera_wins_an_overlap() {
    Desk desk(cpu_, pair_);
    desk.viewport.set_tool(ToolKind::move_camera);
    desk.drag({400, 150}, {300, 250}, Qt::LeftButton, Qt::ShiftModifier);
    QCOMPARE_LT(glm::distance(angles_of(rotation_of(desk.camera(0).orientation, 0)), {0, 0, 90}), 1e-6);

    desk.viewport.set_mode(ViewMode::equirect);
    desk.viewport.set_selected_camera(1);
    // From a yaw of 87 degrees, where camera 0 shows, to 93.
    desk.drag({445, 150}, {455, 150});
    QCOMPARE_LT(std::abs(desk.camera(1).orientation.yaw_degrees.at(0) + 174), 1e-6);
  }

  void crops_move_and_resize_in_the_source_view() {
    Desk desk(cpu_, test::edited(*pair_, [](Project& project) {
                project.cameras[0].crop = {CropShape::rectangle, 72, 648, 72, 648};
              }));
    desk.viewport.set_mode(ViewMode::sources);
    const auto crop_is = [&](int camera, glm::dvec4 sides) {
      const Crop& crop = desk.camera(camera).crop;
      return glm::distance({crop.left, crop.right, crop.top, crop.bottom}, sides) < 1e-6;
    };
    desk.drag(desk.point_in(1, {1, 0.5}), desk.point_in(1, {0.9, 0.5}));
    QVERIFY(crop_is(1, {72, 648, 72, 648}));
    desk.drag(desk.point_in(1, {0.5, 0.5}), desk.point_in(1, {0.55, 0.4}));
    QVERIFY(crop_is(1, {108, 684, 0, 576}));
    QCOMPARE_LT(length(desk.camera(1).lens.shift_pixels - Point{36, -72}), 1e-6);

    desk.drag(desk.point_in(0, {0.1, 0.9}), desk.point_in(0, {0.2, 0.7}));
    QVERIFY(crop_is(0, {144, 648, 72, 504}));
    // Past the opposite side, and far outside the window.
    desk.drag(desk.point_in(0, {0.2, 0.5}), {5000, 150});
    QVERIFY(crop_is(0, {640, 648, 72, 504}));
  }

  void outlines_follow_the_rims_and_do_not_cross_a_cut() {
    const test::Scratch folder;
    Desk desk(cpu_, test::record_still(test::benchmark_rig(2, 15), folder.path(), grey(0.3F)));
    desk.viewport.set_mode(ViewMode::equirect);
    QVERIFY(desk.settles());
    const QImage plain = desk.viewport.grab().toImage();
    desk.viewport.set_show_outlines(true);
    const QImage image = desk.viewport.grab().toImage();
    // 97.5 degrees from each axis is 162 pixels.
    for (const auto& [camera, x] : {std::pair(0, 138), {0, 462}, {1, 162}, {1, 438}}) {
      QVERIFY(has_colour_near(image, {x, 150}, camera_colour(camera)));
      QVERIFY(!has_colour_near(plain, {x, 150}, camera_colour(camera)));
    }
    for (int y = 30; y < 270; ++y) QCOMPARE(image.pixel(250, y), plain.pixel(250, y));
  }

  void a_held_repaint_is_late_but_never_lost() {
    struct Counter : QWidget {
      void paintEvent(QPaintEvent* /*event*/) override { ++paints; }
      int paints = 0;
    } window;
    window.show();
    VERIFY_SOON(window.paints > 0);
    RepaintHold hold;
    for (const bool released : {true, false}) {
      window.paints = 0;
      hold.hold(&window);
      window.update();
      QCoreApplication::sendPostedEvents();
      QCOMPARE(window.paints, 0);
      if (released) hold.release();
      VERIFY_SOON(window.paints > 0);
    }
  }

  void the_picture_survives_a_new_window_data() { test::add_device_rows(); }
  void the_picture_survives_a_new_window() {
    FETCH_DEVICE(device);
    QWidget other;
    Desk desk(device, pair_);
    desk.viewport.set_mode(ViewMode::equirect);
    QVERIFY(desk.settles());
    for (const bool shared : {true, false}) {
      // Without sharing, Qt gives the widget a new context.
      share_contexts(shared);
      const QSignalSpy lost(desk.viewport.context(), &QObject::destroyed);
      desk.viewport.setParent(shared ? &other : nullptr);
      desk.viewport.window()->show();
      desk.viewport.show();
      QVERIFY(shared || lost.size() == 1);
      QTRY_COMPARE_GT_WITH_TIMEOUT(desk.error_from(scene_).psnr_db, 44, test::kPatienceMs);
    }
    share_contexts(true);
  }

  void play_goes_on_through_resizing_hiding_and_closing_data() { test::add_device_rows(); }
  void play_goes_on_through_resizing_hiding_and_closing() {
    FETCH_DEVICE(device);
    const test::Scratch folder;
    const auto fade = [](int frame) { return grey(0.1F + 0.08F * static_cast<float>(frame)); };
    Desk desk(device, test::record(test::benchmark_rig(2, 6), folder.path(), {".mp4", 11, fade}));
    const QSignalSpy frames(&desk.preview, &Preview::frame_changed);
    desk.preview.play();
    for (int i = 0; i < 10; ++i) {
      desk.viewport.set_mode(static_cast<ViewMode>(i % 5));
      desk.viewport.resize(200 + 60 * i, 400 - 20 * i);
      desk.viewport.setVisible(i != 6);
      const qsizetype before = frames.size();
      VERIFY_SOON(frames.size() > before + 4);
    }
    desk.viewport.set_mode(ViewMode::look_around);
    desk.preview.pause();
    QVERIFY(desk.settles());
    QCOMPARE_LT(desk.error_from(fade(static_cast<int>(desk.preview.frame()))).worst, 3);
    QCOMPARE(desk.preview.problem(), "");
    desk.preview.play();
    QTest::qWait(50);
  }

 private:
  test::Scratch scratch_;
  test::Scene scene_ = test::waves(12);
  std::shared_ptr<Device> cpu_ = Device::open(DeviceChoice::cpu);
  std::shared_ptr<const Project> pair_;
};

QTEST_MAIN(ViewportTest)
#include "viewport_test.moc"
