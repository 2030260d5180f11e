#pragma once

#include <QScrollArea>
#include <functional>
#include <vector>

#include "app/document/document.h"
#include "ui/widgets/section.h"
#include "ui/widgets/value_slider.h"

class QComboBox;
class QPushButton;
class QVBoxLayout;

namespace seamline {

/// A scrolling column of sections whose controls show the document and edit it. A control is described by
/// how to read its value from a project and how to write it; the panel keeps it current, and makes each
/// change, a whole drag included, one undo step named after it. Without a camera the panel is disabled and
/// none of its callbacks runs.
class Panel : public QScrollArea {
 public:
  template <class T>
  using Read = std::function<T(const Project&)>;
  template <class T>
  using Write = std::function<void(Project&, T)>;

  explicit Panel(Document& document, QWidget* parent = nullptr);

 protected:
  [[nodiscard]] Document& document() const { return document_; }
  [[nodiscard]] const Camera& camera(const Project& project) const;
  [[nodiscard]] Camera& camera(Project& project) const;

  /// Puts a widget above the sections: the panel's main button, or a line of text.
  void add_to_head(QWidget* widget);
  /// Says which camera is selected, and lets the user pick another.
  void add_camera_chooser();
  Section* add_section(const QString& title, bool open = true);

  ValueSlider* add_slider(Section* section, const SliderSpec& spec, Read<double> read, Write<double> write);
  /// The value is an index into `items`. The row is the box's parentWidget().
  QComboBox* add_choice(Section* section, const QString& label, const QString& tooltip,
                        const QStringList& items, Read<int> read, Write<int> write);
  /// A button, not yet placed, whose click is one edit.
  [[nodiscard]] QPushButton* edit_button(const QString& text, const QString& tooltip,
                                         std::function<void(Project&)> change);

  /// `update` runs whenever the project, the selection or the time has changed and the panel can be seen.
  void on_refresh(std::function<void(const Project&)> update);
  void show_when(QWidget* widget, Read<bool> condition);
  void refresh();

  void showEvent(QShowEvent* event) override;

 private:
  Document& document_;
  QVBoxLayout* head_;
  QVBoxLayout* column_;
  std::vector<std::function<void(const Project&)>> updates_;
};

}  // namespace seamline
