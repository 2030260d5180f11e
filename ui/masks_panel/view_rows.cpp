#include <QActionGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QMenu>
#include <QPainter>

#include "ui/masks_panel/masks_panel.h"
#include "ui/masks_panel/sections.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

QColor colour_of(Rgb8 colour) {
  return {colour[0], colour[1], colour[2]};
}

/// What the colours of a view mean.
class Legend : public QWidget {
 public:
  void show_view(MaskView view) {
    if (std::exchange(view_, view) != view) update();
    setVisible(view >= MaskView::overlap);
  }
  [[nodiscard]] QSize sizeHint() const override { return {0, fontMetrics().height() + 2}; }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::kDim);
    view_ == MaskView::overlap ? paint_counts(painter) : paint_scale(painter);
  }

 private:
  void paint_counts(QPainter& painter) const {
    int x = 0;
    for (int count = 0; count <= 4; ++count) {
      painter.fillRect(x, height() / 2 - 5, 10, 10, colour_of(count_colour(count)));
      const QString text = count == 4 ? "4+" : QString::number(count);
      painter.drawText(rect().adjusted(x + 13, 0, 0, 0), Qt::AlignVCenter, text);
      x += 20 + fontMetrics().horizontalAdvance(text);
    }
    painter.drawText(rect(), Qt::AlignVCenter | Qt::AlignRight, MasksPanel::tr("Solid: blended"));
  }

  void paint_scale(QPainter& painter) const {
    const bool difference = view_ == MaskView::difference;
    const QString low = difference ? MasksPanel::tr("Alike") : "0";
    const QString high = difference ? MasksPanel::tr("%1 levels").arg(kHottestDifference)
                                    : QString::number(view_ == MaskView::cost ? kHottestCost : 1);
    painter.drawText(rect(), Qt::AlignVCenter, low);
    painter.drawText(rect(), Qt::AlignVCenter | Qt::AlignRight, high);
    QRectF bar(0, height() / 2.0 - 4, width() - fontMetrics().horizontalAdvance(high) - 8, 8);
    bar.setLeft(fontMetrics().horizontalAdvance(low) + 8);
    QLinearGradient heat(bar.topLeft(), bar.topRight());
    for (int level = 0; level <= 255; level += 17)
      heat.setColorAt(level / 255.0, colour_of(heat_colour(level)));
    painter.setPen(Qt::NoPen);
    painter.setBrush(heat);
    painter.drawRoundedRect(bar, 2, 2);
  }

  MaskView view_ = MaskView::picture;
};

}  // namespace

void add_view_rows(MasksPanel& panel) {
  const std::initializer_list<std::pair<QString, QString>> views{
      {MasksPanel::tr("Picture"), MasksPanel::tr("The picture as it will be exported.")},
      {MasksPanel::tr("Seams"), MasksPanel::tr("Seams in red, strongest where two cameras weigh the same.")},
      {MasksPanel::tr("Colour by camera"), MasksPanel::tr("Each camera's colour, as strong as its weight.")},
      {MasksPanel::tr("One camera alone"), MasksPanel::tr("All that the selected camera sees.")},
      {MasksPanel::tr("Overlap count"),
       MasksPanel::tr("How many cameras see each place and, in solid colour, how many are blended there.")},
      {MasksPanel::tr("Distortion"),
       MasksPanel::tr("How much the lens that shows there stretches the picture.")},
      {MasksPanel::tr("Cost"), MasksPanel::tr("How plainly a seam would show there.")},
      {MasksPanel::tr("Difference"), MasksPanel::tr("How far the cameras that see a place disagree.")}};
  auto* box = new QComboBox;
  box->setObjectName(MasksPanel::tr("View"));
  box->setAccessibleName(box->objectName());
  box->setFocusPolicy(Qt::TabFocus);
  box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  panel.menu().addSeparator();
  QMenu* menu = panel.menu().addMenu(MasksPanel::tr("&View"));
  auto* group = new QActionGroup(&panel);
  for (const auto& [name, meaning] : views) {
    const int index = box->count();
    const QKeySequence key(QString("Alt+%1").arg(index));
    QAction* action = add_command(*menu, &panel, {name, key, {}, meaning}, [&panel, index] {
      panel.raise_panel();
      panel.set_view(static_cast<MaskView>(index));
    });
    group->addAction(action)->setCheckable(true);
    box->addItem(action->text());
    box->setItemData(index, action->toolTip(), Qt::ToolTipRole);
  }
  QObject::connect(box, &QComboBox::activated, &panel,
                   [group](int index) { group->actions()[index]->trigger(); });
  add_command(panel.menu(), &panel, {MasksPanel::tr("Show or Hide &Seams"), Qt::Key_R}, [&panel] {
    const bool shown = panel.isVisible() && panel.inspection().view != MaskView::picture;
    panel.raise_panel();
    panel.set_view(shown ? MaskView::picture : MaskView::seams);
  });

  auto* paint = new QCheckBox(MasksPanel::tr("Show paint"));
  paint->setFocusPolicy(Qt::TabFocus);
  QAction* show_paint =
      add_toggle(panel.menu(), &panel, {MasksPanel::tr("Show P&aint"), Qt::SHIFT | Qt::Key_R},
                 [&panel, paint](bool shown) {
                   paint->setChecked(shown);
                   panel.set_shows_paint(shown);
                   panel.viewport().repaint_overlay();
                 });
  paint->setObjectName(paint->text());
  paint->setToolTip(show_paint->toolTip());
  QObject::connect(paint, &QCheckBox::toggled, show_paint, &QAction::setChecked);
  panel.add_to_head(side_by_side({box, paint}));

  auto* legend = new Legend;
  panel.add_to_head(legend);
  panel.on_refresh([=, &panel](const Project& /*project*/) {
    const MaskView view = panel.inspection().view;
    QAction* action = group->actions()[static_cast<int>(view)];
    action->setChecked(true);
    box->setCurrentIndex(static_cast<int>(view));
    box->setToolTip(action->toolTip());
    show_paint->setChecked(panel.inspection().shows_paint);
    legend->show_view(view);
  });
}

}  // namespace seamline
