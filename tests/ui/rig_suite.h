// What the suites of calibration share: a copy of the demo that is large enough to match, and its truth.
#pragma once

#include <QApplication>
#include <glm/glm.hpp>

#include "compute/core/geometry.h"
#include "compute/demo/demo.h"
#include "compute/project/project_file.h"
#include "tests/support/scratch.h"
#include "tests/ui/shared_demo.h"
#include "tests/ui/studio.h"
#include "ui/widgets/table.h"
#include "ui/window/editor.h"

namespace seamline::test {

inline const std::filesystem::path& rig_folder() {
  static const Scratch scratch;
  static const std::filesystem::path folder =
      copy_demo(scratch / "rig", {.camera_size = {400, 640}, .frames = 3}).parent_path();
  return folder;
}

inline Project true_rig() {
  return open_project(rig_folder() / "truth-rig.seamline").project;
}

/// Shows the project as if its file had been opened.
[[nodiscard]] inline bool show(Studio& studio, Project project) {
  studio.document().reset(std::move(project), {.imported = rig_folder() / "rig.seamline"});
  return !studio.picture().isNull();
}

/// Where a camera of the true rig sees a direction.
inline Point true_pixel(int camera, double yaw_degrees, double pitch_degrees) {
  const glm::dvec3 ray = rotation_of({yaw_degrees, pitch_degrees}, 0)[2];
  Point pixel;
  if (!kernels::project(camera_geometry(true_rig(), camera, 0), {ray.x, ray.y, ray.z}, pixel))
    qFatal("no pixel");
  return pixel;
}

/// The most by which the turn from camera 0 to another differs from the true rig's.
inline double worst_turn_degrees(const Project& project) {
  const Project truth = true_rig();
  double worst = 0;
  for (std::size_t i = 1; i < project.cameras.size(); ++i) {
    const auto turn = [i](const Project& rig) {
      return glm::transpose(rotation_of(rig.cameras[0].orientation, 0)) *
             rotation_of(rig.cameras[i].orientation, 0);
    };
    const glm::dmat3 left = glm::transpose(turn(truth)) * turn(project);
    worst = std::max(worst,
                     glm::degrees(std::acos(std::min(1.0, (left[0][0] + left[1][1] + left[2][2] - 1) / 2))));
  }
  return worst;
}

inline QString cell(const Studio& studio, const QString& table, int row, int column) {
  return find<Table>(&studio, table + " table")->model()->index(row, column).data().toString();
}

/// How far the panorama's way up is from the true one.
inline double lean_degrees(const Project& project) {
  const auto down = [](const Project& rig) {
    return glm::dvec3(0, 1, 0) * (rotation_of(rig.horizon, 0) * rotation_of(rig.cameras[0].orientation, 0));
  };
  return glm::degrees(std::acos(std::min(1.0, glm::dot(down(project), down(true_rig())))));
}

inline void drag(QWidget* widget, QPoint from, QPoint to, Qt::KeyboardModifiers keys = {}) {
  QTest::mousePress(widget, Qt::LeftButton, keys, from);
  for (const QPointF place : {QPointF(from + to) / 2, QPointF(to)}) {
    QMouseEvent move(QEvent::MouseMove, place, widget->mapToGlobal(place), Qt::NoButton, Qt::LeftButton,
                     keys);
    QApplication::sendEvent(widget, &move);
  }
  QTest::mouseRelease(widget, Qt::LeftButton, keys, to);
}

}  // namespace seamline::test
