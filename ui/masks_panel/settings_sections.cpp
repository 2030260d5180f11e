#include <QCheckBox>
#include <QPushButton>
#include <cmath>

#include "compute/masks/optimiser.h"
#include "ui/masks_panel/masks_panel.h"
#include "ui/masks_panel/sections.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// A slider whose edits the seams follow.
ValueSlider* add_live_slider(MasksPanel& panel, Section* section, const SliderSpec& spec,
                             Panel::Read<Rework> rework, Panel::Read<double> read,
                             Panel::Write<double> write) {
  Document& document = panel.document();
  auto* slider = new ValueSlider(spec);
  section->add(slider);
  panel.on_refresh(
      [slider, read = std::move(read)](const Project& project) { slider->set_value(read(project)); });
  QObject::connect(slider, &ValueSlider::drag_started, &document, &Document::begin_gesture);
  QObject::connect(slider, &ValueSlider::drag_finished, &document, &Document::end_gesture);
  QObject::connect(slider, &ValueSlider::edited, &panel,
                   [&panel, &document, name = spec.label, rework = std::move(rework),
                    write = std::move(write)](double value) {
                     panel.seams().edit(name, rework(document.project()), document.time(),
                                        [&](Project& project) { write(project, value); });
                   });
  return slider;
}

template <class Number>
void add_setting(MasksPanel& panel, Section* section, SliderSpec spec, Panel::Read<Rework> rework,
                 Number SeamSettings::*field) {
  spec.neutral = SeamSettings().*field;
  add_live_slider(
      panel, section, spec, std::move(rework),
      [field](const Project& project) { return project.seams.settings.*field; },
      [field](Project& project, double value) {
        project.seams.settings.*field =
            static_cast<Number>(std::is_integral_v<Number> ? std::round(value) : value);
      });
}

/// In percent, to the digit that its slider shows.
double mask_scale_of(const Camera& camera, const SeamSettings& settings) {
  return std::round(
      100 * settings.mask_scale.value_or(1.0 * mask_size(camera, settings).width / camera.size.width));
}

}  // namespace

void add_blend_section(MasksPanel& panel) {
  Section* section = panel.add_section(MasksPanel::tr("Blend"));
  panel.add_choice(
      section, MasksPanel::tr("Mode"),
      MasksPanel::tr(
          "Hard seams show where cameras disagree. A feather fades one into the next. Multiband keeps detail "
          "sharp, and spreads a difference of colour widely."),
      {MasksPanel::tr("Hard"), MasksPanel::tr("Feathered"), MasksPanel::tr("Multiband")},
      [](auto& project) -> auto& { return project.blend; });
  panel.show_when(
      add_live_slider(
          panel, section,
          {MasksPanel::tr("Feather"),
           MasksPanel::tr("The width over which one camera fades into the next. Multiband fades detail "
                          "over a quarter of it."),
           "°", 0, 40, 1, 0.1, Project().feather_degrees},
          [](const Project& /*project*/) { return Rework::refeather; },
          [](const Project& project) { return project.feather_degrees; },
          [](Project& project, double degrees) { project.feather_degrees = degrees; }),
      [](const Project& project) { return project.blend != Blend::hard; });
  panel.show_when(panel.add_slider(
                      section,
                      {MasksPanel::tr("Band width"),
                       MasksPanel::tr("The width over which multiband spreads a difference of colour."), "°",
                       2, 120, 0, 0.5, Project().multiband_degrees},
                      [](auto& project) -> auto& { return project.multiband_degrees; }),
                  [](const Project& project) { return project.blend == Blend::multiband; });
}

void add_optimiser_section(MasksPanel& panel) {
  Section* section = panel.add_section(MasksPanel::tr("Optimiser"), false);
  const auto solve = [](const Project& /*project*/) { return Rework::solve; };
  const auto rebuild = [](const Project& project) {
    return project.seams.keys.empty() ? Rework::solve : Rework::refeather;
  };
  add_setting(
      panel, section,
      {MasksPanel::tr("Exponent"),
       MasksPanel::tr("Distortion is raised to this power. The higher it is, the nearer to its rim a camera "
                      "counts as good."),
       "", 0.1, 10, 1, 0.05},
      solve, &SeamSettings::distortion_exponent);
  add_setting(panel, section,
              {MasksPanel::tr("Threshold"),
               MasksPanel::tr("Above this distortion, a camera gives way to a later one that has less."), "",
               0, 1, 2, 0.01},
              solve, &SeamSettings::distortion_threshold);
  add_setting(
      panel, section,
      {MasksPanel::tr("Overlap"),
       MasksPanel::tr("The width of the band in which two cameras may be blended."), "°", 0, 60, 1, 0.2},
      rebuild, &SeamSettings::overlap_degrees);
  add_setting(panel, section,
              {MasksPanel::tr("Max overlap"),
               MasksPanel::tr("The most cameras that are blended at one place."), "", 1, 6, 0, 1},
              rebuild, &SeamSettings::max_overlap);
  add_setting(
      panel, section,
      {MasksPanel::tr("Search"),
       MasksPanel::tr(
           "The radius within which two cameras still count as agreeing, in pixels of the working panorama."),
       " px", 0, 8, 0, 1},
      solve, &SeamSettings::search_radius);
  const auto automatic_scale = [](const Project& project) {
    return mask_scale_of(project.cameras.front(), {.panorama_width = project.seams.settings.panorama_width});
  };
  ValueSlider* scale = add_live_slider(
      panel, section,
      {MasksPanel::tr("Mask scale"),
       MasksPanel::tr(
           "The size of the stored masks, against the footage's. Reset matches the working panorama."),
       " %", 1, 100, 0, 1},
      rebuild,
      [](const Project& project) { return mask_scale_of(project.cameras.front(), project.seams.settings); },
      [=](Project& project, double percent) {
        project.seams.settings.mask_scale =
            percent == automatic_scale(project) ? std::nullopt : std::optional(percent / 100);
      });

  QCheckBox* cut = tick_box(MasksPanel::tr("Cheapest cut"),
                            MasksPanel::tr("Moves each seam to where the cameras agree best. Off, the order "
                                           "and the distortion alone place it."));
  QObject::connect(cut, &QCheckBox::clicked, &panel, [&panel, cut](bool on) {
    panel.seams().edit(cut->text(), Rework::solve, panel.document().time(),
                       [on](Project& project) { project.seams.settings.cut = on; });
  });
  QPushButton* remove = panel.edit_button(
      MasksPanel::tr("Reset seams"),
      MasksPanel::tr(
          "Removes every seam key, so that each seam runs down the middle of its overlap. Paint stays."),
      [](Project& project) { project.seams.keys.clear(); });
  section->add(side_by_side({cut, remove}));
  panel.on_refresh([=](const Project& project) {
    scale->set_neutral(automatic_scale(project));
    cut->setChecked(project.seams.settings.cut);
    remove->setEnabled(!project.seams.keys.empty());
  });
}

}  // namespace seamline
