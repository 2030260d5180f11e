#pragma once

#include <QCoreApplication>
#include <QPushButton>

namespace seamline {

class Document;

/// Opens a menu that applies a preset to the rig, and saves or deletes the user's own.
class PresetButton : public QPushButton {
  Q_DECLARE_TR_FUNCTIONS(PresetButton)

 public:
  PresetButton(Document& document, const QString& text, QWidget* parent = nullptr);

 private:
  void fill_menu();
  void save();
  void remove(const std::string& name);

  Document& document_;
};

}  // namespace seamline
