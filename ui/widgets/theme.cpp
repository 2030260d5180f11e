#include "ui/widgets/theme.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QFile>
#include <QIconEngine>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QProxyStyle>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QSvgRenderer>
#include <QToolButton>

#include "ui/widgets/language.h"

// Qt's macro must stand outside any namespace.
static void load_resources() {
  Q_INIT_RESOURCE(resources);
}

namespace seamline::theme {
namespace {

QByteArray resource(const QString& name) {
  QFile file(":/" + name);
  if (!file.open(QIODevice::ReadOnly)) qFatal("no resource is called %s", qPrintable(name));
  return file.readAll();
}

/// Draws shapes that name no colour or pen of their own.
class TintedIcon : public QIconEngine {
 public:
  TintedIcon(QByteArray svg, const QColor& colour) : svg_(std::move(svg)), colour_(colour) {}

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    const QColor colour = mode == QIcon::Disabled ? kFaint : state == QIcon::On ? kAccent : colour_;
    QSvgRenderer(QByteArray(svg_).replace("currentColor", colour.name().toLatin1())).render(painter, rect);
  }
  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap picture(size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    paint(&painter, picture.rect(), mode, state);
    return picture;
  }
  [[nodiscard]] QIconEngine* clone() const override { return new TintedIcon(svg_, colour_); }

 private:
  QByteArray svg_;
  QColor colour_;
};

class Style : public QProxyStyle {
 public:
  Style() : QProxyStyle("Fusion") {}

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* data) const override {
    switch (hint) {
      case SH_ComboBox_Popup:
      case SH_DialogButtonBox_ButtonsHaveIcons:
      case SH_EtchDisabledText:
      case SH_UnderlineShortcut: return 0;
      default: return QProxyStyle::styleHint(hint, option, widget, data);
    }
  }

  QIcon standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const override {
    switch (which) {
      case SP_ArrowBack: return icon("step-back");
      case SP_ArrowForward: return icon("step-forward");
      case SP_FileDialogToParent: return icon("up");
      case SP_FileDialogNewFolder: return icon("add");
      case SP_FileDialogListView: return icon("cameras");
      case SP_FileDialogDetailedView: return icon("list");
      case SP_ToolBarHorizontalExtensionButton: return icon("chevron-right");
      default: return QProxyStyle::standardIcon(which, option, widget);
    }
  }

  using QProxyStyle::polish;
  void polish(QWidget* widget) override {
    QProxyStyle::polish(widget);
    // Only this delegate lets the style sheet space a list's items.
    if (auto* box = qobject_cast<QComboBox*>(widget);
        box != nullptr && !box->itemDelegate()->inherits("QStyledItemDelegate")) {
      box->setItemDelegate(new QStyledItemDelegate(box));
    }
    if (qobject_cast<QComboBox*>(widget) != nullptr || qobject_cast<QAbstractSpinBox*>(widget) != nullptr) {
      widget->setFocusPolicy(Qt::StrongFocus);
      widget->installEventFilter(this);
    }
    if (auto* field = qobject_cast<QAbstractSpinBox*>(widget)) take_either_decimal_sign(*field);
    // A click leaves Space to the transport.
    if (qobject_cast<QAbstractButton*>(widget) != nullptr && widget->focusPolicy() != Qt::NoFocus) {
      widget->setFocusPolicy(Qt::TabFocus);
      widget->installEventFilter(this);
    }
  }

  bool eventFilter(QObject* watched, QEvent* event) override {
    // Space presses the button that Tab has reached.
    if (event->type() == QEvent::ShortcutOverride && qobject_cast<QAbstractButton*>(watched) != nullptr &&
        static_cast<QKeyEvent*>(event)->key() == Qt::Key_Space)
      event->accept();
    // The wheel scrolls a panel, and never changes the value that passes under the pointer.
    if (event->type() != QEvent::Wheel) return false;
    event->ignore();
    return true;
  }
};

QPalette palette() {
  QPalette colours(kText, kRaised, kLine, kCanvas, kLine, kText, kText, kCanvas, kPanel);
  colours.setColor(QPalette::AlternateBase, kWindow);
  colours.setColor(QPalette::Highlight, kAccent);
  colours.setColor(QPalette::HighlightedText, kCanvas);
  colours.setColor(QPalette::Link, kAccent);
  colours.setColor(QPalette::PlaceholderText, kFaint);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    colours.setColor(QPalette::Disabled, role, kFaint);
  }
  return colours;
}

QString style_sheet() {
  QString sheet = resource("theme.qss");
  const std::initializer_list<std::pair<const char*, QColor>> colours{
      {"@canvas", kCanvas}, {"@window", kWindow},   {"@panel", kPanel}, {"@raised", kRaised},
      {"@line", kLine},     {"@faint", kFaint},     {"@dim", kDim},     {"@text", kText},
      {"@accent", kAccent}, {"@warning", kWarning}, {"@error", kError}, {"@good", kGood}};
  for (const auto& [name, colour] : colours) sheet.replace(name, colour.name());
  return sheet;
}

}  // namespace

void apply() {
  load_resources();
  QApplication::setStyle(new Style);
  QApplication::setPalette(palette());
  QFont font = QApplication::font();
  font.setFamilies({"Inter", font.family()});
  font.setPointSizeF(9);
  QApplication::setFont(font);
  QApplication::setWindowIcon(icon("seamline"));
  qApp->setStyleSheet(style_sheet());
}

QIcon icon(const QString& name, const QColor& colour) {
  return QIcon(new TintedIcon(resource("icons/" + name + ".svg"), colour));
}

void set_role(QWidget* widget, const char* role) {
  if (widget->property("role").toString() == role) return;
  widget->setProperty("role", role);
  if (widget->testAttribute(Qt::WA_WState_Polished)) widget->style()->polish(widget);
}

QLabel* label(const QString& text, const char* role) {
  auto* widget = new QLabel;
  widget->setTextFormat(Qt::PlainText);
  widget->setText(text);
  set_role(widget, role);
  return widget;
}

QLabel* paragraph(const QString& text, const char* role) {
  QLabel* widget = label(text, role);
  widget->setWordWrap(true);
  widget->setMinimumWidth(1);  // or a long file name would widen its panel
  return widget;
}

QPushButton* button(const QString& text, const QString& tooltip) {
  auto* widget = new QPushButton(text);
  widget->setObjectName(text);
  widget->setFocusPolicy(Qt::TabFocus);
  widget->setToolTip(theme::tooltip(tooltip));
  return widget;
}

QToolButton* tool_button(const QString& icon_name, const QString& tooltip) {
  auto* button = new QToolButton;
  button->setIcon(icon(icon_name));
  button->setToolTip(tooltip);
  button->setAccessibleName(tooltip);
  return button;
}

QString tooltip(const QString& text) {
  return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString button_text(QString text) {
  return text.replace('&', "&&");
}

QString sentence(QString line) {
  const QString first_word = line.section(' ', 0, 0);
  const bool is_word = std::ranges::all_of(first_word, [](QChar letter) { return letter.isLower(); });
  return is_word ? line.replace(0, 1, line.left(1).toUpper()) : line;
}

}  // namespace seamline::theme
