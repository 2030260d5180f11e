#include "ui/sync/sync_view.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>
#include <QVBoxLayout>

#include "app/document/analysis.h"
#include "ui/sync/waveform_lanes.h"
#include "ui/widgets/job_button.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

constexpr int kHeaderHeight = 40;
constexpr int kNameWidth = 104;
constexpr int kMostRowsShown = 6;

struct Synchronised {
  Project project;
  SyncResult result;
};

struct Status {
  QString text;
  const char* role = "dim";
};

Status status_of(const SourceSync& sync) {
  const int percent = qRound(100 * sync.confidence);
  switch (sync.outcome) {
    case SyncOutcome::sound: return {SyncView::tr("Sound %1%").arg(percent), ""};
    case SyncOutcome::motion: return {SyncView::tr("Motion %1%").arg(percent), ""};
    case SyncOutcome::timecode: return {SyncView::tr("Timecode"), "warning"};
    case SyncOutcome::locked: return {SyncView::tr("Locked")};
    case SyncOutcome::no_signal: return {SyncView::tr("No evidence")};
    case SyncOutcome::ambiguous: return {SyncView::tr("Ambiguous"), "warning"};
    case SyncOutcome::unrelated: break;
  }
  return {SyncView::tr("No match"), "error"};
}

}  // namespace

SyncView::SyncView(Document& document, JobRunner& jobs, std::shared_ptr<Device> device, QWidget* parent)
    : QWidget(parent),
      document_(document),
      jobs_(jobs),
      lanes_(new WaveformLanes(document)),
      column_(new QVBoxLayout),
      message_(theme::paragraph({}, "warning")) {
  setObjectName("sync");
  column_->setContentsMargins(12, WaveformLanes::kRulerHeight, 4, 0);
  column_->setSpacing(0);
  column_->addStretch();
  auto* body = new QWidget;
  auto* across = new QHBoxLayout(body);
  across->setContentsMargins({});
  across->setSpacing(0);
  across->addLayout(column_);
  across->addWidget(lanes_, 1);
  auto* scroller = new QScrollArea;
  scroller->setWidget(body);
  scroller->setWidgetResizable(true);
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setFocusPolicy(Qt::NoFocus);
  scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

  auto* down = new QVBoxLayout(this);
  down->setContentsMargins({});
  down->setSpacing(0);
  down->addWidget(make_header(std::move(device)));
  down->addWidget(scroller, 1);
  message_->setObjectName("sync message");
  message_->setContentsMargins(12, 4, 12, 6);
  down->addWidget(message_);

  connect(lanes_, &WaveformLanes::seek_requested, this, &SyncView::seek_requested);
  connect(&document, &Document::changed, this, &SyncView::refresh);
  connect(&document, &Document::refused, this, &SyncView::refresh);
  connect(&document, &Document::was_reset, this, [this] {
    for (const auto& clip : clips_) clip->source = {};
  });
  refresh();
}

QWidget* SyncView::make_header(std::shared_ptr<Device> device) {
  auto* method = new QComboBox;
  method->setObjectName("sync method");
  method->setAccessibleName(tr("Synchronise by"));
  method->addItems({tr("Automatic"), tr("By sound"), tr("By motion or flash"), tr("By timecode")});
  method->setToolTip(theme::tooltip(tr("Automatic tries sound, then motion or a flash, then timecode.")));
  method->setFocusPolicy(Qt::TabFocus);

  const auto start = [this, method, device = std::move(device)] {
    const auto work = [device, by = static_cast<SyncMethod>(method->currentIndex())](
                          const Project& project, const Progress& progress) {
      Synchronised done{project, find_sync(device, project, {by}, progress)};
      apply_sync(done.project, done.result);
      return done;
    };
    return start_analysis(document_, jobs_, tr("Synchronising"), tr("Synchronise"), work, this,
                          [this](const Synchronised& done) { show_result(done.result); });
  };
  auto* button = new JobButton(tr("Synchronise"), tr("Finds when each camera started."), start);
  button->setFixedWidth(180);

  auto* header = new QWidget;
  header->setFixedHeight(kHeaderHeight);
  auto* row = new QHBoxLayout(header);
  row->setContentsMargins(12, 0, 6, 0);
  row->addWidget(button);
  row->addWidget(method);
  row->addStretch();
  const auto add_tool = [&](const QString& icon, const QString& name, auto act) {
    QToolButton* tool = theme::tool_button(icon, name);
    tool->setObjectName(name);
    connect(tool, &QToolButton::clicked, this, act);
    row->addWidget(tool);
  };
  add_tool("zoom-out", tr("Zoom out"), [this] { lanes_->zoom(0.5); });
  add_tool("zoom-in", tr("Zoom in"), [this] { lanes_->zoom(2); });
  add_tool("fit", tr("Show whole clips"), [this] { lanes_->fit(); });
  return header;
}

