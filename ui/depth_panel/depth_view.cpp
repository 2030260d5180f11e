#include "ui/depth_panel/depth_view.h"

#include <QActionGroup>
#include <QKeyEvent>
#include <QLabel>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/depth_panel/depth_canvas.h"
#include "ui/depth_panel/depth_legend.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/value_slider.h"

namespace seamline {

DepthView::DepthView(Preview& preview, QWidget* parent)
    : QWidget(parent),
      depth_(preview),
      canvas_(new DepthCanvas(depth_)),
      modes_(new QActionGroup(this)),
      status_(theme::label({}, "faint")),
      legend_(new DepthLegend),
      share_(new ValueSlider(
          {tr("Picture"), tr("How much of the picture shows through."), "%", 0, 100, 0, 1, std::nullopt})) {
  setObjectName("depth view");
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(make_head());
  column->addWidget(canvas_, 1);
  column->addWidget(make_foot());
  setFocusProxy(canvas_);
  connect(&depth_, &DepthPreview::changed, this, &DepthView::refresh);
  connect(canvas_, &DepthCanvas::sampled, legend_, &DepthLegend::set_sample);
  refresh();
}

DepthView::~DepthView() {
  delete canvas_;  // It shows the depth, which would otherwise go first.
}

QWidget* DepthView::make_head() {
  // In the order of DepthMode.
  const std::initializer_list<std::pair<QString, QString>> modes{
      {tr("Distance"), tr("How far each point is")},
      {tr("Disparity"), tr("How far a point lies from its twin in a pair's right picture")},
      {tr("Confidence"), tr("By how much each match beat the next best")},
      {tr("Invalid"), tr("The pixels that have no depth, and why")},
      {tr("Pair"), tr("A pair's rectified pictures, with lines along their rows")},
      {tr("Anaglyph"), tr("A pair, for red and cyan glasses")},
      {tr("Cloud"), tr("The points in 3D. Drag to orbit, and with Shift to slide")}};
  auto* bar = new QWidget;
  bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* row = new QHBoxLayout(bar);
  row->setContentsMargins(6, 0, 6, 4);
  row->setSpacing(0);
  const auto add_button = [row](QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setObjectName(action->text());
    button->setFocusPolicy(Qt::TabFocus);
    button->setMinimumWidth(24);
    row->addWidget(button);
  };
  for (int index = 0; const auto& [name, hint] : modes) {
    QAction* action = modes_->addAction(name);
    connect(action, &QAction::triggered, this, [this, mode = static_cast<DepthMode>(index++)] {
      chosen_ = mode;
      refresh();
    });
    action->setCheckable(true);
    action->setToolTip(tr("%1 (Page Up, Page Down)").arg(hint));
    add_button(action);
  }
  status_->setObjectName("depth status");
  status_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  status_->setToolTip(
      theme::tooltip(tr("The map's size, and the time that it took. While the picture moves, "
                        "a smaller map keeps up. Exports are always of the full size.")));
  row->addWidget(status_, 1);
  auto* refit = new QAction(theme::icon("reset"), tr("Refit"), this);
  connect(refit, &QAction::triggered, &depth_, &DepthPreview::refit);
  refit->setToolTip(tr("Fits the colours and the automatic range to this frame"));
  add_button(refit);
  return bar;
}

QWidget* DepthView::make_foot() {
  auto* foot = new QWidget;
  auto* row = new QHBoxLayout(foot);
  row->setContentsMargins(12, 0, 8, 0);
  row->addWidget(legend_, 1);
  row->addSpacing(8);
  row->addWidget(share_);
  auto* label = share_->findChild<QLabel*>();
  label->setFixedWidth(fontMetrics().horizontalAdvance(label->text()) + 8);
  share_->setFixedWidth(label->width() + 170);
  connect(share_, &ValueSlider::edited, this, [this](double percent) {
    (mode() == DepthMode::cloud ? cloud_share_ : map_share_) = std::clamp(percent / 100, 0.0, 1.0);
    refresh();
  });
  return foot;
}

DepthMode DepthView::mode() const {
  const DepthMap& map = depth_.picture().map;
  if (chosen_ && (map.pair || !map.distance || !needs_pair(*chosen_))) return *chosen_;
  return map.pair && map.unit == DepthUnit::relative ? DepthMode::disparity : DepthMode::distance;
}

void DepthView::zoom(std::optional<double> factor) {
  canvas_->zoom(factor);
}

void DepthView::start_afresh() {
  chosen_.reset();
  for (const DepthMode each : {DepthMode::cloud, DepthMode::distance}) {
    canvas_->set_mode(each);
    canvas_->zoom(std::nullopt);
  }
  refresh();
}

void DepthView::refresh() {
  const DepthPicture& picture = depth_.picture();
  const DepthMap& map = picture.map;
  const DepthMode shown = mode();
  for (int index = 0; QAction * action : modes_->actions()) {
    const auto each = static_cast<DepthMode>(index++);
    action->setEnabled(map.pair || !map.distance || !needs_pair(each));
    if (each == shown) action->setChecked(true);
  }
  const double share = shown == DepthMode::cloud ? cloud_share_ : map_share_;
  share_->set_value(100 * share);
  share_->setVisible(blends(shown) && map.distance);
  canvas_->set_mode(shown);
  canvas_->set_picture_share(share);
  legend_->set_map(map, shown);
  const QString status =
      tr("%1×%2  ·  %3 ms  ")
          .arg(map.size().width)
          .arg(map.size().height)
          .arg(locale().toString(1000 * picture.seconds, 'f', picture.seconds < 0.01 ? 1 : 0));
  const bool fits = fontMetrics().horizontalAdvance(status) <= status_->width();
  status_->setText(map.distance && fits ? status : QString());
}

void DepthView::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_PageDown && event->key() != Qt::Key_PageUp)
    return QWidget::keyPressEvent(event);
  QList<QAction*> choices = modes_->actions();
  choices.removeIf([](const QAction* action) { return !action->isEnabled(); });
  const qsizetype step = event->key() == Qt::Key_PageDown ? 1 : choices.size() - 1;
  choices[(choices.indexOf(modes_->checkedAction()) + step) % choices.size()]->trigger();
}

}  // namespace seamline
