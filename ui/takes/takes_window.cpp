#include "ui/takes/takes_window.h"

#include <QCheckBox>
#include <QComboBox>
#include <QCoreApplication>
#include <QDir>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QStandardItemModel>
#include <algorithm>

#include "app/document/document.h"
#include "app/document/footage_files.h"
#include "app/document/job_runner.h"
#include "app/document/paths.h"
#include "app/document/timecode.h"
#include "ui/widgets/file_dialog.h"
#include "ui/widgets/job_button.h"
#include "ui/widgets/question.h"
#include "ui/widgets/section.h"
#include "ui/widgets/table.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

/// The items of the Calibration box.
enum class Rig { first_take, open_project, file };

constexpr int kMostNotes = 4;

QString text_of(const std::string& text) {
  return QString::fromStdString(text);
}

}  // namespace

TakesWindow::TakesWindow(Document& document, JobRunner& jobs, std::function<std::shared_ptr<Device>()> device,
                         QWidget* parent)
    : QDialog(parent),
      document_(document),
      jobs_(jobs),
      device_(std::move(device)),
      summary_(theme::paragraph({}, "title")),
      notes_(theme::paragraph()),
      table_(new Table({{tr("Take")}, {tr("Recorded")}, {tr("Length")}, {tr("Cameras")}, {tr("State")}})),
      calibration_(new QComboBox),
      folder_(new QLineEdit),
      export_(new QCheckBox(tr("Queue them for export"))),
      open_(theme::button(tr("Open take"), tr("Opens the selected take's project, or else its footage."))),
      make_(new JobButton(tr("Make projects"),
                          tr("Saves a project for each take, or for those selected if there are several."),
                          [this] { return start(); })) {
  setObjectName("takes");
  setWindowTitle(tr("Takes"));
  resize(760, 540);
  table_->setObjectName("take list");
  table_->setAccessibleName(tr("Takes"));
  table_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  for (int column = 0; column < 4; ++column) {
    table_->header()->setSectionResizeMode(column, QHeaderView::Fixed);
    table_->setColumnWidth(
        column, fontMetrics().horizontalAdvance(column == 1 ? "0000-00-00 00:00:00" : "00 min 00 s") + 20);
  }

  auto* buttons = new QHBoxLayout;
  buttons->addWidget(open_);
  buttons->addStretch();
  make_->setFixedWidth(240);
  buttons->addWidget(make_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(16, 14, 16, 14);
  column->setSpacing(10);
  column->addWidget(summary_);
  column->addWidget(notes_);
  column->addWidget(table_, 1);
  column->addWidget(make_recipe());
  column->addLayout(buttons);
  // Enter in the list opens a take, and must not start a long job besides.
  for (QPushButton* button : findChildren<QPushButton*>()) button->setAutoDefault(false);

  connect(table_, &Table::key_opened, this, &TakesWindow::open_take);
  connect(open_, &QPushButton::clicked, this, [this] {
    if (const std::vector<int> selected = table_->selected_keys(); !selected.empty())
      open_take(selected.front());
  });
  connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, &TakesWindow::refresh,
          Qt::QueuedConnection);
  connect(folder_, &QLineEdit::editingFinished, this, &TakesWindow::refresh);
  connect(&document, &Document::was_reset, this, &TakesWindow::refresh);
}

QWidget* TakesWindow::make_recipe() {
  calibration_->setObjectName("calibration");
  calibration_->addItems(
      {tr("Calibrate the first take, and use that"), tr("That of the open project"), tr("From a file…")});
  calibration_->setToolTip(theme::tooltip(tr(
      "The lenses, poses and masks for all the takes. A project also gives its output, look and overlays.")));
  connect(calibration_, &QComboBox::activated, this, &TakesWindow::choose_calibration);

  auto* stages = new QHBoxLayout;
  stages->setSpacing(16);
  for (const auto& [stage, name] : {std::pair{AutoStage::sync, tr("Synchronise")},
                                    {AutoStage::level, tr("Level")},
                                    {AutoStage::exposure, tr("Match colour")},
                                    {AutoStage::masks, tr("Place seams")}}) {
    QCheckBox* box = stages_[stage] = new QCheckBox(name);
    box->setObjectName(name);
    box->setChecked(true);
    stages->addWidget(box);
  }
  stages->addStretch();

  folder_->setObjectName("projects folder");
  folder_->setAccessibleName(tr("Folder for the projects"));
  QPushButton* browse = theme::button(tr("Choose…"), tr("Chooses the folder for the projects."));
  connect(browse, &QPushButton::clicked, this, [this] {
    const QString folder = ask_for_folder(this, {tr("Save the takes' projects in"), folder_->text()});
    if (!folder.isEmpty()) folder_->setText(folder);
    refresh();
  });
  export_->setObjectName("queue");
  export_->setToolTip(theme::tooltip(tr("Asks for a preset once the projects are made.")));

  auto* recipe = new QWidget;
  auto* form = new QFormLayout(recipe);
  form->setContentsMargins({});
  form->setHorizontalSpacing(14);
  calibration_->setAccessibleName(tr("Calibration"));
  form->addRow(theme::label(tr("Calibration"), "dim"), calibration_);
  form->addRow(theme::label(tr("For each take"), "dim"), stages);
  form->addRow(theme::label(tr("Save in"), "dim"), side_by_side({folder_, browse}));
  form->addRow(theme::label(tr("Then"), "dim"), export_);
  return recipe;
}

