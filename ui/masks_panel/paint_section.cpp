#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QGridLayout>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

#include "app/preview/preview.h"
#include "ui/masks_panel/brush_tool.h"
#include "ui/masks_panel/masks_panel.h"
#include "ui/masks_panel/polygon_tool.h"
#include "ui/masks_panel/seam_tool.h"
#include "ui/masks_panel/sections.h"
#include "ui/viewport/camera_colour.h"
#include "ui/viewport/viewport.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// The tools, and the controls that choose and set them.
class PaintBox : public QObject {
  Q_DECLARE_TR_FUNCTIONS(PaintBox)

 public:
  explicit PaintBox(MasksPanel& panel)
      : QObject(&panel),
        panel_(panel),
        section_(panel.add_section(tr("Paint"))),
        easel_{panel.document(), panel.preview(), panel.seams(), [&panel] { panel.refresh(); }} {
    add_tools();
    add_cameras();
    add_settings();
    add_clearing();
    panel.viewport().add_painter(panel, [this](QPainter& painter, const Stage& stage) {
      if (panel_.inspection().shows_paint && !holds(polygon_)) PolygonTool::paint_outlines(painter, stage);
    });
    connect(&panel.viewport(), &Viewport::tool_changed, &panel, &Panel::refresh);
  }

 private:
  [[nodiscard]] bool holds(const MaskTool& tool) const { return panel_.viewport().panel_tool() == &tool; }

  void take_up(MaskTool& tool) {
    panel_.raise_panel();
    if (&tool == &seam_ && panel_.inspection().view == MaskView::picture) panel_.set_view(MaskView::seams);
    panel_.viewport().set_tool(tool, panel_);
    panel_.viewport().setFocus();
    settings_changed();
  }

  void settings_changed() {
    panel_.viewport().repaint_overlay();
    panel_.refresh();
  }

  void add_tools() {
    auto* row = side_by_side({});
    row->layout()->setSpacing(2);
    QMenu& menu = panel_.menu();
    menu.addSeparator();
    const auto add = [&](const QString& label, const Command& command, MaskTool& tool,
                         std::optional<MaskRole> role = {}) {
      QAction* action = add_command(menu, this, command, [this, &tool, role] {
        easel_.role = role.value_or(easel_.role);
        take_up(tool);
      });
      const auto in_use = [this, &tool, role] {
        return holds(tool) && role.value_or(easel_.role) == easel_.role;
      };
      QToolButton* button = theme::tool_button(command.icon, action->toolTip());
      button->setObjectName(label);
      button->setText(label);
      button->setIconSize({18, 18});
      button->setCheckable(true);
      button->setFocusPolicy(Qt::TabFocus);
      button->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
      button->setMinimumSize(48, 46);
      button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
      row->layout()->addWidget(button);
      connect(button, &QToolButton::clicked, this,
              [=, this] { in_use() ? panel_.viewport().drop_tool() : action->trigger(); });
      panel_.on_refresh([=](const Project& /*project*/) { button->setChecked(in_use()); });
    };
    add(tr("Take"),
        {tr("&Take Brush"), Qt::Key_B, "brush-take", tr("Paint what to take from this camera alone")}, brush_,
        MaskRole::include);
    add(tr("Never"),
        {tr("&Never Brush"), Qt::SHIFT | Qt::Key_B, "brush-never",
         tr("Paint what never to take from this camera")},
        brush_, MaskRole::exclude);
    add(tr("Erase"), {tr("&Eraser"), Qt::Key_E, "eraser", tr("Rub out paint")}, eraser_);
    add(tr("Polygon"), {tr("&Polygon Tool"), Qt::Key_P, "polygon", tr("Draw and edit polygons")}, polygon_);
    add(tr("Seam"), {tr("Sea&m Tool"), Qt::Key_S, "seam", tr("Drag a seam")}, seam_);
    add_command(menu, this, {tr("S&wap Take and Never"), Qt::Key_X}, [this] {
      easel_.role = easel_.role == MaskRole::include ? MaskRole::exclude : MaskRole::include;
      take_up(holds(polygon_) ? static_cast<MaskTool&>(polygon_) : brush_);
    });
    section_->add(row);
  }

