#include "ui/live_panel/input_fields.h"

#include <QHBoxLayout>
#include <QLineEdit>

#include "compute/core/address.h"
#include "compute/core/error.h"
#include "ui/widgets/form_dialog.h"

namespace seamline {

QString take_passphrase(Address& address) {
  const std::optional<std::string> passphrase = address.value_of("passphrase");
  std::erase_if(address.query, [](const std::string& item) { return item.starts_with("passphrase="); });
  return QString::fromStdString(passphrase.value_or(""));
}

void add_passphrase(Address& address, const QString& passphrase) {
  if (passphrase.isEmpty()) return;
  if (passphrase.contains('&')) throw Error("a passphrase with & in it does not fit into an SRT address");
  std::ignore = take_passphrase(address);
  address.query.push_back("passphrase=" + passphrase.toStdString());
}

InputFields::InputFields()
    : address_(text_field(tr("Address"), "rtsp://192.168.1.20/stream")),
      user_(text_field(tr("User"), tr("User"))),
      password_(secret_field(tr("Password"), tr("Password"))) {
  password_->setToolTip(
      tr("Or an SRT stream's passphrase. It is kept for you alone, and never in the project."));
  user_->setFixedWidth(84);
  password_->setFixedWidth(104);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(4);
  for (QLineEdit* field : {address_, user_, password_}) row->addWidget(field);
  setFocusProxy(address_);
  on_whole_text(address_, [this] { hide_password(); });
}

void InputFields::hide_password() {
  std::optional<Address> address = Address::parse(address_->text().toStdString());
  if (!address) return;
  const QString login = QString::fromStdString(std::exchange(address->user_info, {}));
  const QString passphrase = address->scheme == "srt" ? take_passphrase(*address) : QString();
  if (login.isEmpty() && passphrase.isEmpty()) return;
  user_->setText(login.section(':', 0, 0));
  password_->setText(passphrase.isEmpty() ? login.section(':', 1) : passphrase);
  address_->setText(QString::fromStdString(address->text()));
}

std::string InputFields::typed() const {
  std::string text = address_->text().trimmed().toStdString();
  std::optional<Address> address = Address::parse(text);
  if (!address) return text;
  if (address->scheme == "srt") {
    add_passphrase(*address, password_->text());
  } else if (!password_->text().isEmpty()) {
    address->user_info = (user_->text() + ':' + password_->text()).toStdString();
  } else if (!user_->text().isEmpty()) {
    address->user_info = user_->text().toStdString();
  }
  return address->text();
}

}  // namespace seamline
