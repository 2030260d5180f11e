#include "ui/camera_panel/camera_panel.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include "app/document/edits/camera_edits.h"
#include "compute/jobs/setup/rig.h"
#include "ui/camera_panel/preset_button.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

SliderSpec pixel_spec(const QString& label, const QString& tooltip, std::optional<double> neutral = 0) {
  return {.label = label, .tooltip = tooltip, .unit = " px", .decimals = 1, .step = 0.2, .neutral = neutral};
}

SliderSpec term_spec(const QString& label, const QString& tooltip, double limit) {
  return {label, tooltip, "", -limit, limit, 5, limit / 500};
}

/// The shift that puts the lens's axis in the middle of its circle, or else of the picture.
Point centred_shift(const Camera& camera) {
  if (camera.crop.shape != CropShape::circle) return {};
  const Circle circle = crop_circle(camera);
  return {circle.x - camera.size.width / 2.0, circle.y - camera.size.height / 2.0};
}

}  // namespace

CameraPanel::CameraPanel(Document& document, QWidget* parent) : Panel(document, parent) {
  auto* presets = new PresetButton(document, tr("Arrange as a rig"));
  theme::set_role(presets, "primary");
  add_to_head(presets);
  add_camera_chooser();
  add_orientation(
      add_section(tr("Pose")),
      tr("the camera"), [this](auto& project) -> auto& { return camera(project).orientation; });
  add_lens();
  add_crop();
  add_distortion();
  add_position();
}

Camera& CameraPanel::camera(Project& project) const {
  Camera& edited = Panel::camera(project);
  edited.provenance = Provenance::given;
  return edited;
}

void CameraPanel::add_lens() {
  Section* section = add_section(tr("Lens"));
  add_choice(
      section, tr("Model"), tr("How the lens maps angles to pixels. Most fisheyes are close to equidistant."),
      {tr("Rectilinear"), tr("Fisheye, equidistant"), tr("Fisheye, equisolid"), tr("Fisheye, stereographic"),
       tr("Fisheye, orthographic"), tr("Fisheye, Thoby"), tr("Cylindrical"), tr("Equirectangular"),
       tr("Brown-Conrady"), tr("Kannala-Brandt"), tr("Mei"), tr("Double sphere")},
      [this](const Project& project) { return static_cast<int>(camera(project).lens.model); },
      [this](Project& project, int model) {
        set_lens_model(camera(project), static_cast<LensModel>(model));
      });

  ValueSlider* field = add_slider(
      section,
      {tr("Field of view"), tr("Across the crop circle, or without one across the picture's width."), "°", 10,
       360, 2, 0.05, std::nullopt},
      [this](const Project& project) { return field_of_view(camera(project)); },
      [this](Project& project, double degrees) { set_field_of_view(camera(project), degrees); });
  on_refresh([this, field](const Project& project) { field->set_range(10, widest_field(camera(project))); });

  const auto add_shift = [&](const QString& label, const QString& tooltip, double Point::*axis) {
    ValueSlider* slider = add_slider(
        section, pixel_spec(label, tooltip),
        [ this, axis ](auto& project) -> auto& { return camera(project).lens.shift_pixels.*axis; });
    on_refresh([=, this](const Project& project) {
      const Camera& shown = camera(project);
      const double reach = 0.1 * std::min(shown.size.width, shown.size.height);
      const double centred = centred_shift(shown).*axis;
      slider->set_range(centred - reach, centred + reach);
      slider->set_neutral(centred);
    });
  };
  add_shift(tr("Shift X"), tr("Of the lens's axis, right of the picture's middle."), &Point::x);
  add_shift(tr("Shift Y"), tr("Of the lens's axis, below the picture's middle."), &Point::y);

  QPushButton* split = edit_button(
      tr("Add second lens"),
      tr("For a picture that holds two fisheye circles side by side: makes each a camera, back to back."),
      [this](Project& project) { split_into_two_lenses(project, document().selected_camera()); });
  QPushButton* share = edit_button(
      tr("Copy lens to all"),
      tr("Gives every camera this model, field of view and distortion. Each keeps its shift and crop."),
      [this](Project& project) { share_lens(project, document().selected_camera()); });
  section->add(side_by_side({split, share}));
  on_refresh([=, this](const Project& project) {
    split->setEnabled(std::ranges::count(project.cameras, camera(project).source, &Camera::source) == 1);
    share->setEnabled(project.cameras.size() > 1);
  });
}

