// What the window's suites share: a small copy of the demo, and fresh settings for each case.
#pragma once

#include <QDialog>
#include <QDir>
#include <QSettings>
#include <QStandardPaths>

#include "app/document/paths.h"
#include "compute/demo/demo.h"
#include "compute/project/project_file.h"
#include "tests/support/scratch.h"
#include "tests/ui/shared_demo.h"
#include "tests/ui/studio.h"
#include "ui/window/editor.h"

namespace seamline::test {

inline constexpr int kFrames = 30;

/// Written on first use, where the studio looks for its demo.
inline const std::filesystem::path& small_demo() {
  static const std::filesystem::path project = copy_demo(
      to_path(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/seamline/demo"),
      {.camera_size = {120, 192}, .frames = kFrames});
  return project;
}

/// The demo's project in a folder of its own, with a small output.
inline std::filesystem::path project_in(const Scratch& scratch) {
  Project project = open_project(small_demo()).project;
  project.output.size = {256, 128};
  save_project(project, scratch / "trip.seamline");
  return scratch / "trip.seamline";
}

/// For a suite's init().
inline void start_afresh() {
  small_demo();
  forget_the_user();
}

inline double yaw(const Project& project, int camera = 0) {
  return project.cameras.at(camera).orientation.yaw_degrees.at(0);
}

inline QWidget* camera_control(Studio& studio, const QString& name) {
  studio.editor()->show_panel("Camera");
  return find(&studio, name);
}

inline QDialog* export_dialog(Studio& studio) {
  studio.press({"Ctrl+E"});
  return qobject_cast<QDialog*>(QApplication::activeModalWidget());
}

inline bool shows(const Studio& studio, const QString& words) {
  return wait_for([&] { return studio.notices().join('\n').contains(words); });
}

}  // namespace seamline::test
