// What makes the studio usable by everyone: names, keys, languages, locales, scales and preferences.
#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAbstractSpinBox>
#include <QAccessible>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenuBar>
#include <QRegularExpression>
#include <QThread>
#include <QTranslator>
#include <QTreeWidget>
#include <QXmlStreamReader>
#include <clocale>

#include "tests/support/tools.h"
#include "tests/ui/demo_suite.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/section.h"
#include "ui/window/panel_rail.h"
#include "ui/window/preferences.h"
#include "ui/window/shortcut_list.h"

using namespace seamline;
using namespace seamline::test;

namespace {

/// Calls `visit` with each panel on show and its sections open, and then with each other window.
void tour(Studio& studio, const std::function<void(const QWidget&)>& visit) {
  auto* rail = studio.findChild<PanelRail*>();
  for (int i = 0; i < rail->count(); ++i) {
    rail->setCurrentIndex(i);
    for (const QWidget* section : studio.findChildren<QWidget*>()) {
      if (dynamic_cast<const Section*>(section) == nullptr) continue;
      const auto parts = section->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
      if (section->isVisible() && std::ranges::any_of(parts, &QWidget::isHidden))
        click(section->findChild<QAbstractButton*>(QString(), Qt::FindDirectChildrenOnly));
    }
    QApplication::processEvents();
    visit(studio);
  }
  for (const char* key : {"Ctrl+E", "Ctrl+Shift+E", "Ctrl+H", "Ctrl+T", "Ctrl+Shift+L", "Ctrl+,", "F1"}) {
    QTimer timer;
    int rounds = 0;
    timer.callOnTimeout([&] {
      ++rounds;
      for (QWidget* window : QApplication::topLevelWidgets()) {
        if (!window->isVisible() || window->windowType() == Qt::ToolTip) continue;
        visit(*window);
        if (window != &studio) window->close();
      }
    });
    timer.start(20);
    studio.press({key});
    if (!wait_for([&, before = rounds] { return rounds > before; })) qFatal("the timer has stopped");
  }
}

QList<QWidget*> controls_of(const QWidget& window) {
  QList<QWidget*> controls;
  for (QWidget* widget : window.findChildren<QWidget*>()) {
    const bool is_part = widget->objectName().startsWith("qt_") ||
                         qobject_cast<QAbstractSpinBox*>(widget->parent()) != nullptr ||
                         qobject_cast<QComboBox*>(widget->parent()) != nullptr ||
                         qobject_cast<QHeaderView*>(widget) != nullptr;
    const auto is = [&](const char* type) { return widget->inherits(type); };
    if (widget->isVisible() && !is_part &&
        std::ranges::any_of(std::array{"QAbstractButton", "QAbstractSpinBox", "QComboBox", "QLineEdit",
                                       "QAbstractItemView", "QSlider", "QTabBar", "QOpenGLWidget"},
                            is))
      controls << widget;
  }
  return controls;
}

QString place_of(const QWidget* widget) {
  QStringList names;
  for (; widget != nullptr && names.size() < 4; widget = widget->parentWidget())
    names << (widget->objectName().isEmpty() ? widget->metaObject()->className() : widget->objectName());
  return names.join(" in ");
}

bool is_empty(const QSet<QString>& faults) {
  for (const QString& fault : faults) qInfo("%s", qPrintable(fault));
  return faults.isEmpty();
}

void add_actions(const QList<QAction*>& actions, QList<QAction*>& all) {
  for (QAction* action : actions) {
    all << action;
    if (action->menu() != nullptr) add_actions(action->menu()->actions(), all);
  }
}

/// Knows only what Qt's tool found in the source, and notes what it is asked for beyond that.
class Pedant : public QTranslator {
 public:
  explicit Pedant(const QByteArray& catalogue) {
    QString context;
    for (QXmlStreamReader xml(catalogue); !xml.atEnd();) {
      if (xml.readNext() != QXmlStreamReader::StartElement) continue;
      if (xml.name() == u"name") context = xml.readElementText();
      if (xml.name() == u"source") {
        const QString text = xml.readElementText();
        contexts_[text] << context;
      }
    }
  }

  [[nodiscard]] bool isEmpty() const override { return false; }
  QString translate(const char* context, const char* source, const char* /*note*/,
                    int /*count*/) const override {
    if (contexts_.value(source).contains(context)) return QString("«%1»").arg(source);
    if (QThread::currentThread() == thread() && context[0] != 'Q')
      strays << QString("%1: %2").arg(context, source);
    return {};
  }

