#include "ui/window/panel_rail.h"

#include <QAction>
#include <QPainter>
#include <QStackedWidget>
#include <QStyleOptionTab>
#include <array>

#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr int kIconSide = 18;
constexpr int kTabHeight = 46;
/// A tab that is lower than this shows only its icon.
constexpr int kLabelledHeight = 35;
constexpr int kLeastHeight = 24;

struct PageLook {
  const char* title;
  const char* icon;
  Qt::Key key;
};

/// One for each Page.
constexpr auto kPages = std::to_array<PageLook>({
    {QT_TRANSLATE_NOOP("seamline::PanelRail", "Format"), "film", Qt::Key_1},
    {QT_TRANSLATE_NOOP("seamline::PanelRail", "Calibrate"), "page-calibrate", Qt::Key_2},
    {QT_TRANSLATE_NOOP("seamline::PanelRail", "Camera"), "page-camera", Qt::Key_3},
    {QT_TRANSLATE_NOOP("seamline::PanelRail", "Colour"), "page-colour", Qt::Key_4},
    {QT_TRANSLATE_NOOP("seamline::PanelRail", "Masks"), "seam", Qt::Key_5},
    {QT_TRANSLATE_NOOP("seamline::PanelRail", "Depth"), "page-depth", Qt::Key_7},
    {QT_TRANSLATE_NOOP("seamline::PanelRail", "Frame"), "page-frame", Qt::Key_8},
    {QT_TRANSLATE_NOOP("seamline::PanelRail", "Overlays"), "page-overlays", Qt::Key_9},
    {QT_TRANSLATE_NOOP("seamline::PanelRail", "Output"), "page-output", Qt::Key_6},
    {QT_TRANSLATE_NOOP("seamline::PanelRail", "Live"), "page-live", Qt::Key_L},
});

}  // namespace

PanelRail::PanelRail() : panels_(new QStackedWidget) {
  setObjectName("panels");
  setAccessibleName(tr("Panels"));
  setShape(RoundedEast);
  setUsesScrollButtons(false);
  setExpanding(false);
  setFocusPolicy(Qt::TabFocus);
  setAttribute(Qt::WA_Hover);
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
  connect(this, &QTabBar::currentChanged, panels_, &QStackedWidget::setCurrentIndex);
}

QAction* PanelRail::add(Page page, QWidget* panel) {
  const int rank = static_cast<int>(page);
  const PageLook& look = kPages.at(rank);
  const QString title = tr(look.title);
  int index = 0;
  while (index < count() && tabData(index).toInt() < rank) ++index;
  panel->setObjectName(title + " panel");
  panel->setAccessibleName(title);
  panels_->insertWidget(index, panel);
  insertTab(index, theme::icon(look.icon, theme::kDim), title);
  setTabData(index, rank);
  updateGeometry();  // which a hidden tab bar leaves undone

  auto* show = new QAction(title, this);
  show->setShortcut(Qt::CTRL | look.key);
  setTabToolTip(index, QString("%1  (%2)").arg(title, show->shortcut().toString(QKeySequence::NativeText)));
  connect(show, &QAction::triggered, this, [this, title] { show_panel(title); });
  return show;
}

void PanelRail::show_panel(const QString& title) {
  for (int i = 0; i < count(); ++i) {
    if (tabText(i) == title) setCurrentIndex(i);
  }
}

QFont PanelRail::label_font() const {
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.82);
  return small;
}

QSize PanelRail::tabSizeHint(int /*index*/) const {
  const QFontMetrics metrics(label_font());
  int widest = 0;
  for (int i = 0; i < count(); ++i) widest = std::max(widest, metrics.horizontalAdvance(tabText(i)));
  return {widest + 12, kTabHeight};
}

QSize PanelRail::minimumTabSizeHint(int index) const {
  return {tabSizeHint(index).width(), kLeastHeight};
}

void PanelRail::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme::kWindow);
  painter.setFont(label_font());
  for (int i = 0; i < count(); ++i) {
    QStyleOptionTab option;
    initStyleOption(&option, i);
    const QRect tab = tabRect(i);
    const bool current = i == currentIndex();
    const bool hovered = option.state.testFlag(QStyle::State_MouseOver);
    if (current || hovered) painter.fillRect(tab, theme::kPanel);
    if (current) painter.fillRect(tab.right() - 1, tab.top(), 2, tab.height(), theme::kAccent);
    if (current && hasFocus()) {
      painter.setPen(theme::kFaint);
      painter.drawRect(tab.adjusted(1, 1, -4, -2));
    }
    const int label = tab.height() >= kLabelledHeight ? painter.fontMetrics().height() + 1 : 0;
    const QRect icon(tab.center().x() + 1 - kIconSide / 2, tab.top() + (tab.height() - kIconSide - label) / 2,
                     kIconSide, kIconSide);
    tabIcon(i).paint(&painter, icon, Qt::AlignCenter, QIcon::Normal, current ? QIcon::On : QIcon::Off);
    painter.setPen(current || hovered ? theme::kText : theme::kDim);
    if (label > 0)
      painter.drawText(QRect(tab.left(), icon.bottom() + 2, tab.width(), label), Qt::AlignCenter, tabText(i));
  }
}

}  // namespace seamline
