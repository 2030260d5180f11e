#include "tests/ui/studio.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QStandardPaths>

#include "app/document/paths.h"
#include "tests/support/patience.h"
#include "tests/support/scratch.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/language.h"
#include "ui/widgets/theme.h"
#include "ui/window/editor.h"

namespace seamline::test {
namespace {

/// A dialog runs an event loop of its own, so whatever is to be done in it is arranged beforehand.
template <class Dialog, class Act>
void on_next(Act act) {
  auto* timer = new QTimer(qApp);
  QObject::connect(timer, &QTimer::timeout, [=] {
    auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget());
    if (dialog == nullptr) return;
    timer->stop();
    timer->deleteLater();
    act(dialog);
  });
  timer->start(10);
}

/// There is no window manager to hand the keyboard back after a dialog.
void activate(QWidget* widget) {
  // A window that is still on its way to the screen takes the keyboard once it gets there.
  const auto has_keyboard = [=] {
    if (QApplication::activeWindow() == widget->window()) return true;
    widget->activateWindow();
    return false;
  };
  if (!wait_for(has_keyboard)) qFatal("the window has no keyboard");
}

}  // namespace

int run_window_suite(QObject& suite, int argc, char** argv) {
  const Scratch home;
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"})
    qputenv(name, (home / name).c_str());
  Viewport::prepare_application();
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  QApplication::setAttribute(Qt::AA_DontUseNativeMenuBar);
  QApplication::setOrganizationName("seamline");
  const QApplication application(argc, argv);
  follow_locale();
  theme::apply();
  return QTest::qExec(&suite, argc, argv);
}

void forget_the_user() {
  QSettings().clear();
  QDir(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation)).removeRecursively();
}

bool wait_for(const std::function<bool()>& done) {
  return QTest::qWaitFor(done, kPatienceMs);
}

void answer_with(const QString& button) {
  on_next<QMessageBox>([=](const QMessageBox* box) {
    for (QAbstractButton* each : box->buttons()) {
      if (each->text().remove('&') == button) return click(each);
    }
    qFatal("'%s' has no answer '%s'", qPrintable(box->text()), qPrintable(button));
  });
}

void choose_file(const std::filesystem::path& file) {
  on_next<QFileDialog>([=](QDialog* dialog) {
    find<QLineEdit>(dialog, "fileNameEdit")->setText(to_text(file));
    QTimer::singleShot(0, dialog, &QDialog::accept);
  });
}

void click(QWidget* widget) {
  QTest::mouseClick(widget, Qt::LeftButton);
}

void type_into(QWidget* widget, const QString& text) {
  auto* inner = widget->findChild<QLineEdit*>();
  QWidget* field = inner != nullptr ? inner->parentWidget() : widget;
  activate(field);
  field->setFocus();
  QTest::keySequence(field, QKeySequence::SelectAll);
  QTest::keyClicks(field, text);
  QTest::keyClick(field, Qt::Key_Return);
}

void pick(QWidget* box, const QString& item) {
  auto* choices = qobject_cast<QComboBox*>(box);
  const int index = choices->findText(item, Qt::MatchStartsWith);
  if (index < 0) qFatal("%s does not offer '%s'", qPrintable(box->objectName()), qPrintable(item));
  choices->showPopup();
  choices->view()->setCurrentIndex(choices->model()->index(index, 0));
  QTest::keyClick(choices->view(), Qt::Key_Return);
}

double difference(const QImage& a, const QImage& b) {
  if (a.isNull() || a.size() != b.size()) qFatal("a picture is missing, or has another size");
  const QImage first = a.convertToFormat(QImage::Format_RGB888);
  const QImage second = b.convertToFormat(QImage::Format_RGB888);
  double sum = 0;
  for (int y = 0; y < a.height(); ++y) {
    const uchar* one = first.scanLine(y);
    const uchar* other = second.scanLine(y);
    for (int x = 0; x < 3 * a.width(); ++x) sum += std::abs(one[x] - other[x]);
  }
  return sum / (3.0 * a.width() * a.height());
}

Studio::Studio(DeviceChoice device) : MainWindow(device) {
  findChild<QAction*>(QAction(MainWindow::tr("Stitch New Footage A&utomatically")).iconText())
      ->setChecked(false);
  resize(1100, 700);
  show();
  if (!QTest::qWaitForWindowExposed(this, kPatienceMs) || !wait_for([this] { return editor() != nullptr; }))
    qFatal("the window did not open");
}

Preview& Studio::preview() const {
  return editor()->preview();
}

void Studio::press(const QKeySequence& keys) {
  activate(this);
  QTest::keySequence(focusWidget() != nullptr ? focusWidget() : this, keys);
}

void Studio::trigger(const QString& command) {
  for (QAction* action : findChildren<QAction*>(command)) {
    if (action->isEnabled()) return action->trigger();
  }
  qFatal("no command '%s' is enabled", qPrintable(command));
}

void Studio::drop(const std::vector<std::filesystem::path>& files) {
  QList<QUrl> urls;
  for (const auto& file : files) urls << QUrl::fromLocalFile(to_text(file));
  QMimeData dragged;
  dragged.setUrls(urls);
  QDragEnterEvent enter(rect().center(), Qt::CopyAction | Qt::MoveAction, &dragged, Qt::LeftButton, {});
  QDropEvent release(rect().center(), Qt::CopyAction | Qt::MoveAction, &dragged, Qt::LeftButton, {});
  QApplication::sendEvent(windowHandle(), &enter);
  QApplication::sendEvent(windowHandle(), &release);
}

bool Studio::open(const std::vector<std::filesystem::path>& files) {
  const Document::Snapshot before = document().snapshot();
  drop(files);
  return wait_for([&] { return document().snapshot() != before; }) && !picture().isNull();
}

QImage Studio::picture() {
  const auto is_current = [this] {
    // A notice that has just come or gone is about to resize the view.
    QApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    return preview().is_settled() && preview().project() == document().snapshot();
  };
  return wait_for(is_current) ? editor()->viewport().grabFramebuffer() : QImage();
}

QStringList Studio::notices() const {
  QStringList lines;
  for (const NoticeBar* bar : findChildren<NoticeBar*>()) {
    if (bar->isVisible()) lines << bar->notice().lines;
  }
  return lines;
}

}  // namespace seamline::test
