#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

#include "app/document/live_session.h"
#include "compute/core/limits.h"
#include "ui/format_panel/format_text.h"
#include "ui/live_panel/live_commands.h"
#include "ui/live_panel/live_panel.h"
#include "ui/live_panel/live_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// A destination, and under it what it shows and how it is doing.
class DestinationRow : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(DestinationRow)

 public:
  DestinationRow(LivePanel& panel, int index) {
    setObjectName(QString("destination %1").arg(index));
    enabled_->setObjectName("enabled");
    enabled_->setFocusPolicy(Qt::TabFocus);
    enabled_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    state_->setObjectName("state");
    state_->setIndent(22);
    QToolButton* change = theme::tool_button("pencil", tr("Change this destination"));
    QToolButton* remove = theme::tool_button("remove", tr("Remove this destination"));
    change->setObjectName("change");
    remove->setObjectName("remove");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 4);
    grid->setSpacing(0);
    grid->addWidget(enabled_, 0, 0);
    grid->addWidget(change, 0, 1);
    grid->addWidget(remove, 0, 2);
    grid->addWidget(state_, 1, 0, 1, 3);
    grid->setColumnStretch(0, 1);

    Document& document = panel.document();
    connect(enabled_, &QCheckBox::clicked, this, [&document, index](bool on) {
      document.edit(on ? tr("Enable destination") : tr("Disable destination"),
                    [=](Project& project) { project.live.destinations.at(index).enabled = on; });
    });
    connect(change, &QToolButton::clicked, this,
            [&panel, index] { panel.commands().change_destination(index); });
    connect(remove, &QToolButton::clicked, this, [&document, index] {
      document.edit(tr("Remove destination"), [=](Project& project) {
        project.live.destinations.erase(project.live.destinations.begin() + index);
      });
    });
  }

  void show_destination(const Destination& destination, const ShowStatus& show, int room) {
    const QString address = QString::fromStdString(destination.address);
    enabled_->setText(theme::button_text(fontMetrics().elidedText(address, Qt::ElideMiddle, room)));
    enabled_->setToolTip(theme::tooltip(address));
    enabled_->setChecked(destination.enabled);
    const auto output = std::ranges::find_if(show.outputs, [&](const OutputStatus& each) {
      return !each.from_record_button && each.destination == destination && each.phase != OutletPhase::closed;
    });
    QString state = destination.reframed ? tr("Flat view") : tr("Sphere");
    QColor colour = theme::kDim;
    if (output != show.outputs.end()) {
      state += " · " + outlet_text(*output);
      if (!output->error.empty()) state += '\n' + theme::sentence(QString::fromStdString(output->error));
      colour = outlet_colour(*output);
    } else if (destination.kilobits_per_second) {
      state += tr(" · %1 Mbit/s").arg(megabits_text(*destination.kilobits_per_second));
    }
    state_->setText(state);
    theme::set_role(state_, colour == theme::kGood      ? "good"
                            : colour == theme::kWarning ? "warning"
                            : colour == theme::kError   ? "error"
                                                        : "dim");
  }

 private:
  QCheckBox* enabled_ = new QCheckBox;
  QLabel* state_ = theme::paragraph();
};

void add_rows(LivePanel& panel, Section* section) {
  auto* list = new QWidget;
  auto* column = new QVBoxLayout(list);
  column->setContentsMargins({});
  column->setSpacing(0);
  QLabel* empty =
      theme::paragraph(LivePanel::tr("None yet. Stream to RTMP, SRT or HLS, or to several at once."));
  column->addWidget(empty);
  section->add(list);
  // A row may be in the middle of its own click, so those that are left over are only hidden.
  panel.on_refresh([=, &panel, rows = std::vector<DestinationRow*>()](const Project& project) mutable {
    const std::vector<Destination>& destinations = project.live.destinations;
    empty->setVisible(destinations.empty());
    while (rows.size() < destinations.size())
      column->addWidget(rows.emplace_back(new DestinationRow(panel, static_cast<int>(rows.size()))));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i]->setVisible(i < destinations.size());
      if (i < destinations.size())
        rows[i]->show_destination(destinations[i], panel.document().live().show(),
                                  panel.viewport()->width() - 100);
    }
  });
}

/// The usual widths, in the output's shape, and the project's own choice.
std::vector<Size> sizes_for(const Project& project) {
  const Size whole = project.output.size;
  std::vector<Size> sizes;
  for (const int width : {7680, 5760, 3840, 2560, 1920, 1280})
    sizes.push_back(
        {width, 2 * std::max(1, static_cast<int>(std::lround(0.5 * width * whole.height / whole.width)))});
  if (project.live.size && std::ranges::count(sizes, *project.live.size) == 0)
    sizes.push_back(*project.live.size);
  return sizes;
}

void add_size(LivePanel& panel, Section* section) {
  const auto chosen = [](const Project& project) {
    const std::vector<Size> sizes = sizes_for(project);
    return project.live.size
               ? 1 + static_cast<int>(std::ranges::find(sizes, *project.live.size) - sizes.begin())
               : 0;
  };
  QComboBox* box = panel.add_choice(
      section, LivePanel::tr("Sphere size"),
      LivePanel::tr("Of what is sent and recorded. Lower it if frames are dropped."), {}, chosen,
      [](Project& project, int item) {
        project.live.size = item > 0 ? std::optional(sizes_for(project).at(item - 1)) : std::nullopt;
      });
  panel.on_refresh([=](const Project& project) {
    QStringList items{LivePanel::tr("As the output (%1)").arg(size_text(project.output.size))};
    for (const Size size : sizes_for(project)) items << size_text(size);
    show_items(box, items, chosen(project));
  });
}

}  // namespace

void add_destinations_section(LivePanel& panel, const std::function<void()>& steer) {
  Section* section = panel.add_live_section(LivePanel::tr("Destinations"));
  add_rows(panel, section);
  QPushButton* add =
      theme::button(LivePanel::tr("Add a destination…"),
                    LivePanel::tr("It can be added, changed or removed while the others are on air."));
  QPushButton* steering = theme::button(
      LivePanel::tr("Steer the flat view"),
      LivePanel::tr(
          "Drag in the picture to turn it, and use the wheel to zoom. Your viewers see it at once."));
  QObject::connect(add, &QPushButton::clicked, &panel, [&panel] { panel.commands().change_destination(-1); });
  QObject::connect(steering, &QPushButton::clicked, &panel, steer);
  section->add(side_by_side({add, steering}));
  panel.on_refresh([=](const Project& project) {
    add->setEnabled(project.live.destinations.size() < kMaxDestinations);
    steering->setVisible(project.live.record_reframed ||
                         std::ranges::any_of(project.live.destinations, &Destination::reframed));
  });
  add_size(panel, section);
}

}  // namespace seamline
