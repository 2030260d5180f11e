#include "tests/walk/photographer.h"

#include <QDialog>
#include <QDir>
#include <QPainter>

#include "ui/timeline/trouble_watch.h"

namespace seamline::test {
namespace {

constexpr int kMostBytes = 195'000;

/// There is no window manager to give a dialog its frame.
void draw_dialog(QPainter& painter, QDialog& dialog, const QRect& window) {
  QRect place = dialog.rect();
  place.moveCenter(window.center());
  painter.fillRect(window, QColor(0, 0, 0, 90));
  painter.fillRect(place.adjusted(-1, -1, 1, 1), QColor(110, 114, 122));
  painter.drawPixmap(place, dialog.grab());
}

/// Thumbnails and monitors follow the picture, and announce nothing.
QImage at_rest(Studio& studio) {
  const auto* trouble = studio.findChild<TroubleWatch*>();
  QTest::qWait(700);  // by when it has heard of the last edit
  if (!QTest::qWaitFor([&] { return trouble->frames_left() == 0; }, 900'000))
    qFatal("the seams are not scored");
  QImage picture;
  for (int unchanged = 0, tries = 0; unchanged < 3 && tries < 60; ++tries) {
    QTest::qWait(700);
    const QImage before = std::exchange(picture, studio.grab().toImage());
    unchanged = picture == before ? unchanged + 1 : 0;
  }
  return picture;
}

}  // namespace

bool takes_screenshots() {
  return !qEnvironmentVariableIsEmpty("SEAMLINE_SCREENSHOTS");
}

void screenshot(Studio& studio, const QString& name) {
  if (!takes_screenshots()) return;
  if (!studio.project().cameras.empty() && studio.picture().isNull()) qFatal("there is no picture");
  QImage picture = at_rest(studio);
  for (QDialog* dialog : studio.findChildren<QDialog*>()) {
    QPainter painter(&picture);
    if (dialog->isVisible()) draw_dialog(painter, *dialog, studio.rect());
  }
  const QString file = QDir(qEnvironmentVariable("SEAMLINE_SCREENSHOTS")).filePath(name + ".jpg");
  int quality = 85;
  do {
    if (!picture.save(file, nullptr, quality -= 3)) qFatal("cannot write %s", qPrintable(file));
  } while (QFileInfo(file).size() > kMostBytes && quality > 40);
}

}  // namespace seamline::test