void TakesWindow::show_shoot(Shoot shoot, const QString& folder) {
  if (job_) job_->cancel();
  job_.clear();
  shoot_ = std::move(shoot);
  outcomes_.clear();
  waiting_.clear();
  folder_->setText(folder);
  QStringList cameras;
  for (const std::string& camera : shoot_.cameras) cameras << text_of(camera);
  summary_->setText(
      tr("%n takes from %1", nullptr, static_cast<int>(shoot_.takes.size())).arg(cameras.join(", ")));
  QStringList notes;
  for (const std::string& note : shoot_.notes) notes << theme::sentence(text_of(note));
  notes_->setToolTip(theme::tooltip(notes.mid(0, 10 * kMostNotes).join('\n')));
  if (notes.size() > kMostNotes)
    notes = notes.mid(0, kMostNotes - 1) << tr("And %1 more.").arg(notes.size() - kMostNotes + 1);
  notes_->setText(notes.join('\n'));
  notes_->setVisible(!notes.isEmpty());
  show();
  refresh();
  table_->select_key(0);
  open_->setEnabled(true);
  table_->setFocus();
  activateWindow();
}

std::filesystem::path TakesWindow::project_of(int take) const {
  return project_file_of(shoot_.takes.at(take), to_path(QDir::home().absoluteFilePath(folder_->text())));
}

std::vector<int> TakesWindow::chosen_takes() const {
  const std::vector<int> selected = table_->selected_keys();
  std::vector<int> takes;
  for (int take = 0; take < std::ssize(shoot_.takes); ++take) {
    if (shoot_.takes[take].complete() && (selected.size() < 2 || std::ranges::count(selected, take) > 0))
      takes.push_back(take);
  }
  return takes;
}

void TakesWindow::refresh() {
  std::vector<Table::Row> rows;
  for (int i = 0; i < std::ssize(shoot_.takes); ++i) {
    const RigTake& take = shoot_.takes[i];
    QStringList details;
    for (const auto& file : take.files()) details << to_text(file);
    Table::Cell state{tr("Ready"), 0, theme::kDim};
    const auto outcome = outcomes_.find(i);
    if (!take.complete()) {
      state = {tr("Not on %1").arg(text_of(shoot_.absent_from(take))), 1, theme::kWarning};
    } else if (std::ranges::count(waiting_, i) > 0) {
      state = {waiting_.front() == i ? tr("Working…") : tr("Waiting"), 2, theme::kAccent};
    } else if (outcome != outcomes_.end() && !outcome->second.project) {
      state = {theme::sentence(text_of(outcome->second.problem)), 3, theme::kError};
      details.prepend(state.text);
    } else if (outcome != outcomes_.end() && !outcome->second.notes.empty()) {
      state = {tr("Saved; %1").arg(text_of(outcome->second.notes.front())), 4, theme::kWarning};
      for (const std::string& note : outcome->second.notes) details.prepend(theme::sentence(text_of(note)));
    } else if (QFile::exists(to_text(project_of(i)))) {
      state = {tr("Project saved"), 5, theme::kGood};
    }
    const auto count = static_cast<double>(take.files().size());
    rows.push_back({i,
                    {{text_of(take.name), 1.0 * i},
                     {text_of(take.recorded()), 1.0 * i},
                     {duration_text(take.seconds()), take.seconds()},
                     {tr("%1 of %2").arg(take.files().size()).arg(shoot_.cameras.size()), count},
                     state},
                    details.join('\n')});
  }
  table_->set_rows(std::move(rows));
  open_->setEnabled(table_->selected_keys().size() == 1);
  const auto count = static_cast<int>(chosen_takes().size());
  make_->button()->setText(count == 1 ? tr("Make 1 project") : tr("Make %1 projects").arg(count));
  make_->button()->setEnabled(count > 0 && !folder_->text().trimmed().isEmpty());

  const int own = static_cast<int>(Rig::open_project);
  const bool has_rig = !document_.project().cameras.empty();
  qobject_cast<QStandardItemModel*>(calibration_->model())->item(own)->setEnabled(has_rig);
  if (!has_rig && calibration_->currentIndex() == own) calibration_->setCurrentIndex(0);
}

