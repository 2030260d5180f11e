#include "ui/live_panel/input_fields.h"

#include <QHBoxLayout>
#include <QLineEdit>

#include "compute/core/address.h"
#include "compute/core/error.h"
#include "ui/widgets/form_dialog.h"

namespace seamline {
namespace {

void remove_item(Address& address, const std::string& key) {
  std::erase_if(address.query, [&](const std::string& item) { return item.starts_with(key + '='); });
}

}  // namespace

bool is_srt(const QString& address) {
  return address.trimmed().startsWith("srt://", Qt::CaseInsensitive);
}

void take_srt_secrets(Address& address, QLineEdit& passphrase, QLineEdit& stream_id) {
  for (const auto& [key, field] : {std::pair("passphrase", &passphrase), {"streamid", &stream_id}}) {
    const std::string value = address.value_of(key).value_or("");
    if (value.empty()) continue;
    field->setText(QString::fromStdString(value));
    remove_item(address, key);
  }
}

void add_srt_secrets(Address& address, const QString& passphrase, const QString& stream_id) {
  for (const auto& [key, value] : {std::pair("streamid", stream_id), {"passphrase", passphrase}}) {
    if (value.isEmpty()) continue;
    if (value.contains('&'))
      throw Error("a passphrase or stream id with & in it does not fit into an SRT address");
    remove_item(address, key);
    address.query.push_back(fmt::format("{}={}", key, value.toStdString()));
  }
}

InputFields::InputFields()
    : address_(text_field(tr("Address"), "rtsp://192.168.1.20/stream")),
      user_(text_field(tr("User"), tr("User"))),
      stream_id_(secret_field(tr("Stream id"), tr("Stream id"))),
      password_(secret_field(tr("Password"), tr("Password"))) {
  password_->setToolTip(
      tr("Or an SRT stream's passphrase. It is kept for you alone, and never in the project."));
  user_->setFixedWidth(84);
  stream_id_->setFixedWidth(84);
  password_->setFixedWidth(104);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(4);
  for (QLineEdit* field : {address_, user_, stream_id_, password_}) row->addWidget(field);
  stream_id_->hide();
  connect(address_, &QLineEdit::textChanged, this, [this](const QString& text) {
    user_->setVisible(!is_srt(text));
    stream_id_->setVisible(is_srt(text));
  });
  setFocusProxy(address_);
  on_whole_text(address_, [this] { hide_password(); });
}

void InputFields::hide_password() {
  std::optional<Address> address = Address::parse(address_->text().toStdString());
  if (!address) return;
  const std::string before = address->text();
  if (const QString login = QString::fromStdString(std::exchange(address->user_info, {})); !login.isEmpty()) {
    user_->setText(login.section(':', 0, 0));
    password_->setText(login.section(':', 1));
  }
  if (address->scheme == "srt") take_srt_secrets(*address, *password_, *stream_id_);
  if (address->text() != before) address_->setText(QString::fromStdString(address->text()));
}

std::string InputFields::typed() const {
  std::string text = address_->text().trimmed().toStdString();
  std::optional<Address> address = Address::parse(text);
  if (!address) return text;
  if (address->scheme == "srt") {
    add_srt_secrets(*address, password_->text(), stream_id_->text());
  } else if (!password_->text().isEmpty()) {
    address->user_info = (user_->text() + ':' + password_->text()).toStdString();
  } else if (!user_->text().isEmpty()) {
    address->user_info = user_->text().toStdString();
  }
  return address->text();
}

}  // namespace seamline
