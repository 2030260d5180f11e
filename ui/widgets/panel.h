#pragma once

#include <QCoreApplication>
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

/// A combo box that long items do not widen.
[[nodiscard]] QComboBox* narrow_box();
/// "Camera 2  ·  left.mp4"
[[nodiscard]] QString camera_title(const Project& project, int camera);
/// "1 point", "12 points"
[[nodiscard]] QString counted(std::size_t count, const QString& one, const QString& many);

/// A scrolling column of sections whose controls show the document and edit it. A control is described by
/// how to read its value from a project and how to write it; the panel keeps it current, and makes each
/// change, a whole drag included, one undo step named after it. Without a camera the panel is disabled and
/// none of its callbacks runs.
class Panel : public QScrollArea {
  Q_DECLARE_TR_FUNCTIONS(Panel)

 public:
  template <class T>
  using Read = std::function<T(const Project&)>;
  template <class T>
  using Write = std::function<void(Project&, T)>;

  explicit Panel(Document& document, QWidget* parent = nullptr);

  [[nodiscard]] Document& document() const { return document_; }
  [[nodiscard]] const Camera& camera(const Project& project) const;
  [[nodiscard]] Camera& camera(Project& project) const;

  /// Puts a widget above the sections: the panel's main button, or a line of text.
  void add_to_head(QWidget* widget);
  /// Says which camera is selected, and lets the user pick another.
  void add_camera_chooser();
  Section* add_section(const QString& title, bool open = true);

  ValueSlider* add_slider(Section* section, const SliderSpec& spec, Read<double> read, Write<double> write);
  /// The same for a number or a curve that `field` returns a reference to, from a const or a mutable project.
  template <class Field>
  ValueSlider* add_slider(Section* section, const SliderSpec& spec, Field field) {
    ValueSlider* slider = add_slider(
        section, spec, [=, this](const Project& project) { return this->value_of(field(project)); },
        [=, this](Project& project, double value) { this->assign(field(project), value); });
    if constexpr (std::is_same_v<std::invoke_result_t<Field, Project&>, Curve&>)
      add_keys(slider, [=](const Project& project) { return &field(project); });
    return slider;
  }
  /// Gives a slider a KeyControl for the parameter that `curve` is part of. The above does so for a curve.
  void add_keys(ValueSlider* slider, Read<const Curve*> curve);
  /// Yaw, pitch and roll of `subject` ("the camera"), whose Orientation `field` returns likewise.
  template <class Field>
  void add_orientation(Section* section, const QString& subject, Field field) {
    int axis = 0;
    for (const auto angle :
         {&Orientation::yaw_degrees, &Orientation::pitch_degrees, &Orientation::roll_degrees}) {
      add_slider(
          section,
          angle_spec(axis++, subject), [=](auto& project) -> auto& { return field(project).*angle; });
    }
  }
  /// The value is an index into `items`. The row is the box's parentWidget().
  QComboBox* add_choice(Section* section, const QString& label, const QString& tooltip,
                        const QStringList& items, Read<int> read, Write<int> write);
  /// The same for an enumeration, with an item for each value.
  template <class Field>
  QComboBox* add_choice(Section* section, const QString& label, const QString& tooltip,
                        const QStringList& items, Field field) {
    using Enum = std::remove_reference_t<std::invoke_result_t<Field, Project&>>;
    return add_choice(
        section, label, tooltip, items,
        [=](const Project& project) { return static_cast<int>(field(project)); },
        [=](Project& project, int index) { field(project) = static_cast<Enum>(index); });
  }
  /// A button, not yet placed, whose click is one edit.
  [[nodiscard]] QPushButton* edit_button(const QString& text, const QString& tooltip,
                                         std::function<void(Project&)> change);

  /// `update` runs whenever the project, the selection or the time has changed and the panel can be seen.
  void on_refresh(std::function<void(const Project&)> update);
  void show_when(QWidget* widget, Read<bool> condition);
  void refresh();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  [[nodiscard]] static SliderSpec angle_spec(int axis, const QString& subject);
  [[nodiscard]] static double value_of(double number) { return number; }
  [[nodiscard]] double value_of(const Curve& curve) const { return curve.at(document_.time()); }
  static void assign(double& number, double value) { number = value; }
  void assign(Curve& curve, double value) const;

  Document& document_;
  QVBoxLayout* head_;
  QVBoxLayout* column_;
  std::vector<std::function<void(const Project&)>> updates_;
};

}  // namespace seamline
