#include <QHeaderView>
#include <QLabel>
#include <QPushButton>

#include "app/document/analysis.h"
#include "app/document/live_session.h"
#include "compute/live/find_delays.h"
#include "ui/live_panel/live_commands.h"
#include "ui/live_panel/live_panel.h"
#include "ui/live_panel/live_text.h"
#include "ui/widgets/commands.h"
#include "ui/widgets/job_button.h"
#include "ui/widgets/table.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

Table::Row row_of(const Document& document, int camera) {
  const int source = document.project().cameras[camera].source;
  const InputState& state = document.live().input(source);
  const InputCondition condition = condition_of(document, source);
  const auto figure = [&](const QString& text, double value, bool bad = false) {
    if (condition != InputCondition::live) return Table::Cell{"–", 0, theme::kFaint};
    return Table::Cell{text, value, bad ? theme::kWarning : QColor()};
  };
  const double rate = state.frames_per_second;
  return {camera,
          {{QString("%1  %2").arg(camera).arg(condition_text(condition)), 1.0 * camera,
            condition_colour(condition)},
           figure(QString::number(rate, 'f', 1), rate),
           figure(megabits_text(state.kilobits_per_second), state.kilobits_per_second),
           figure(LivePanel::tr("%1 ms").arg(std::lround(1000 * state.delay_seconds)), state.delay_seconds,
                  state.delay_seconds < 0),
           {QString::number(state.dropped), static_cast<double>(state.dropped),
            state.dropped > 0 ? theme::kWarning : theme::kDim}},
          input_details(document, source)};
}

void add_table(LivePanel& panel, Section* section) {
  constexpr int kMostRows = 12;
  auto* table = new Table({{LivePanel::tr("Camera")},
                           {LivePanel::tr("fps"), true},
                           {LivePanel::tr("Mbit/s"), true},
                           {LivePanel::tr("Delay"), true},
                           {LivePanel::tr("Drops"), true}});
  table->setObjectName("live inputs");
  table->setAccessibleName(LivePanel::tr("Live inputs"));
  table->setFocusPolicy(Qt::TabFocus);
  for (int column = 1; const char* widest : {"000.0", "Mbit/s", "0000 ms", "Drops"}) {
    table->header()->setSectionResizeMode(column, QHeaderView::Fixed);
    table->header()->setMinimumSectionSize(0);
    table->setColumnWidth(column++, table->fontMetrics().horizontalAdvance(widest) + 9);
  }
  section->add(table);
  Document& document = panel.document();
  QObject::connect(table, &Table::key_chosen, &document, &Document::select_camera);
  panel.on_refresh([table, &document](const Project& project) {
    std::vector<Table::Row> rows;
    for (int i = 0; i < std::ssize(project.cameras); ++i) rows.push_back(row_of(document, i));
    table->set_rows(std::move(rows));
    table->fit_rows(kMostRows);
    table->select_key(document.selected_camera());
  });
}

void add_delay_search(LivePanel& panel, Section* section, JobRunner& jobs) {
  struct Found {
    Project project;
    std::vector<std::string> notes;
  };
  QLabel* result = theme::paragraph();
  result->setObjectName("delays result");
  Document& document = panel.document();
  const auto start = [&document, &jobs, result] {
    const auto work = [running = RunningRig(document)](const Project& project, const Progress& progress) {
      constexpr double kListenSeconds = 8;
      const LiveRig* rig = running.get(progress);
      if (rig == nullptr) throw Error("delays are for live cameras; files are lined up by Sync");
      const FoundDelays delays = find_delays(*rig, project, kListenSeconds, progress);
      Found found{project, delays.notes};
      apply_delays(found.project, delays);
      return found;
    };
    result->setText(LivePanel::tr("Clap, or flash a light, where all the cameras can tell."));
    result->show();
    Job* job = start_project_job(document, jobs, LivePanel::tr("Finding delays"),
                                 LivePanel::tr("Find delays"), work, result, [result](const Found& found) {
                                   QStringList lines;
                                   for (const std::string& note : found.notes)
                                     lines << theme::sentence(QString::fromStdString(note));
                                   result->setText(lines.join('\n'));
                                   result->setVisible(!lines.isEmpty());
                                 });
    QObject::connect(job, &Job::ended, result, [job, result] {
      if (job->cancelling()) result->hide();
    });
    QObject::connect(job, &Job::failed, result, &QWidget::hide);
    return job;
  };
  auto* find = new JobButton(
      LivePanel::tr("Find delays"),
      LivePanel::tr(
          "Listens and watches for some seconds, and delays the quicker cameras to meet the slowest."),
      start, false);
  section->add(side_by_side({find, action_button(panel.commands().hang_up(), LivePanel::tr("Disconnect"))}));
  section->add(result);
  result->hide();
  QObject::connect(&document, &Document::was_reset, result, &QWidget::hide);
  panel.on_refresh(
      [find, &document](const Project&) { find->button()->setEnabled(document.live().rig() != nullptr); });
}

}  // namespace

void add_inputs_section(LivePanel& panel, JobRunner& jobs) {
  Section* section = panel.add_live_section(LivePanel::tr("Cameras"));
  add_table(panel, section);
  const auto offset = [&panel](auto& project) -> auto& {
    return project.sources.at(panel.camera(project).source).offset_seconds;
  };
  panel.add_slider(
      section,
      {LivePanel::tr("Added delay"),
       LivePanel::tr("Holds back the selected camera, if its pictures come before the others'."),
       LivePanel::tr(" ms"), 0, 1000, 0, 5},
      [offset](const Project& project) { return -1000 * offset(project).to_double(); },
      [offset](Project& project, double ms) { offset(project) = Rational::from_seconds(-ms / 1000); });
  panel.add_slider(
      section,
      {LivePanel::tr("Buffer"),
       LivePanel::tr("How long every picture waits, so that an uneven network does not show. Raise it if a "
                     "delay above is amber."),
       LivePanel::tr(" ms"), 0, 2000, 0, 10, 1000 * LiveSettings().buffer_seconds},
      [](const Project& project) { return 1000 * project.live.buffer_seconds; },
      [](Project& project, double ms) { project.live.buffer_seconds = ms / 1000; });
  add_delay_search(panel, section, jobs);
}

}  // namespace seamline