  void add_cameras() {
    auto* chips = new QWidget;
    auto* grid = new QGridLayout(chips);
    grid->setContentsMargins({});
    grid->setSpacing(3);
    constexpr int kColumns = 7;
    grid->setColumnStretch(kColumns, 1);
    section_->add_row(
        tr("Camera"), chips,
        tr("The camera to paint for. Ctrl+click in the picture picks the one that shows there."));
    auto* group = new QButtonGroup(chips);
    connect(group, &QButtonGroup::idClicked, &panel_.document(), &Document::select_camera);
    panel_.on_refresh([=, this](const Project& project) {
      const auto cameras = static_cast<int>(project.cameras.size());
      for (auto i = static_cast<int>(group->buttons().size()); i < cameras; ++i) {
        auto* chip = new QPushButton(QString::number(i));
        chip->setObjectName(tr("Camera %1").arg(i));
        chip->setAccessibleName(chip->objectName());
        chip->setCheckable(true);
        chip->setFocusPolicy(Qt::TabFocus);
        chip->setFixedSize(26, 22);
        chip->setStyleSheet(QString("QPushButton { padding: 0; font-weight: 600; color: %1; }"
                                    "QPushButton:checked { background: %1; border-color: %1; color: %2; }")
                                .arg(camera_colour(i).name(), theme::kCanvas.name()));
        group->addButton(chip, i);
        grid->addWidget(chip, i / kColumns, i % kColumns);
      }
      for (QAbstractButton* chip : group->buttons()) chip->setVisible(group->id(chip) < cameras);
      group->button(panel_.document().selected_camera())->setChecked(true);
    });
  }

  /// The tools' settings are not the project's, so they make no undo step.
  template <class Enum>
  QWidget* add_setting(const QString& label, const QString& tooltip, const QStringList& items, Enum& value) {
    auto* box = new QComboBox;
    box->addItems(items);
    box->setFocusPolicy(Qt::TabFocus);
    connect(box, &QComboBox::activated, this, [this, &value](int index) {
      value = static_cast<Enum>(index);
      settings_changed();
    });
    panel_.on_refresh(
        [box, &value](const Project& /*project*/) { box->setCurrentIndex(static_cast<int>(value)); });
    return section_->add_row(label, box, tooltip);
  }

  QWidget* add_setting(const SliderSpec& spec, double& value) {
    auto* slider = new ValueSlider(spec);
    connect(slider, &ValueSlider::edited, this, [this, spec, &value](double edited) {
      value = std::clamp(edited, spec.minimum, spec.maximum);
      settings_changed();
    });
    panel_.on_refresh([slider, &value](const Project& /*project*/) { slider->set_value(value); });
    section_->add(slider);
    return slider;
  }

  void add_settings() {
    const auto polygons = [this](const Project& /*project*/) { return holds(polygon_); };
    panel_.show_when(add_setting(tr("Inside"), tr("What a new polygon does. X swaps."),
                                 {tr("Never from this camera"), tr("Take from this camera")}, easel_.role),
                     polygons);
    panel_.show_when(add_setting({tr("Size"), tr("Across the brush, on the sphere. [ and ] change it."), "°",
                                  Easel::kSmallestBrush, Easel::kLargestBrush, 1, 0.1, easel_.size_degrees},
                                 easel_.size_degrees),
                     std::not_fn(polygons));
    const auto moves = [this](const Project& /*project*/) {
      return panel_.preview().timeline().frame_count > 1;
    };
    panel_.show_when(
        add_setting(tr("Holds"), tr("When new paint applies. I and O mark a range."),
                    {tr("For the whole take"), tr("For the marked range"), tr("From the playhead on")},
                    easel_.span),
        moves);
    panel_.show_when(
        add_setting(
            {tr("Fade"), tr("How long new paint takes to come in before it holds, and to go afterwards."),
             " s", 0, 5, 2, 0.02, easel_.fade_seconds},
            easel_.fade_seconds),
        [=, this](const Project& project) {
          return moves(project) && easel_.span != StrokeSpan::whole_take;
        });
  }

  void add_clearing() {
    QCheckBox* reroute =
        tick_box(tr("Reroute seams"),
                 tr("Moves the seams that paint touches to the best way around it, as you draw."));
    reroute->setChecked(panel_.seams().rerouting());
    connect(reroute, &QCheckBox::toggled, &panel_.seams(), &LiveSeams::set_rerouting);

    auto* clear = new QPushButton;
    clear->setObjectName(tr("Clear paint"));
    clear->setToolTip(theme::tooltip(tr("Removes this camera's strokes, polygons and painted PNGs.")));
    clear->setFocusPolicy(Qt::TabFocus);
    connect(clear, &QPushButton::clicked, this, [this] {
      panel_.seams().edit(tr("Clear Paint"), Rework::reroute, panel_.document().time(),
                          [this](Project& project) {
                            Camera& camera = panel_.camera(project);
                            camera.strokes.clear();
                            camera.masks.clear();
                            camera.bitmaps.clear();
                          });
    });
    panel_.on_refresh([this, clear](const Project& project) {
      const Camera& camera = panel_.camera(project);
      clear->setText(tr("Clear camera %1").arg(panel_.document().selected_camera()));
      clear->setEnabled(!camera.strokes.empty() || !camera.masks.empty() || !camera.bitmaps.empty());
    });
    section_->add(side_by_side({reroute, clear}));
  }

  MasksPanel& panel_;
  Section* section_;
  Easel easel_;
  BrushTool brush_{easel_, false};
  BrushTool eraser_{easel_, true};
  PolygonTool polygon_{easel_};
  SeamTool seam_{easel_};
};

}  // namespace

void add_paint_section(MasksPanel& panel) {
  new PaintBox(panel);
}

}  // namespace seamline
