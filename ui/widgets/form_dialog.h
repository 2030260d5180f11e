#pragma once

#include <QDialog>
#include <functional>

class QDialogButtonBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace seamline {

/// Labelled rows over Cancel and one other button. What is wrong with them is said in the dialog, which
/// stays.
class FormDialog : public QDialog {
 public:
  FormDialog(QWidget* parent, const QString& title, const QString& accept_text);

  [[nodiscard]] QFormLayout& form() const { return *form_; }
  [[nodiscard]] QDialogButtonBox& buttons() const { return *buttons_; }
  /// The field's object name and accessible name are the label.
  void add_row(const QString& label, QWidget* field, const QString& tooltip = {});

  /// Shows the dialog until `take` runs without throwing Error. False if the user cancels.
  bool run(std::function<void()> take);
  void accept() override;

 private:
  QFormLayout* form_;
  QLabel* error_;
  QDialogButtonBox* buttons_;
  std::function<void()> take_;
};

[[nodiscard]] QLineEdit* text_field(const QString& name, const QString& placeholder);
/// One that masks what is typed.
[[nodiscard]] QLineEdit* secret_field(const QString& name, const QString& placeholder);
/// Calls `hide` when text is pasted into a field, and when typing there ends, to move secrets out of sight.
void on_whole_text(QLineEdit* field, const std::function<void()>& hide);

}  // namespace seamline
