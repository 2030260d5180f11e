#pragma once

#include <QWidget>

class QLineEdit;

namespace seamline {

/// A camera's address, user and masked password, side by side. For SRT, a masked stream id takes the
/// user's place. A secret that comes in the address moves to its own field.
class InputFields : public QWidget {
  Q_OBJECT

 public:
  InputFields();

  [[nodiscard]] QLineEdit& address() const { return *address_; }
  [[nodiscard]] QLineEdit& user() const { return *user_; }
  [[nodiscard]] QLineEdit& stream_id() const { return *stream_id_; }
  [[nodiscard]] QLineEdit& password() const { return *password_; }
  /// The whole address, with its secrets. Throws Error if it cannot hold them.
  [[nodiscard]] std::string typed() const;

 private:
  void hide_password();

  QLineEdit* address_;
  QLineEdit* user_;
  QLineEdit* stream_id_;
  QLineEdit* password_;
};

struct Address;

[[nodiscard]] bool is_srt(const QString& address);
/// Moves an SRT address's passphrase and stream id, where it has them, to their fields.
void take_srt_secrets(Address& address, QLineEdit& passphrase, QLineEdit& stream_id);
/// An empty field leaves the address's own. Throws Error if an address cannot carry one.
void add_srt_secrets(Address& address, const QString& passphrase, const QString& stream_id);

}  // namespace seamline
