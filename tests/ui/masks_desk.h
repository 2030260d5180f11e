// What the Masks panel's suites share. In their rig each camera sees a grey of its own, so the picture shows
// whose it is.
#pragma once

#include <QApplication>
#include <QPointingDevice>
#include <glm/glm.hpp>

#include "app/document/edits/mask_edits.h"
#include "tests/support/scene.h"
#include "tests/ui/demo_suite.h"
#include "ui/masks_panel/masks_panel.h"
#include "ui/viewport/stage.h"
#include "ui/viewport/viewport.h"

namespace seamline::test {

inline constexpr std::array kGreys{160, 100};
inline constexpr int kGreyFrames = 40;

/// Two fisheyes of 240°, looking left and right. They overlap from -30° to 30° of yaw, and their seam runs
/// through the middle of the panorama. Camera 0 is on the left.
inline std::filesystem::path grey_rig(const Scratch& scratch) {
  constexpr Size kSize{240, 240};
  Project project = project_of({camera_of(LensModel::equidistant, kSize, 240, {-90, 0, 0}),
                                camera_of(LensModel::equidistant, kSize, 240, {90, 0, 0})},
                               {256, 128});
  project.blend = Blend::feather;
  project.seams.settings.panorama_width = 256;
  for (int i = 0; i < 2; ++i) {
    project.cameras[i].crop = {CropShape::circle, 0, 240, 0, 240};
    QImage picture(kSize.width, kSize.height, QImage::Format_RGB888);
    picture.fill(QColor(kGreys.at(i), kGreys.at(i), kGreys.at(i)));
    const std::filesystem::path first = scratch / fmt::format("grey{}-0.png", i);
    picture.save(to_text(first));
    for (int frame = 1; frame < kGreyFrames; ++frame)
      copy_file(first, scratch / fmt::format("grey{}-{}.png", i, frame));
    project.sources[i].files = {scratch / fmt::format("grey{}-%d.png", i)};
  }
  save_project(project, scratch / "grey.seamline");
  return scratch / "grey.seamline";
}

/// The window, with a project in the panorama view and the Masks panel on show.
class MasksDesk : public Studio {
 public:
  explicit MasksDesk(const std::filesystem::path& file) {
    for (const char* title : {"Parallax", "Optimiser", "Camera order", "PNG files"}) {
      auto* header = findChild<QWidget*>("Masks panel")->findChild<QWidget*>(title);
      click(header);
    }
    connect(&preview(), &Preview::picture_ready, this,
            [this](const seamline::Picture& shown) { shown_ = shown.inspection; });
    if (!open({file})) qFatal("the project did not open");
    editor()->show_panel("Masks");
    press({"2"});
    show_plainly();
  }

  [[nodiscard]] Viewport& viewport() const { return editor()->viewport(); }
  [[nodiscard]] MasksPanel& panel() const {
    return *static_cast<MasksPanel*>(findChild<QScrollArea*>("Masks panel"));
  }
  [[nodiscard]] QWidget* control(const QString& name) const { return test::find(&panel(), name); }

  void show_plainly() {
    panel().set_view(MaskView::picture);
    panel().set_shows_paint(false);
  }

  /// Once the optimiser and the picture have caught up.
  [[nodiscard]] QImage still() {
    const bool caught_up = wait_for([this] {
      return !panel().seams().busy() && panel().jobs().running().isEmpty() && preview().is_settled() &&
             shown_ == panel().inspection();
    });
    return caught_up ? picture() : QImage();
  }

  /// Where a stitched view shows a yaw and a pitch, in degrees. The source view shows them on `camera`.
  [[nodiscard]] QPointF at(double yaw, double pitch = 0, int camera = 0) {
    const glm::dvec3 ray = turned_to(glm::radians(glm::dvec2(yaw, pitch)))[2];
    const Stage stage{viewport().view(), project(), preview().time()};
    const Vector direction{ray.x, ray.y, ray.z};
    const glm::dvec2 point =
        viewport().mode() == ViewMode::sources
            ? stage.point_of(camera, pixel_seeing(project(), camera, 0, direction).value()).value()
            : stage.point_of(direction).value();
    return {point.x, point.y};
  }
  [[nodiscard]] QColor colour_at(double yaw, double pitch = 0, int camera = 0) {
    return still().pixelColor(at(yaw, pitch, camera).toPoint());
  }
  /// Of the grey rig; -1 for a blend or a hole.
  [[nodiscard]] int camera_shown(double yaw, double pitch = 0) {
    const int grey = colour_at(yaw, pitch).green();
    return std::abs(grey - kGreys[0]) <= 2 ? 0 : std::abs(grey - kGreys[1]) <= 2 ? 1 : -1;
  }

  /// Through the window, as the system sends them.
  void mouse(QTest::MouseAction action, QPointF point, Qt::KeyboardModifiers keys = {},
             QWidget* widget = nullptr) {
    const QPoint place = (widget != nullptr ? widget : &viewport())->mapTo(this, point.toPoint());
    QTest::mouseEvent(action, windowHandle(), action == QTest::MouseMove ? Qt::NoButton : Qt::LeftButton,
                      keys, place);
  }
  void drag(QPointF from, QPointF to, QWidget* widget = nullptr) {
    mouse(QTest::MousePress, from, {}, widget);
    for (const double part : {0.3, 0.7, 1.0}) mouse(QTest::MouseMove, from + part * (to - from), {}, widget);
    mouse(QTest::MouseRelease, to, {}, widget);
  }
  void tap(QPointF point, Qt::KeyboardModifiers keys = {}) { mouse(QTest::MouseClick, point, keys); }

  void pen(QPointF from, QPointF to, double first_pressure, double last_pressure,
           QPointingDevice::PointerType tip = QPointingDevice::PointerType::Pen) {
    const QPointingDevice stylus("pen", 7, QInputDevice::DeviceType::Stylus, tip,
                                 QInputDevice::Capability::Pressure, 1, 1);
    const auto send = [&](QEvent::Type type, double part) {
      const QPointF point = from + part * (to - from);
      const bool lifted = type == QEvent::TabletRelease;
      QTabletEvent event(type, &stylus, point, viewport().mapToGlobal(point),
                         lifted ? 0 : std::lerp(first_pressure, last_pressure, part), 0, 0, 0, 0, 0, {},
                         type == QEvent::TabletMove ? Qt::NoButton : Qt::LeftButton,
                         lifted ? Qt::NoButton : Qt::LeftButton);
      QApplication::sendEvent(&viewport(), &event);
    };
    send(QEvent::TabletPress, 0);
    for (const double part : {0.3, 0.7, 1.0}) send(QEvent::TabletMove, part);
    send(QEvent::TabletRelease, 1);
  }

 private:
  Inspection shown_;
};

}  // namespace seamline::test
