#pragma once

#include <QWidget>

class QLineEdit;

namespace seamline {

/// A camera's address, user and masked password, side by side. A password that comes in the address moves to
/// its own field.
class InputFields : public QWidget {
  Q_OBJECT

 public:
  InputFields();

  [[nodiscard]] QLineEdit& address() const { return *address_; }
  [[nodiscard]] QLineEdit& user() const { return *user_; }
  [[nodiscard]] QLineEdit& password() const { return *password_; }
  /// The whole address, with its secrets. Throws Error if it cannot hold them.
  [[nodiscard]] std::string typed() const;

 private:
  void hide_password();

  QLineEdit* address_;
  QLineEdit* user_;
  QLineEdit* password_;
};

struct Address;

/// Removes an SRT address's passphrase, and returns it.
[[nodiscard]] QString take_passphrase(Address& address);
/// Throws Error if an address cannot carry it.
void add_passphrase(Address& address, const QString& passphrase);

}  // namespace seamline
