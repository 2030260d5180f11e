#include "ui/output_panel/output_panel.h"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>
#include <cmath>

#include "app/document/timecode.h"
#include "compute/core/geometry.h"
#include "compute/core/limits.h"
#include "ui/output_panel/sound_section.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr std::array kWidths{7680, 5760, 3840, 1920};

/// The same shape, with an even height as video needs.
Size with_width(Size size, int width) {
  return {width, 2 * std::max(1, static_cast<int>(std::lround(0.5 * width * size.height / size.width)))};
}

/// A height that was only rounded does not count as a shape, or a sphere would drift away from 2:1.
Size resized(const Project& project, int width) {
  const Size size = project.output.size;
  const Size natural = detail_size(project, project.output);
  return with_width(with_width(natural, size.width) == size ? natural : size, width);
}

/// A panorama that was cropped above or below keeps its shape.
Size footage_size(const Project& project) {
  const Size natural = detail_size(project, project.output);
  return project.output.rise == 0 ? natural : with_width(project.output.size, natural.width);
}

void set_projection(Project& project, Projection projection) {
  Output& output = project.output;
  if (projection == output.projection) return;
  output.projection = projection;
  output.fov_degrees = default_fov_degrees(projection);
  output.rise = 0;
  output.size = detail_size(project, output);
}

}  // namespace

OutputPanel::OutputPanel(Document& document, QWidget* monitor, QAction* export_action, QWidget* parent)
    : Panel(document, parent) {
  auto* button = new QPushButton(tr("Export…"));
  theme::set_role(button, "primary");
  connect(button, &QPushButton::clicked, export_action, &QAction::trigger);
  add_to_head(button);

  add_distance();
  add_projection(monitor);
  add_picture();
  add_sound_section(*this, false);
}

void OutputPanel::add_distance() {
  Section* section = add_section(tr("Stitch distance"));
  const auto is_near = [this](const Project& project) {
    return project.stitch_distance_metres.at(document().time()) > 0;
  };
  const QString meaning =
      tr("Things this far from the rig line up across the seams. It needs the cameras' positions.");
  add_choice(section, tr("Stitch at"), meaning, {tr("Infinity"), tr("A distance")}, is_near,
             [is_near](Project& project, int near) {
               if ((near != 0) != is_near(project)) project.stitch_distance_metres = near != 0 ? 3.0 : 0.0;
             });
  show_when(add_slider(
                section, {tr("Distance"), meaning, " m", 0.3, 15, 2, 0.02, std::nullopt},
                [](auto& project) -> auto& { return project.stitch_distance_metres; }),
            is_near);
}

void OutputPanel::add_projection(QWidget* monitor) {
  Section* section = add_section(tr("Projection and framing"), false);
  section->add(monitor);
  add_choice(
      section, tr("Projection"), tr("Players and video sites expect equirectangular."),
      {tr("Equirectangular"), tr("Cubemap 3×2"), tr("Equi-angular cubemap"), tr("Cylindrical"),
       tr("Rectilinear"), tr("Stereographic"), tr("Fisheye"), tr("Flat to little planet")},
      [](const Project& project) { return static_cast<int>(project.output.projection); },
      [](Project& project, int index) { set_projection(project, static_cast<Projection>(index)); });
  ValueSlider* field = add_slider(
      section, {tr("Field of view"), tr("Across the exported picture."), "°", 10, 360, 1, 0.2},
      [](auto& project) -> auto& { return project.output.fov_degrees; });
  on_refresh([field](const Project& project) {
    const Projection projection = project.output.projection;
    field->setVisible(!is_cube(projection));
    field->set_range(10, max_fov_degrees(projection));
    field->set_neutral(default_fov_degrees(projection));
  });
  add_orientation(
      section, tr("the exported view"), [](auto& project) -> auto& { return project.output.view; });
  show_when(add_slider(
                section,
                {tr("Rise"), tr("Shows what lies higher without tilting the view, as a shift lens does."),
                 "%", -100, 100, 1, 0.1},
                [](const Project& project) { return 100 * project.output.rise; },
                [](Project& project, double percent) { project.output.rise = percent / 100; }),
            [](const Project& project) { return !is_cube(project.output.projection); });
}

void OutputPanel::add_picture() {
  Section* section = add_section(tr("Picture"));
  add_size(section);
  add_rate(section);
  add_choice(
      section, tr("Sampling"), tr("Bicubic is sharper, and bilinear is faster."),
      {tr("Bilinear"), tr("Bicubic")}, [](auto& project) -> auto& { return project.output.sampling; });
}

void OutputPanel::add_size(Section* section) {
  QStringList names{tr("As the footage"), "8K", "5.7K", "4K", "2K"};
  add_choice(
      section, tr("Resolution"), tr("The first keeps all the detail that the cameras recorded."), names,
      [](const Project& project) {
        if (project.output.size == footage_size(project)) return 0;
        const auto* found = std::ranges::find(kWidths, project.output.size.width);
        return found == kWidths.end() ? -1 : 1 + static_cast<int>(found - kWidths.begin());
      },
      [](Project& project, int index) {
        Output& output = project.output;
        output.size = index == 0 ? footage_size(project) : resized(project, kWidths.at(index - 1));
      })
      ->setPlaceholderText(tr("Custom"));

  const auto side_field = [this](const QString& name, int Size::*side) {
    auto* field = new QSpinBox;
    field->setObjectName(name);
    field->setAccessibleName(name);
    field->setRange(2, kMaxImageSide);
    field->setSingleStep(2);
    field->setKeyboardTracking(false);
    field->setAlignment(Qt::AlignCenter);
    field->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    on_refresh([=](const Project& project) {
      const QSignalBlocker quiet(field);
      if (field->value() != project.output.size.*side) field->setValue(project.output.size.*side);
    });
    connect(field, &QSpinBox::editingFinished, field, &QWidget::clearFocus);
    connect(field, &QSpinBox::valueChanged, this, [=, this](int typed) {
      // Video of an odd size has to be 4:4:4, which few players take.
      const int pixels = typed + typed % 2;
      if (pixels != typed) return field->setValue(pixels);
      document().edit(name, [=](Project& project) {
        Size& size = project.output.size;
        size = side == &Size::width ? resized(project, pixels) : Size{size.width, pixels};
      });
    });
    return field;
  };
  section->add_row(
      tr("Size"),
      side_by_side({side_field(tr("Width"), &Size::width), theme::label("×", "dim"),
                    side_field(tr("Height"), &Size::height)}),
      tr("In pixels, and even. A new width keeps the picture's shape, and a new height changes it."));
}

void OutputPanel::add_rate(Section* section) {
  const std::vector<Rational> rates{{24000, 1001}, 24, 25, {30000, 1001}, 30, 48, 50, {60000, 1001}, 60};
  QStringList names{tr("As the footage")};
  for (const Rational rate : rates) names << rate_text(rate);
  QComboBox* box = add_choice(
      section, tr("Frame rate"),
      tr("Each camera gives its nearest frame in time, so the speed stays the same."), names,
      [rates](const Project& project) {
        if (!project.output.rate) return 0;
        const auto found = std::ranges::find(rates, *project.output.rate);
        return found == rates.end() ? -1 : 1 + static_cast<int>(found - rates.begin());
      },
      [rates](Project& project, int index) {
        project.output.rate = index == 0 ? std::nullopt : std::optional(rates.at(index - 1));
      });
  on_refresh([box](const Project& project) {
    if (project.output.rate) box->setPlaceholderText(rate_text(*project.output.rate));
  });
}

}  // namespace seamline
