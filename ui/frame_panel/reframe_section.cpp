#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include "app/document/edits/reframe_edits.h"
#include "compute/jobs/export/framing.h"
#include "ui/frame_panel/frame_panel.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr std::array kShorterSides{720, 1080, 1440, 2160};

int shorter_side(const Project& project) {
  return std::min(project.reframe.size.width, project.reframe.size.height);
}

/// -1 if there is none.
int index_of(const auto& values, const auto& condition) {
  const auto found = std::ranges::find_if(values, condition);
  return found == values.end() ? -1 : static_cast<int>(found - values.begin());
}

void add_shape(Panel& panel, Section* section) {
  QStringList aspects;
  for (const Size aspect : kAspects) aspects << QString("%1:%2").arg(aspect.width).arg(aspect.height);
  QComboBox* shape = panel.add_choice(
      section, FramePanel::tr("Aspect"), FramePanel::tr("The shape of the flat video."), aspects,
      [](const Project& project) {
        return index_of(kAspects, [&](Size aspect) {
          return size_with_aspect(aspect, shorter_side(project)) == project.reframe.size;
        });
      },
      [](Project& project, int index) {
        project.reframe.size = size_with_aspect(kAspects.at(index), shorter_side(project));
      });
  QStringList sides;
  for (const int side : kShorterSides) sides << FramePanel::tr("%1p").arg(side);
  QComboBox* size = panel.add_choice(
      section, FramePanel::tr("Frame size"), FramePanel::tr("Pixels along the shorter side."), sides,
      [](const Project& project) {
        return index_of(kShorterSides, [&](int side) { return side == shorter_side(project); });
      },
      [](Project& project, int index) {
        project.reframe.size = size_with_aspect(project.reframe.size, kShorterSides.at(index));
      });
  for (QComboBox* box : {shape, size}) box->setPlaceholderText(FramePanel::tr("Custom"));
}

}  // namespace

void FramePanel::add_virtual_camera(Viewport& viewport) {
  Section* section = add_section(tr("Virtual camera"));
  QPushButton* show =
      theme::button(tr("Look through it"), tr("Shows the flat frame. Drag the picture to aim."));
  show->setCheckable(true);
  connect(show, &QPushButton::clicked, &viewport,
          [&viewport](bool shown) { viewport.set_mode(shown ? ViewMode::reframe : ViewMode::equirect); });
  connect(&viewport, &Viewport::mode_changed, show,
          [&viewport, show] { show->setChecked(viewport.mode() == ViewMode::reframe); });
  section->add(show);

  const auto aim_with = [this](Project& project, const auto& change) {
    Aim aim = aim_of(project, document().time());
    change(aim);
    set_aim(project, document().time(), aim);
  };
  add_orientation(
      section, tr("the virtual camera"), [](auto& project) -> auto& { return project.reframe.view; });
  ValueSlider* field = add_slider(
      section,
      {tr("Field of view"), tr("Across the frame. Past 90° the picture bends towards a little planet."), "°",
       kNarrowestViewDegrees, kWidestViewDegrees, 1, 0.2, Aim().fov},
      [this](const Project& project) { return aim_of(project, document().time()).fov; },
      [aim_with](Project& project, double degrees) {
        aim_with(project, [&](Aim& aim) { aim.fov = degrees; });
      });
  add_keys(field, [](const Project& project) { return &project.reframe.fov_degrees; });

  const auto preset = [&](const QString& name, const QString& tooltip, Aim look) {
    QPushButton* button = edit_button(name, tooltip, [=](Project& project) {
      aim_with(project, [&](Aim& aim) { aim = {aim.yaw, look.pitch, 0, look.fov}; });
    });
    connect(button, &QPushButton::clicked, &viewport, [&viewport] { viewport.set_mode(ViewMode::reframe); });
    return button;
  };
  section->add(
      side_by_side({preset(tr("Flat"), tr("Level, with straight lines."), {}),
                    preset(tr("Wide"), tr("Level, as an action camera sees."), {.fov = 140}),
                    preset(tr("Planet"), tr("Straight down, with the world all round."), kLittlePlanet)}));
  add_shape(*this, section);
}

}  // namespace seamline
