#include <QComboBox>
#include <QDir>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "app/document/live_session.h"
#include "app/document/paths.h"
#include "compute/core/secrets.h"
#include "ui/format_panel/format_text.h"
#include "ui/live_panel/dialogs.h"
#include "ui/live_panel/input_fields.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/form_dialog.h"
#include "ui/widgets/section.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

class DestinationDialog : public FormDialog {
  Q_DECLARE_TR_FUNCTIONS(DestinationDialog)

 public:
  DestinationDialog(QWidget* parent, const Project& project, const Destination& destination)
      : FormDialog(parent,
                   destination.address.empty() ? tr("Add a destination") : tr("Change the destination"),
                   destination.address.empty() ? tr("Add") : tr("Save")),
        destination_(destination),
        locked_(!has_secrets(destination)),
        folder_(LiveSession::recording_folder(project)) {
    form().addRow(
        theme::paragraph(locked_ ? tr("Stream keys do not travel with a project. Type this destination's.")
                                 : tr("An RTMP, RTMPS or SRT server, an HLS playlist (.m3u8) or a file. The "
                                      "key is kept for you alone, and never in the project.")));
    add_address();
    view_->addItems({tr("The sphere, %1").arg(size_text(live_size(project, false))),
                     tr("A flat view that you steer, %1").arg(size_text(live_size(project, true)))});
    view_->setCurrentIndex(destination.reframed ? 1 : 0);
    add_row(tr("Shows"), view_);
    rate_->setRange(0, 1000);
    rate_->setDecimals(1);
    rate_->setSuffix(tr(" Mbit/s"));
    rate_->setSpecialValueText(tr("Automatic"));
    rate_->setValue(destination.kilobits_per_second.value_or(0) / 1000.0);
    shown_rate_ = rate_->value();
    add_row(tr("Bit rate"), rate_, tr("Type 0 for one that suits the size and the frame rate."));
    (locked_ ? key_ : address_)->setFocus();
  }

  std::optional<Destination> ask() {
    return run([this] { take(); }) ? std::optional(destination_) : std::nullopt;
  }

 private:
  void add_address() {
    address_->setText(QString::fromStdString(destination_.address));
    QPushButton* browse = theme::button(tr("File…"), tr("Choose where a playlist or a recording goes."));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this] {
      const QString file = ask_for_name(this, {tr("Choose a playlist or a recording"),
                                               to_text(folder_ / "live.m3u8"),
                                               tr("Playlists and recordings"),
                                               {"*.m3u8", "*.mp4", "*.mov", "*.mkv", "*.ts"}});
      if (!file.isEmpty()) address_->setText(file);
    });
    QWidget* row = side_by_side({address_, browse});
    row->setObjectName("place");
    add_row(tr("Address"), row);
    add_row(tr("Stream key"), key_, tr("As the streaming service gives it. For SRT, the passphrase."));
    add_row(tr("Stream id"), stream_id_, tr("If the SRT server asks for one."));
    const auto show_id = [this] { form().setRowVisible(stream_id_, is_srt(address_->text())); };
    connect(address_, &QLineEdit::textChanged, this, show_id);
    show_id();
    if (keeps_secrets()) {
      for (QLineEdit* field : {key_, stream_id_}) field->setPlaceholderText(tr("Unchanged"));
      connect(address_, &QLineEdit::textChanged, key_, [this](const QString& text) {
        const bool same = text.trimmed().toStdString() == destination_.address;
        for (QLineEdit* field : {key_, stream_id_})
          field->setPlaceholderText(same ? tr("Unchanged") : tr("Type it again for the new address"));
      });
    }
    on_whole_text(address_, [this] { hide_key(); });
  }

  [[nodiscard]] bool keeps_secrets() const { return !locked_ && !destination_.secrets_id.empty(); }

  /// Moves a key that came in the address to its own field.
  void hide_key() {
    std::optional<Address> address = Address::parse(address_->text().toStdString());
    if (!address || address->text() == destination_.address) return;
    const QString text = QString::fromStdString(address->text());
    if (address->scheme == "srt") {
      take_srt_secrets(*address, *key_, *stream_id_);
    } else if (const QString path = QString::fromStdString(address->path); path.count('/') > 1) {
      // Some services' keys have a query, which belongs after them.
      address->query.clear();
      address->path = path.section('/', 0, 1).toStdString();
      const QString key = text.mid(QString::fromStdString(address->text()).size() + 1);
      if (key.isEmpty() || !key_->text().isEmpty()) return;
      key_->setText(key);
    }
    if (const QString rest = QString::fromStdString(address->text()); rest != text) address_->setText(rest);
  }

  [[nodiscard]] std::string typed() const {
    const QString text = address_->text().trimmed();
    const QString key = key_->text().trimmed();
    if (text.isEmpty()) throw Error("type an address, or choose a file");
    std::optional<Address> address = Address::parse(text.toStdString());
    if (!address) {
      if (text.startsWith("~/")) return QDir::home().filePath(text.mid(2)).toStdString();
      if (!QDir::isAbsolutePath(text))
        throw Error("an address starts with rtmp://, rtmps:// or srt://, and a file with /");
      return text.toStdString();
    }
    if (address->scheme == "srt") {
      const QString id = stream_id_->text().trimmed();
      // A change to one of the two leaves the other.
      if (keeps_secrets() && !(key + id).isEmpty() && address->text() == destination_.address)
        address =
            Address::parse(with_secrets(destination_.address, destination_.secrets_id, AddressUse::output));
      add_srt_secrets(*address, key, id);
    } else if (!key.isEmpty()) {
      address->path += (address->path.ends_with('/') ? "" : "/") + key.toStdString();
    }
    return address->text();
  }

  void take() {
    const std::string whole = typed();
    if (!keeps_secrets() || whole != destination_.address) {
      if (whole == destination_.address && locked_) throw Error("type the stream key");
      std::ignore = outlet_kind(public_address(whole, AddressUse::output));  // which throws if it is none
      const KeptAddress kept = keep_secrets(whole, AddressUse::output);
      destination_.address = kept.address;
      destination_.secrets_id = kept.secrets_id;
    }
    destination_.reframed = view_->currentIndex() == 1;
    if (rate_->value() == shown_rate_) return;
    destination_.kilobits_per_second.reset();
    if (rate_->value() > 0) destination_.kilobits_per_second = std::lround(rate_->value() * 1000);
  }

  Destination destination_;
  bool locked_;
  std::filesystem::path folder_;
  QLineEdit* address_ = text_field(tr("Address"), "rtmps://live.example.com/app");
  QLineEdit* key_ = secret_field(tr("Stream key"), {});
  QLineEdit* stream_id_ = secret_field(tr("Stream id"), {});
  QComboBox* view_ = new QComboBox;
  QDoubleSpinBox* rate_ = new QDoubleSpinBox;
  double shown_rate_ = 0;
};

}  // namespace

std::optional<Destination> ask_for_destination(QWidget* parent, const Project& project,
                                               const Destination& destination) {
  return DestinationDialog(parent, project, destination).ask();
}

}  // namespace seamline
