#include "ui/colour_panel/colour_panel.h"

#include <QPushButton>

#include "app/document/camera_edits.h"

namespace seamline {

ColourPanel::ColourPanel(Document& document, QWidget* parent) : Panel(document, parent) {
  add_camera_chooser();
  add_balance();
  add_vignetting();
}

void ColourPanel::add_balance() {
  Section* section = add_section(tr("Exposure and white balance"));
  add_slider(
      section, {tr("Exposure"), tr("Brightens this camera, as more light would."), " EV", -3, 3, 2, 0.01},
      [this](auto& project) -> auto& { return camera(project).correction.exposure_stops; });
  const auto add = [&](const QString& label, const QString& tooltip, double WhiteBalance::*part) {
    add_slider(
        section, {label, tooltip, " EV", -1, 1, 3, 0.002},
        [this, part](const Project& project) {
          return white_balance(camera(project).correction, document().time()).*part;
        },
        [this, part](Project& project, double stops) {
          Correction& correction = camera(project).correction;
          WhiteBalance balance = white_balance(correction, document().time());
          balance.*part = stops;
          set_white_balance(correction, document().time(), balance);
        });
  };
  add(tr("Temperature"), tr("Left is bluer and right is warmer."), &WhiteBalance::warmth);
  add(tr("Tint"), tr("Left is greener and right is more magenta."), &WhiteBalance::tint);
  section->add(edit_button(tr("Reset all cameras"),
                           tr("Puts every camera's exposure and white balance back as filmed."),
                           [](Project& project) {
                             for (Camera& each : project.cameras) {
                               each.correction.exposure_stops = 0.0;
                               each.correction.red_gain = each.correction.blue_gain = 1.0;
                             }
                           }));
}

void ColourPanel::add_vignetting() {
  Section* section = add_section(tr("Vignetting"));
  add_slider(
      section, {tr("Corners"), tr("Lifts the picture's corners against its centre."), " EV", -1, 3, 2, 0.01},
      [this](const Project& project) { return corner_lift(camera(project).correction); },
      [this](Project& project, double stops) { set_corner_lift(camera(project).correction, stops); });
  const auto add_shape = [&](const QString& label, const QString& tooltip, int term) {
    add_slider(
        section, {label, tooltip, "", -1, 1, 3, 0.002},
        [this, term](const Project& project) { return camera(project).correction.vignetting.at(term); },
        [this, term](Project& project, double value) {
          auto& terms = camera(project).correction.vignetting;
          terms[1] -= value - std::exchange(terms.at(term), value);
        });
  };
  add_shape(tr("Midway"),
            tr("The fourth-power term. It reshapes the falloff, and leaves the corners as they are."), 2);
  add_shape(tr("Rim"),
            tr("The sixth-power term. It reshapes the falloff, and leaves the corners as they are."), 3);
  const auto add_centre = [&](const QString& label, double Point::*axis, int Size::*side) {
    ValueSlider* slider = add_slider(
        section, {label, tr("Of the brightest point, from the picture's middle."), " px", -1, 1, 1, 1},
        [ this, axis ](auto& project) -> auto& {
          return camera(project).correction.vignetting_shift_pixels.*axis;
        });
    on_refresh([=, this](const Project& project) {
      slider->set_range(camera(project).size.*side / -2.0, camera(project).size.*side / 2.0);
    });
  };
  add_centre(tr("Centre X"), &Point::x, &Size::width);
  add_centre(tr("Centre Y"), &Point::y, &Size::height);
  section->add(edit_button(tr("Copy vignetting to all"),
                           tr("Gives every camera this falloff. Each keeps its centre."),
                           [this](Project& project) {
                             const auto terms = camera(project).correction.vignetting;
                             for (Camera& each : project.cameras) each.correction.vignetting = terms;
                           }));
}

}  // namespace seamline
