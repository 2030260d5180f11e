#include "ui/widgets/language.h"

#include <QAbstractSpinBox>
#include <QCoreApplication>
#include <QKeyEvent>
#include <QLibraryInfo>
#include <QStandardPaths>
#include <QTranslator>
#include <clocale>
#include <memory>

namespace seamline {
namespace {

bool install(const QString& name, const QStringList& folders) {
  auto translator = std::make_unique<QTranslator>(QCoreApplication::instance());
  for (const QString& folder : folders) {
    if (translator->load(QLocale(), name, "_", folder))
      return QCoreApplication::installTranslator(translator.release());
  }
  return false;
}

class DecimalSign : public QObject {
 public:
  using QObject::QObject;

  bool eventFilter(QObject* field, QEvent* event) override {
    if (event->type() != QEvent::KeyPress) return false;
    const QString typed = static_cast<QKeyEvent*>(event)->text();
    if (typed == "." || typed != QLocale().decimalPoint()) return false;
    QKeyEvent point(QEvent::KeyPress, Qt::Key_Period, Qt::NoModifier, ".");
    return QCoreApplication::sendEvent(field, &point);
  }
};

}  // namespace

void follow_locale() {
  std::setlocale(LC_NUMERIC, "C");
  const QStringList folders = QStandardPaths::locateAll(
      QStandardPaths::GenericDataLocation, "seamline/translations", QStandardPaths::LocateDirectory);
  // Qt's own buttons follow only if the rest does.
  if (install("seamline", folders)) install("qtbase", {QLibraryInfo::path(QLibraryInfo::TranslationsPath)});
}

void take_either_decimal_sign(QAbstractSpinBox& field) {
  // This has a decimal point and no use for a comma. The C locale would read a pasted "1,5" as fifteen.
  field.setLocale({QLocale::German, QLocale::Switzerland});
  static DecimalSign* const filter = new DecimalSign(QCoreApplication::instance());
  field.installEventFilter(filter);
}

}  // namespace seamline
