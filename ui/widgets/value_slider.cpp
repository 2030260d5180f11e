#include "ui/widgets/value_slider.h"

#include <QDoubleSpinBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>
#include <QToolButton>
#include <algorithm>
#include <cmath>

#include "ui/widgets/section.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr double kHandleRadius = 5;
constexpr double kTypedLimit = 1e7;

}  // namespace

ValueSlider::ValueSlider(SliderSpec spec, QWidget* parent)
    : QWidget(parent),
      spec_(std::move(spec)),
      label_(Section::row_label(spec_.label)),
      field_(new QDoubleSpinBox),
      reset_(theme::tool_button("reset", tr("Reset"))),
      after_track_(field_) {
  setObjectName(spec_.label);
  setToolTip(theme::tooltip(spec_.tooltip));
  label_->setCursor(Qt::SizeHorCursor);

  field_->setAccessibleName(spec_.label);
  field_->setButtonSymbols(QAbstractSpinBox::NoButtons);
  field_->setAlignment(Qt::AlignRight);
  field_->setKeyboardTracking(false);
  field_->setDecimals(spec_.decimals);
  field_->setRange(-kTypedLimit, kTypedLimit);
  field_->setSingleStep(spec_.step);
  field_->setSuffix(spec_.unit);
  field_->setFixedWidth(fontMetrics().horizontalAdvance("-0000.0 px") + 12);
  connect(field_, &QDoubleSpinBox::valueChanged, this, &ValueSlider::edit);
  // Enter hands the keyboard back to the transport.
  connect(field_, &QDoubleSpinBox::editingFinished, field_, &QWidget::clearFocus);

  reset_->setObjectName("reset");
  reset_->setIconSize({14, 14});
  reset_->setFixedSize(20, 20);
  reset_->setAccessibleName(tr("Reset %1").arg(spec_.label));
  QSizePolicy policy = reset_->sizePolicy();
  policy.setRetainSizeWhenHidden(true);
  reset_->setSizePolicy(policy);
  connect(reset_, &QToolButton::clicked, this, [this] { edit(spec_.neutral.value_or(value_)); });

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(2);
  row->addWidget(label_);
  row->addSpacing(40);
  row->addStretch();
  row->addWidget(field_);
  row->addWidget(reset_);
  reset_->setVisible(spec_.neutral.has_value());
  set_value(spec_.neutral.value_or(spec_.minimum));
}

void ValueSlider::set_value(double value) {
  if (std::exchange(value_, value) != value) update();
  const QSignalBlocker quiet(field_);
  const double half_digit = 0.5 * std::pow(10.0, -spec_.decimals);
  // Setting the same value again would wipe what is being typed. Nor does a zero need a sign.
  if (std::abs(field_->value() - value) >= half_digit)
    field_->setValue(std::abs(value) < half_digit ? 0 : value);
  reset_->setEnabled(std::abs(spec_.neutral.value_or(value) - value) >= half_digit);
}

void ValueSlider::set_range(double minimum, double maximum) {
  if (minimum == spec_.minimum && maximum == spec_.maximum) return;
  spec_.minimum = minimum;
  spec_.maximum = maximum;
  update();
}

void ValueSlider::set_neutral(double neutral) {
  if (std::exchange(spec_.neutral, neutral) != neutral) update();
  set_value(value_);
}

void ValueSlider::add_after_track(QWidget* widget) {
  auto* row = static_cast<QHBoxLayout*>(layout());
  row->insertWidget(row->indexOf(after_track_), widget);
  after_track_ = widget;
}

QRectF ValueSlider::track() const {
  const double left = label_->geometry().right() + 2 + kHandleRadius;
  return {left, height() / 2.0 - 1.5, after_track_->x() - 5 - kHandleRadius - left, 3};
}

double ValueSlider::value_per_pixel() const {
  return (spec_.maximum - spec_.minimum) / track().width();
}

double ValueSlider::x_of(double value) const {
  return track().left() +
         (std::clamp(value, spec_.minimum, spec_.maximum) - spec_.minimum) / value_per_pixel();
}

void ValueSlider::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  QRectF bar = track();
  painter.setBrush(theme::kLine);
  painter.drawRoundedRect(bar, 1.5, 1.5);

  const double x = x_of(value_);
  bar.setLeft(x_of(spec_.neutral.value_or(spec_.minimum)));
  bar.setRight(x);
  painter.setBrush(isEnabled() ? theme::kAccent : theme::kFaint);
  painter.drawRoundedRect(bar.normalized(), 1.5, 1.5);
  painter.setBrush(!isEnabled() ? theme::kFaint : drag_ ? theme::kAccent : theme::kText);
  painter.drawEllipse(QPointF(x, bar.center().y()), kHandleRadius, kHandleRadius);
}

void ValueSlider::mousePressEvent(QMouseEvent* event) {
  const double x = event->position().x();
  if (event->button() != Qt::LeftButton || x >= after_track_->x()) return;
  drag_ = Drag{.x = x, .value = value_, .on_track = x > label_->geometry().right()};
  emit drag_started();
  const bool fine = event->modifiers().testFlag(Qt::ShiftModifier);
  if (drag_->on_track && !fine && std::abs(x - x_of(value_)) > kHandleRadius + 2) {
    drag_to(spec_.minimum + (x - track().left()) * value_per_pixel(), false);
  }
  update();
}

void ValueSlider::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_ || !isVisible()) return;  // a key may have taken away what was being edited
  const double x = event->position().x();
  const double pixels = x - std::exchange(drag_->x, x);
  if (pixels == 0) return;
  const bool slow = event->modifiers().testFlag(Qt::ShiftModifier);
  drag_to(drag_->value + pixels * (slow ? 0.1 : 1) * (drag_->on_track ? value_per_pixel() : spec_.step),
          slow || !drag_->on_track);
}

void ValueSlider::mouseReleaseEvent(QMouseEvent* event) {
  if (!drag_ || event->button() != Qt::LeftButton) return;
  drag_.reset();
  emit drag_finished();
  update();
}

void ValueSlider::mouseDoubleClickEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) reset_->click();
}

void ValueSlider::drag_to(double value, bool fine) {
  if (!drag_) return;
  drag_->value = value;
  // A typed value beyond the ends may be dragged back, but no farther out.
  const double held = fine && spec_.endless ? value
                                            : std::clamp(value, std::min(spec_.minimum, value_),
                                                         std::max(spec_.maximum, value_));
  const double scale = std::pow(10.0, spec_.decimals);
  edit(std::round(held * scale) / scale);
}

void ValueSlider::edit(double value) {
  set_value(value);
  emit edited(value);
}

}  // namespace seamline
