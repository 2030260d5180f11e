#include "ui/studio.h"

#include <fmt/core.h>

#include <QApplication>
#include <QCommandLineParser>
#include <cstdlib>

#include "ui/viewport/viewport.h"
#include "ui/widgets/language.h"
#include "ui/widgets/theme.h"
#include "ui/window/main_window.h"
#include "ui/window/preferences.h"

namespace seamline {
namespace {

int fail(int status, const QString& reason) {
  fmt::print(stderr, "seamline: {}\n", reason.toStdString());
  return status;
}

/// While Qt connects to the display, where a failure would end in several warnings and an abort.
void explain_missing_display(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
  static QString cause;
  if (type != QtFatalMsg) {
    if (cause.isEmpty() && type != QtDebugMsg) cause = message.simplified();
    return;
  }
  std::_Exit(fail(1, QString("the studio needs a display (%1). Run it on a desktop, or use a command such as "
                             "'seamline render'; 'seamline --help' lists them")
                         .arg(cause)));
}

}  // namespace

int run_studio(int argc, char** argv) {
  Viewport::prepare_application();
  QApplication::setOrganizationName("seamline");
  QApplication::setApplicationName("seamline");
  QApplication::setApplicationDisplayName("Seamline");
  QApplication::setApplicationVersion(SEAMLINE_VERSION);
  const QtMessageHandler usual = qInstallMessageHandler(explain_missing_display);
  const QApplication application(argc, argv);
  qInstallMessageHandler(usual);

  QCommandLineParser arguments;
  arguments.addOptions({QCommandLineOption("demo"), QCommandLineOption("device", {}, "device")});
  if (!arguments.parse(QApplication::arguments())) return fail(2, arguments.errorText());
  const qsizetype device = arguments.isSet("device")
                               ? QStringList{"auto", "cpu", "cuda"}.indexOf(arguments.value("device"))
                               : static_cast<qsizetype>(Preferences::load().device);
  if (device < 0) return fail(2, "--device must be auto, cpu or cuda");

  follow_locale();
  theme::apply();
  MainWindow window(static_cast<DeviceChoice>(device));
  QObject::connect(&window, &MainWindow::device_failed,
                   [](const QString& reason) { QApplication::exit(fail(1, reason)); });
  if (!arguments.positionalArguments().isEmpty()) {
    window.files().take(arguments.positionalArguments());
  } else if (arguments.isSet("demo")) {
    window.files().open_demo();
  }
  window.show();
  return QApplication::exec();
}

}  // namespace seamline