  mutable QSet<QString> strays;

 private:
  QHash<QString, QStringList> contexts_;
};

}  // namespace

class FinishTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { start_afresh(); }

  void every_control_has_a_name_and_a_way_in_from_the_keyboard() {
    Studio studio;
    QVERIFY(studio.open({small_demo()}));
    QSet<QString> faults;
    QSet<const QWidget*> seen;
    tour(studio, [&](const QWidget& window) {
      for (QWidget* control : controls_of(window)) {
        seen << control;
        // Qt on Linux gives a combo box's value for its name.
        const bool named =
            qobject_cast<QComboBox*>(control) != nullptr
                ? !control->accessibleName().isEmpty()
                : !QAccessible::queryAccessibleInterface(control)->text(QAccessible::Name).isEmpty();
        if (!named) faults << "no name: " + place_of(control);
        const auto* button = qobject_cast<QAbstractButton*>(control);
        const bool has_command =
            button != nullptr && (!button->actions().isEmpty() || button->autoExclusive());
        if ((control->focusPolicy() & Qt::TabFocus) == 0 && !has_command)
          faults << "out of reach: " + place_of(control);
      }
    });
    QVERIFY(is_empty(faults));
    QCOMPARE_GT(seen.size(), 200);
  }

  void space_presses_what_tab_has_reached_and_otherwise_plays() {
    Studio studio;
    QVERIFY(studio.open({small_demo()}));
    studio.editor()->show_panel("Masks");
    const auto boxes = studio.findChildren<QCheckBox*>();
    const auto found = std::ranges::find_if(
        boxes, [](const QCheckBox* each) { return each->isVisible() && each->isEnabled(); });
    QVERIFY(found != boxes.end());
    QCheckBox* box = *found;
    const bool ticked = box->isChecked();
    for (int presses = 0; !box->hasFocus() && presses < 500; ++presses) studio.press({"Tab"});
    QVERIFY2(box->hasFocus(), qPrintable(place_of(QApplication::focusWidget())));
    studio.press({"Space"});
    QVERIFY(box->isChecked() != ticked && !studio.preview().playing());
    box->clearFocus();
    click(box);
    studio.press({"Space"});
    QVERIFY(studio.preview().playing());
  }

  void the_list_has_every_key_once() {
    Studio studio;
    QVERIFY(studio.open({small_demo()}));
    QList<QAction*> in_menus;
    add_actions(studio.menuBar()->actions(), in_menus);
    studio.press({"F1"});
    const auto* tree = studio.findChild<ShortcutList*>()->findChild<QTreeWidget*>();
    for (const QAction* action : studio.findChildren<QAction*>()) {
      if (action->shortcut().isEmpty() || action->shortcutContext() != Qt::WindowShortcut) continue;
      QVERIFY2(!tree->findItems(action->objectName(), Qt::MatchRecursive).isEmpty(),
               qPrintable(action->text()));
      const auto rival = std::ranges::find_if(in_menus, [&](const QAction* other) {
        return other != action && other->isEnabled() && action->isEnabled() &&
               other->shortcuts().contains(action->shortcut());
      });
      QVERIFY2(rival == in_menus.end(), qPrintable(action->text()));
    }
    QTest::keyClicks(tree->window()->findChild<QLineEdit*>(), "undo");
    QVERIFY(!tree->findItems("Undo", Qt::MatchRecursive).front()->isHidden());
    QVERIFY(tree->findItems("Save", Qt::MatchRecursive).front()->isHidden());
  }

  void all_text_can_be_translated() {
    const Scratch scratch;
    QProcess lupdate;
    lupdate.setWorkingDirectory(SOURCE_FOLDER);
    lupdate.start(LUPDATE, {"-I", ".", "app", "ui", "-ts", to_text(scratch / "all.ts")});
    if (!lupdate.waitForFinished(-1)) QSKIP("lupdate is not installed");
    QCOMPARE(lupdate.readAllStandardError(), "");
    Pedant pedant(QByteArray::fromStdString(contents_of(scratch / "all.ts")));

    QApplication::installTranslator(&pedant);
    Studio studio;
    QVERIFY(studio.open({small_demo()}));
    QSet<QString> plain;
    const auto check = [&](const QString& text) {
      if (text.contains(QRegularExpression("[A-Za-z]{4}")) && !text.contains(u'«') && !text.contains("demo"))
        plain << text;
    };
    tour(studio, [&](const QWidget& window) {
      for (const QWidget* control : controls_of(window)) {
        for (const QString& text : {control->toolTip(), control->accessibleName()}) check(text);
        if (qobject_cast<QDialogButtonBox*>(control->parent()) == nullptr &&
            control->inherits("QAbstractButton"))
          check(control->property("text").toString());
      }
    });
    QList<QAction*> actions;
    add_actions(studio.menuBar()->actions(), actions);
    for (const QAction* action : actions) check(action->text());
    QVERIFY(is_empty(pedant.strays + plain));
  }

  /// main() has set such a locale for the whole suite.
  void a_decimal_comma_is_understood_and_never_saved() {
    QCOMPARE(QLocale().decimalPoint(), ",");
    if (std::setlocale(LC_TIME, nullptr) != std::string("de_DE.UTF-8"))
      QSKIP("localedef could not make the locale");
    QCOMPARE(std::strtod("0.5", nullptr), 0.5);
    const Scratch scratch;
    const auto path = project_in(scratch);
    Studio studio;
    QVERIFY(studio.open({path}));
    QWidget* slider = camera_control(studio, "Yaw");
    type_into(slider, "12,5");
    QCOMPARE(yaw(studio.project()), 12.5);
    type_into(slider, "7.25");
    QCOMPARE(yaw(studio.project()), 7.25);
    auto* field = slider->findChild<QAbstractSpinBox*>();
    QApplication::clipboard()->setText("1,5");
    field->selectAll();
    QTest::keySequence(field, QKeySequence::Paste);
    QTest::keyClick(field, Qt::Key_Return);
    QCOMPARE(yaw(studio.project()), 7.25);
    studio.press({"Ctrl+S"});
    QVERIFY(wait_for([&] { return !studio.document().modified(); }));
    QVERIFY(contents_of(path).find("\"yaw_degrees\": 7.25,") != std::string::npos);
  }

  /// And a scale of 200%.
  void the_picture_has_the_screens_own_pixels() {
    Studio studio;
    QCOMPARE(studio.devicePixelRatio(), 2);
    ViewRequest request;
    connect(&studio.preview(), &Preview::picture_ready, this,
            [&](const Picture& picture) { request = picture.request; });
    QVERIFY(studio.open({small_demo()}));
    const QSize points = studio.editor()->viewport().size();
    QCOMPARE(studio.picture().size(), points * 2);
    QCOMPARE_GE(request.window.value().size.width, 2 * points.width());
  }

  void preferences_take_effect_and_are_kept() {
    Studio studio;
    QVERIFY(studio.open({small_demo()}));
    QTimer::singleShot(0, this, [] {
      if (!wait_for([] { return QApplication::activeModalWidget() != nullptr; })) return;
      QWidget* dialog = QApplication::activeModalWidget();
      QTest::keyClick(find(dialog, "Device"), Qt::Key_End);
      QTest::keyClick(find(dialog, "Preview quality"), Qt::Key_End);
      type_into(find(dialog, "Scrub cache"), "300");
    });
    studio.trigger("Preferences…");
    const Preferences kept = Preferences::load();
    QCOMPARE(kept.device, DeviceChoice::cpu);
    QCOMPARE(kept.quality, PreviewQuality::draft);
    QCOMPARE(kept.cache_mebibytes, 300);

    const auto playing_width = [&] {
      QList<int> widths;
      const QObject listener;
      connect(&studio.preview(), &Preview::picture_ready, &listener, [&](const Picture& picture) {
        if (!picture.settled && picture.faces) widths << picture.faces.size().width;
      });
      studio.preview().play();
      return wait_for([&] { return widths.size() > 3; }) ? widths.back() : 0;
    };
    const int draft = playing_width();
    Preferences{.quality = PreviewQuality::full}.apply_to(studio.preview());
    QCOMPARE_GT(playing_width(), draft);
  }
};

int main(int argc, char** argv) {
  const Scratch locales;
  QProcess::execute("localedef", {"-i", "de_DE", "-f", "UTF-8", to_text(locales / "de_DE.UTF-8")});
  qputenv("LOCPATH", locales.path().c_str());
  qputenv("LC_ALL", "de_DE.UTF-8");
  qputenv("QT_SCALE_FACTOR", "2");
  FinishTest suite;
  return run_window_suite(suite, argc, argv);
}

#include "finish_test.moc"
