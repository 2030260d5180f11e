#include "ui/format_panel/format_panel.h"

#include <QAction>
#include <QCheckBox>
#include <QLabel>
#include <QPushButton>

#include "compute/jobs/raw_guess/mosaic_levels.h"
#include "ui/format_panel/guess_grid.h"
#include "ui/format_panel/histogram.h"
#include "ui/format_panel/sections.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/theme.h"

namespace seamline {

FormatPanel::FormatPanel(Document& document, const Preview& preview, JobRunner& jobs, QAction* clipping,
                         QWidget* parent)
    : Panel(document, parent),
      preview_(preview),
      jobs_(jobs),
      scope_(*this, preview),
      guesses_(new GuessGrid(jobs)) {
  on_refresh([this](const Project& project) {
    if (scope_.is_bare(project)) guesses_->show_source(scope_.source(project));
  });
  add_head();
  add_live_section(*this, scope_, jobs, [this](int source) { emit address_change_requested(source); });
  add_file_section(*this, scope_, guesses_, jobs);
  add_sensor_section(*this, scope_, jobs);
  add_signal_section(*this, scope_);
  add_levels(clipping);
  connect(&preview, &Preview::sources_changed, this, &Panel::refresh);
  connect(guesses_, &GuessGrid::changed, this, &Panel::refresh);
  connect(guesses_, &GuessGrid::chosen, this, &FormatPanel::use_reading);
  connect(&document, &Document::was_reset, this, [this] { noticed_.clear(); });
  connect(&document, &Document::changed, this, &FormatPanel::notice_undescribed, Qt::QueuedConnection);
  QMetaObject::invokeMethod(this, &FormatPanel::notice_undescribed, Qt::QueuedConnection);
}

void FormatPanel::add_head() {
  add_camera_chooser();
  auto* button = new QPushButton(tr("Detect the format"));
  button->setObjectName(button->text());
  button->setToolTip(theme::tooltip(
      tr("Drops every override, and goes by what the file says. A raw file gets its likeliest reading.")));
  theme::set_role(button, "primary");
  connect(button, &QPushButton::clicked, this, [this] {
    if (scope_.is_bare(document().project())) return guesses_->choose_likeliest();
    document().edit(tr("Detect the format"), [this](Project& project) {
      // A raw file among them would be left without a description.
      scope_.change(project, [](FormatOverride& format) {
        if (!format.size) format = {};
      });
      scope_.change_alike(project, [](FormatOverride& format) { format = {}; });
    });
  });
  QCheckBox* all = tick_box(tr("Edit all inputs"),
                            tr("Each change from now on also goes to every other input that it suits."));
  connect(all, &QCheckBox::toggled, this, [this](bool on) { scope_.set_all(on); });
  QWidget* for_all =
      side_by_side({all, edit_button(tr("Copy to all"),
                                     tr("Gives every other input those of this one's settings that suit it."),
                                     [this](Project& project) { scope_.copy_to_all(project); })});
  add_to_head(button);
  add_to_head(for_all);
  on_refresh([=, this](const Project& project) {
    button->setEnabled(!scope_.is_bare(project) || guesses_->has_guesses());
    for_all->setVisible(project.sources.size() > 1);
  });
}

void FormatPanel::add_levels(QAction* clipping) {
  Section* section = add_section(tr("Histogram"));
  auto* histogram = new Histogram(jobs_, preview_.device());
  section->add(histogram);
  on_refresh([=, this](const Project& project) {
    histogram->show_frame(scope_.seen(project).frame, camera(project));
  });

  auto* box = new QCheckBox(tr("Show clipping"));
  box->setObjectName(box->text());
  box->setToolTip(clipping->toolTip());
  box->setChecked(clipping->isChecked());
  connect(box, &QCheckBox::toggled, clipping, &QAction::setChecked);
  connect(clipping, &QAction::toggled, box, &QCheckBox::setChecked);
  section->add(box);
}

void FormatPanel::use_reading(const FormatOverride& reading) {
  document().edit(tr("Raw format"), [&](Project& project) {
    scope_.change_alike(project, [&](FormatOverride& format) {
      format.pixels = reading.pixels;
      format.size = reading.size;
      format.stride_bytes = reading.stride_bytes;
      format.header_bytes = reading.header_bytes;
      // Linear light belongs to a mosaic's reading. An HDR curve is the user's own choice.
      if (reading.transfer || format.transfer == Transfer::linear) format.transfer = reading.transfer;
      set_development(format, {reading.black_level, reading.white_level, reading.gains});
    });
  });
}

void FormatPanel::notice_undescribed() {
  const Document::Snapshot project = document().snapshot();
  std::optional<int> first;
  for (int i = 0; i < std::ssize(project->cameras); ++i) {
    const int index = project->cameras[i].source;
    const Source& source = project->sources[index];
    const bool described = source.format.pixels && source.format.size;
    if (described || !scope_.is_bare(*project, index) ||
        std::ranges::count(noticed_, source.files.front()) > 0)
      continue;
    noticed_.push_back(source.files.front());
    first = first.value_or(i);
  }
  if (!first) return;
  document().select_camera(*first);
  emit needed();
}

}  // namespace seamline