void CameraPanel::add_crop() {
  Section* section = add_section(tr("Crop"));
  add_choice(
      section, tr("Shape"), tr("The part of the picture that is used."),
      {tr("None"), tr("Rectangle"), tr("Circle")},
      [this](const Project& project) { return static_cast<int>(camera(project).crop.shape); },
      [this](Project& project, int shape) {
        set_crop_shape(camera(project), static_cast<CropShape>(shape));
      });
  const auto only_for = [this](CropShape shape, ValueSlider* slider) {
    show_when(slider, [this, shape](const Project& project) { return camera(project).crop.shape == shape; });
    return slider;
  };

  const auto add_circle = [&](const QString& label, const QString& tooltip, double Circle::*part,
                              int Size::*side) {
    ValueSlider* slider = add_slider(
        section, pixel_spec(label, tooltip, std::nullopt),
        [this, part](const Project& project) { return crop_circle(camera(project)).*part; },
        [this, part](Project& project, double value) {
          Circle circle = crop_circle(camera(project));
          circle.*part = value;
          set_crop_circle(camera(project), circle);
        });
    const bool radius = part == &Circle::radius;
    fit_to_picture(only_for(CropShape::circle, slider), side, radius ? 0.05 : 0, 1);
  };
  add_circle(tr("Centre X"), tr("From the picture's left edge. The lens's axis moves with the circle."),
             &Circle::x, &Size::width);
  add_circle(tr("Centre Y"), tr("From the picture's top edge. The lens's axis moves with the circle."),
             &Circle::y, &Size::height);
  add_circle(tr("Radius"), tr("Keep it just inside the dark rim."), &Circle::radius, &Size::height);

  const auto add_edge = [&](const QString& label, double Crop::*edge, int Size::*side, bool far) {
    ValueSlider* slider = add_slider(
        section, pixel_spec(label, tr("How much is cut off at this edge.")),
        [=, this](const Project& project) {
          const Camera& shown = camera(project);
          return far ? shown.size.*side - shown.crop.*edge : shown.crop.*edge;
        },
        [=, this](Project& project, double value) {
          Camera& edited = camera(project);
          edited.crop.*edge = far ? edited.size.*side - value : value;
        });
    fit_to_picture(only_for(CropShape::rectangle, slider), side, 0, 0.6);
  };
  add_edge(tr("Left"), &Crop::left, &Size::width, false);
  add_edge(tr("Right"), &Crop::right, &Size::width, true);
  add_edge(tr("Top"), &Crop::top, &Size::height, false);
  add_edge(tr("Bottom"), &Crop::bottom, &Size::height, true);
}

void CameraPanel::add_distortion() {
  Section* section = add_section(tr("Distortion"), false);
  const auto only_for = [this](std::vector<LensModel> models, ValueSlider* slider) {
    show_when(slider, [this, models = std::move(models)](const Project& project) {
      return std::ranges::count(models, camera(project).lens.model) > 0;
    });
  };
  using enum LensModel;

  only_for(
      {mei, double_sphere},
      add_slider(
          section, {tr("Xi"), tr("The distance between the model's two centres."), "", -0.9, 3, 4, 0.002},
          [this](auto& project) -> auto& { return camera(project).lens.xi; }));
  only_for({double_sphere},
           add_slider(
               section, {tr("Alpha"), tr("The weight of the second sphere."), "", 0, 1, 4, 0.001},
               [this](auto& project) -> auto& { return camera(project).lens.alpha; }));
  for (int i = 0; i < 6; ++i) {
    only_for(i < 4 ? std::vector{brown_conrady, mei, kannala_brandt} : std::vector{brown_conrady, mei},
             add_slider(
                 section, term_spec(QString("k%1").arg(i + 1), tr("A radial term, as in OpenCV."), 0.5),
                 [ this, i ](auto& project) -> auto& { return camera(project).lens.k.at(i); }));
  }
  for (int i = 0; i < 2; ++i) {
    only_for({brown_conrady, mei},
             add_slider(
                 section, term_spec(QString("p%1").arg(i + 1), tr("A tangential term, as in OpenCV."), 0.02),
                 [ this, i ](auto& project) -> auto& { return camera(project).lens.tangential.at(i); }));
  }
  const QStringList radial{tr("Hugin's a, which mostly bends the edge of the picture."),
                           tr("Hugin's b: below zero it corrects barrel distortion. Try this one first."),
                           tr("Hugin's c, which mostly bends the middle of the picture.")};
  for (int i = 0; i < 3; ++i) {
    add_slider(
        section, term_spec(tr("Radial %1").arg(QChar('a' + i)), radial[i], 0.2),
        [ this, i ](auto& project) -> auto& { return camera(project).lens.radial.at(i); });
  }
  add_slider(
      section,
      {tr("Aspect"), tr("The vertical focal length over the horizontal."), "", 0.5, 1.5, 4, 0.0005, 1},
      [this](auto& project) -> auto& { return camera(project).lens.aspect; });
  fit_to_picture(add_slider(
                     section, pixel_spec(tr("Shear X"), tr("Hugin's g: slants the picture sideways.")),
                     [this](auto& project) -> auto& { return camera(project).lens.shear_pixels.x; }),
                 &Size::height, -0.05, 0.05);
  fit_to_picture(add_slider(
                     section, pixel_spec(tr("Shear Y"), tr("Hugin's t: slants the picture up or down.")),
                     [this](auto& project) -> auto& { return camera(project).lens.shear_pixels.y; }),
                 &Size::width, -0.05, 0.05);
}

void CameraPanel::add_position() {
  Section* section = add_section(tr("Position"), false);
  const auto add_axis = [&](const QString& label, double Vector::*axis) {
    add_slider(
        section, {label, tr("From the rig's centre to the lens."), " m", -0.25, 0.25, 3, 0.001},
        [ this, axis ](auto& project) -> auto& { return camera(project).position_metres.*axis; });
  };
  add_axis(tr("To the right"), &Vector::x);
  add_axis(tr("Down"), &Vector::y);
  add_axis(tr("Ahead"), &Vector::z);

  QLabel* hint = theme::paragraph(tr("Positions count once the Output panel has a stitch distance."));
  section->add(hint);
  show_when(hint, [this](const Project& project) {
    return project.stitch_distance_metres.at(document().time()) == 0;
  });

  QPushButton* clear =
      edit_button(tr("Clear Hugin's translation"),
                  tr("This camera was imported with a translation, which takes the place of its position."),
                  [this](Project& project) { camera(project).translation = {}; });
  section->add(clear);
  show_when(clear, [this](const Project& project) { return camera(project).translation.offset != Vector{}; });
}

void CameraPanel::fit_to_picture(ValueSlider* slider, int Size::*side, double from, double to) {
  on_refresh([=, this](const Project& project) {
    const double pixels = camera(project).size.*side;
    slider->set_range(from * pixels, to * pixels);
  });
}

}  // namespace seamline