void TakesWindow::choose_calibration() {
  const int index = static_cast<int>(Rig::file);
  if (calibration_->currentIndex() != index) return;
  const QString file = ask_for_file(this, {tr("Take the lenses, poses and masks from"), folder_->text(),
                                           tr("Projects and calibrations"), project_wildcards()});
  if (!file.isEmpty()) calibration_file_ = file;
  if (calibration_file_.isEmpty()) return calibration_->setCurrentIndex(0);
  calibration_->setItemText(index, tr("From %1…").arg(QFileInfo(calibration_file_).fileName()));
}

void TakesWindow::open_take(int take) {
  QStringList files{to_text(project_of(take))};
  if (!QFile::exists(files.front())) {
    files.clear();
    for (const auto& file : shoot_.takes.at(take).files()) files << to_text(file);
    // Whoever opens a take's footage is about to calibrate it for the rest.
    if (calibration_->currentIndex() == 0) {
      connect(
          &document_, &Document::was_reset, calibration_,
          [this] {
            calibration_->setCurrentIndex(
                document_.project().cameras.empty() ? 0 : static_cast<int>(Rig::open_project));
          },
          Qt::SingleShotConnection);
    }
  }
  if (!job_) hide();
  emit open_requested(files, text_of(shoot_.takes.at(take).name));
}

bool TakesWindow::settle_replacing(BatchOptions& options) {
  // The open project's file is Save's to write.
  std::erase_if(options.takes, [this](int take) {
    return QFileInfo(to_text(project_of(take))) == QFileInfo(to_text(document_.origin().file));
  });
  const auto exists = [this](int take) { return QFile::exists(to_text(project_of(take))); };
  const auto existing = std::ranges::count_if(options.takes, exists);
  if (existing == 0) return !options.takes.empty();
  const Answer answer =
      ask(this, {.text = tr("%1 of these takes have a project in that folder already.").arg(existing),
                 .detail = tr("Replacing a project loses the edits in it."),
                 .accept = existing < std::ssize(options.takes) ? tr("Make the others") : QString(),
                 .destroy = tr("Replace")});
  if (answer == Answer::accept) std::erase_if(options.takes, exists);
  if (answer == Answer::destroy) options.overwrite = Overwrite::allow;
  return answer != Answer::cancel;
}

Job* TakesWindow::start() {
  BatchOptions options{.folder = project_of(0).parent_path(), .takes = chosen_takes()};
  if (!device_() || !settle_replacing(options)) return nullptr;
  const auto rig = static_cast<Rig>(calibration_->currentIndex());
  if (rig == Rig::open_project) options.model = document_.project();
  if (rig == Rig::file) options.template_name = to_path(calibration_file_).string();
  for (const auto& [stage, box] : stages_) {
    if (!box->isChecked()) options.skip.insert(stage);
  }
  const auto work = [options, self = QPointer(this), shoot = shoot_,
                     device = device_()](const Progress& progress) {
    BatchOptions own = options;
    own.on_take = [&](const TakeOutcome& outcome) {
      QMetaObject::invokeMethod(QCoreApplication::instance(), [self, outcome, stop = progress.stop] {
        if (!self || stop.stop_requested()) return;
        self->outcomes_[outcome.take] = outcome;
        std::erase(self->waiting_, outcome.take);
        self->refresh();
      });
    };
    return make_take_projects(device, shoot, own, progress);
  };
  Job* job = job_ =
      jobs_.start(tr("Making the takes' projects"), work, this, [this](std::vector<TakeOutcome> takes) {
        if (std::erase_if(takes, [](const TakeOutcome& take) { return !take.project; }) > 0) show();
        if (export_->isChecked() && !takes.empty()) emit export_requested(takes);
      });
  connect(job, &Job::ended, this, [this, job] {
    if (job_ == job) waiting_.clear();
    refresh();
  });
  waiting_ = options.takes;
  refresh();
  return job;
}

}  // namespace seamline