void SyncView::add_row() {
  const auto source = static_cast<int>(rows_.size());
  const Row& row = rows_.emplace_back(Row{new QWidget, theme::label(), new QDoubleSpinBox, theme::label()});
  row.name->setFixedWidth(kNameWidth);
  row.offset->setObjectName(QString("offset %1").arg(source));
  row.offset->setAccessibleName(tr("Offset"));
  row.offset->setToolTip(
      theme::tooltip(tr("The time in this file at which the project starts. Up and Down step by a frame.")));
  row.offset->setButtonSymbols(QAbstractSpinBox::NoButtons);
  row.offset->setAlignment(Qt::AlignRight);
  row.offset->setKeyboardTracking(false);
  row.offset->setDecimals(4);
  row.offset->setRange(-86400, 86400);
  row.offset->setSuffix(" s");
  row.offset->setFixedWidth(fontMetrics().horizontalAdvance("-0000.0000 s") + 12);
  connect(row.offset, &QDoubleSpinBox::valueChanged, this, [this, source](double seconds) {
    document_.edit(tr("Offset"), [&](Project& project) {
      project.sources.at(source).offset_seconds = Rational::from_seconds(seconds);
    });
  });
  connect(row.offset, &QDoubleSpinBox::editingFinished, row.offset, &QWidget::clearFocus);
  row.state->setObjectName(QString("confidence %1").arg(source));
  row.state->setFixedWidth(fontMetrics().horizontalAdvance(tr("Motion %1%").arg(100)) + 10);

  row.widget->setFixedHeight(WaveformLanes::kLaneHeight);
  auto* layout = new QHBoxLayout(row.widget);
  layout->setContentsMargins({});
  for (QWidget* part : std::initializer_list<QWidget*>{row.name, row.offset, row.state})
    layout->addWidget(part);
  column_->insertWidget(source, row.widget);
  updateGeometry();
}

void SyncView::follow_sources() {
  std::vector<std::shared_ptr<Clip>> old = std::exchange(clips_, {});
  for (Source source : document_.project().sources) {
    source.offset_seconds = 0;
    const auto same =
        std::ranges::find_if(old, [&](const auto& clip) { return clip && clip->source == source; });
    clips_.push_back(same != old.end() ? std::move(*same) : std::make_shared<Clip>(Clip{source}));
  }
  for (const auto& gone : old) {
    if (gone && gone->reading) gone->reading->cancel();
  }
  if (std::ranges::none_of(clips_, [](const auto& clip) { return clip->found.has_value(); }))
    message_->hide();
}

void SyncView::read(const std::shared_ptr<Clip>& clip) {
  clip->asked = true;
  const auto work = [source = clip->source](const Progress& progress) {
    return std::make_shared<const Waveform>(source, progress);
  };
  clip->reading = jobs_.start({}, work, this, [this, clip](std::shared_ptr<const Waveform> waveform) {
    clip->waveform = std::move(waveform);
    refresh();
  });
  connect(clip->reading, &Job::failed, this, [this, clip](const QString& reason) {
    clip->error = reason;
    refresh();
  });
}

void SyncView::refresh() {
  follow_sources();
  while (rows_.size() < clips_.size()) add_row();
  for (; rows_.size() > clips_.size(); rows_.pop_back()) {
    rows_.back().offset->blockSignals(true);
    delete rows_.back().widget;
    updateGeometry();
  }
  const Project& project = document_.project();
  std::vector<std::shared_ptr<const Waveform>> waveforms;
  for (int i = 0; i < std::ssize(clips_) && isVisible(); ++i) {
    const Clip& clip = *clips_[i];
    if (!clip.asked) read(clips_[i]);
    waveforms.push_back(clip.waveform);

    const Row& row = rows_[i];
    const QString name = QString::fromStdString(name_of_source(project, i));
    row.name->setText(fontMetrics().elidedText(name, Qt::ElideMiddle, kNameWidth));
    row.name->setToolTip(theme::tooltip(name));
    const Rational offset = project.sources[i].offset_seconds;
    const QSignalBlocker quiet(row.offset);
    // Setting the same value again would wipe what is being typed.
    if (std::abs(row.offset->value() - offset.to_double()) > 5e-5) row.offset->setValue(offset.to_double());
    const bool still = clip.waveform && clip.waveform->duration_seconds() == 0;
    row.offset->setEnabled(!still);
    if (clip.waveform) row.offset->setSingleStep(1 / clip.waveform->rate().to_double());

    Status status{still ? tr("Still") : clip.waveform ? "" : tr("Reading…")};
    if (clip.found && clip.found->offset_seconds == offset && !still) status = status_of(*clip.found);
    if (!clip.error.isEmpty()) status = {tr("Unreadable"), "error"};
    row.state->setText(status.text);
    if (row.state->property("role") != status.role) theme::set_role(row.state, status.role);
    row.state->setToolTip(clip.error.isEmpty() ? QString() : theme::tooltip(clip.error));
  }
  lanes_->set_waveforms(std::move(waveforms));
}

void SyncView::show_result(const SyncResult& result) {
  if (result.sources.size() != clips_.size()) return;
  for (std::size_t i = 0; i < clips_.size(); ++i) clips_[i]->found = result.sources[i];
  QStringList notes;
  for (const std::string& note : result.notes) notes << QString::fromStdString(note);
  message_->setText(notes.join('\n'));
  message_->setVisible(!notes.isEmpty());
  updateGeometry();
  refresh();
}

QSize SyncView::sizeHint() const {
  const int rows = std::min(static_cast<int>(rows_.size()), kMostRowsShown);
  const int message = message_->isVisibleTo(this) ? message_->heightForWidth(width()) : 0;
  return {600, kHeaderHeight + WaveformLanes::kRulerHeight + rows * WaveformLanes::kLaneHeight + 2 + message};
}

void SyncView::showEvent(QShowEvent* /*event*/) {
  refresh();
}

}  // namespace seamline
