#include <QCheckBox>
#include <QGridLayout>
#include <set>

#include "app/document/edits/mask_edits.h"
#include "compute/core/geometry.h"
#include "kernels/masks/grid.h"
#include "ui/masks_panel/masks_panel.h"
#include "ui/masks_panel/sections.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// The enabled cameras that see something in common, to within a few degrees.
std::vector<CameraPair> overlapping_pairs(const Project& project, Rational time) {
  constexpr kernels::Grid kGrid{96, 48};
  std::vector<kernels::CameraSet> seeing(kGrid.points());
  for (int i = 0; i < std::ssize(project.cameras); ++i) {
    const Camera& camera = project.cameras[i];
    const auto geometry = camera_geometry(project, i, time);
    for (int point = 0; camera.enabled && point < kGrid.points(); ++point) {
      const auto [x, y, z] = kGrid.direction(point);
      Point pixel;
      if (kernels::project(geometry, Vector{x, y, z}, pixel) && in_picture(camera.size, camera.crop, pixel)) {
        seeing[point] |= kernels::only(i);
      }
    }
  }
  const std::set<kernels::CameraSet> groups(seeing.begin(), seeing.end());
  std::vector<CameraPair> pairs;
  for (int a = 0; a < std::ssize(project.cameras); ++a) {
    for (int b = a + 1; b < std::ssize(project.cameras); ++b) {
      const auto has_both = [=](kernels::CameraSet set) {
        return kernels::has(set, a) && kernels::has(set, b);
      };
      if (std::ranges::any_of(groups, has_both)) pairs.push_back({a, b});
    }
  }
  return pairs;
}

QCheckBox* pair_box(Document& document, CameraPair pair) {
  QCheckBox* box = tick_box(MasksPanel::tr("%1 and %2").arg(pair.first).arg(pair.second),
                            MasksPanel::tr("Corrects the seam between these cameras"));
  QObject::connect(box, &QCheckBox::clicked, &document, [&document, pair](bool corrected) {
    document.edit(MasksPanel::tr("Parallax"), [&](Project& project) {
      std::vector<CameraPair>& exceptions = project.parallax.exceptions;
      std::erase_if(exceptions, [&](CameraPair each) { return each.joins(pair.first, pair.second); });
      if (!corrected) exceptions.push_back(pair);
    });
  });
  return box;
}

}  // namespace

void add_parallax_section(MasksPanel& panel) {
  Section* section = panel.add_section(MasksPanel::tr("Parallax"), false);
  Document& document = panel.document();
  QCheckBox* correct =
      tick_box(MasksPanel::tr("Correct parallax"),
               MasksPanel::tr("Bends the pictures near each seam so that near things line up."));
  QObject::connect(correct, &QCheckBox::clicked, &document, [&document](bool on) {
    document.edit(MasksPanel::tr("Parallax"), [on](Project& project) { project.parallax.corrected = on; });
  });
  section->add(correct);

  auto* seams = new QWidget;
  auto* grid = new QGridLayout(seams);
  grid->setContentsMargins(20, 0, 0, 0);
  section->add(seams);
  panel.on_refresh([=, &document, pairs = std::vector<CameraPair>(),
                    rig = std::vector<Camera>()](const Project& project) mutable {
    correct->setChecked(project.parallax.corrected);
    seams->setVisible(project.parallax.corrected);
    if (!project.parallax.corrected) return;
    const auto same_sight = [](const Camera& a, const Camera& b) {
      return a.enabled == b.enabled && a.lens == b.lens && a.orientation == b.orientation && a.crop == b.crop;
    };
    if (!std::ranges::equal(rig, project.cameras, same_sight)) {
      rig = project.cameras;
      pairs = overlapping_pairs(project, document.time());
      qDeleteAll(seams->findChildren<QCheckBox*>());
      constexpr int kColumns = 3;
      for (int i = 0; i < std::ssize(pairs); ++i)
        grid->addWidget(pair_box(document, pairs[i]), i / kColumns, i % kColumns);
    }
    for (int i = 0; QCheckBox * box : seams->findChildren<QCheckBox*>()) {
      const CameraPair pair = pairs.at(i++);
      box->setChecked(std::ranges::none_of(
          project.parallax.exceptions, [&](CameraPair each) { return each.joins(pair.first, pair.second); }));
    }
  });
}

}  // namespace seamline
