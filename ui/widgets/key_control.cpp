#include "ui/widgets/key_control.h"

#include <QHBoxLayout>
#include <QToolButton>

#include "app/document/document.h"
#include "ui/widgets/theme.h"

namespace seamline {

KeyControl::KeyControl(Document& document, const QString& label, QWidget* parent)
    : QWidget(parent),
      document_(document),
      previous_(theme::tool_button("nudge-left", tr("Previous key of %1").arg(label))),
      diamond_(theme::tool_button("key", tr("Key %1").arg(label))),
      next_(theme::tool_button("nudge-right", tr("Next key of %1").arg(label))) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(0);
  diamond_->setObjectName(label + " key");
  for (QToolButton* button : {previous_, diamond_, next_}) {
    const bool is_diamond = button == diamond_;
    theme::set_role(button, "tight");
    button->setIconSize({is_diamond ? 14 : 7, 14});
    button->setFixedSize(is_diamond ? 16 : 9, 20);
    QSizePolicy policy = button->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    button->setSizePolicy(policy);
    row->addWidget(button);
  }
  connect(diamond_, &QToolButton::clicked, this, &KeyControl::toggle);
  for (const int direction : {-1, 1}) {
    connect(direction < 0 ? previous_ : next_, &QToolButton::clicked, this, [this, direction] {
      if (const auto time = neighbour(direction)) emit document_.seek_requested(*time);
    });
  }
  show_parameter({});
}

std::optional<Rational> KeyControl::neighbour(int direction) const {
  return parameter_ ? next_key(document_.project(), *parameter_, document_.time(), direction) : std::nullopt;
}

void KeyControl::show_parameter(std::optional<Parameter> parameter) {
  parameter_ = parameter;
  const bool animated = parameter && is_animated(document_.project(), *parameter);
  const bool keyed = parameter && has_key(document_.project(), *parameter, document_.time());
  diamond_->setEnabled(parameter.has_value());
  previous_->setVisible(neighbour(-1).has_value());
  next_->setVisible(neighbour(1).has_value());
  const int look = keyed ? 2 : animated ? 1 : 0;
  if (std::exchange(look_, look) == look) return;
  diamond_->setIcon(theme::icon(keyed ? "key-filled" : "key", animated ? theme::kWarning : theme::kFaint));
  diamond_->setToolTip(keyed      ? tr("Remove the key at the playhead")
                       : animated ? tr("Add a key at the playhead")
                                  : tr("Animate: add a first key at the playhead"));
  diamond_->setAccessibleDescription(diamond_->toolTip());
}

void KeyControl::toggle() {
  if (!parameter_) return;
  const Parameter parameter = *parameter_;
  const Rational time = document_.time();
  if (has_key(document_.project(), parameter, time)) {
    document_.edit(tr("Delete key"), [&](Project& project) { remove_key(project, parameter, time); });
  } else {
    document_.edit(tr("Add key"), [&](Project& project) { add_key(project, parameter, time); });
  }
}

}  // namespace seamline
