#include "ui/export/queue_window.h"

#include <QCheckBox>
#include <QDesktopServices>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QSignalBlocker>
#include <QStyledItemDelegate>
#include <QTreeWidget>
#include <QUrl>
#include <QVBoxLayout>

#include "app/document/export_queue.h"
#include "app/document/job_runner.h"
#include "app/document/paths.h"
#include "app/document/timecode.h"
#include "ui/widgets/job_view.h"
#include "ui/widgets/theme.h"

namespace seamline {
namespace {

using State = ExportItem::State;

enum Column : int { kFile, kPicture, kStatus };
constexpr int kIdRole = Qt::UserRole;
constexpr int kProgressRole = Qt::UserRole + 1;

/// Draws a bar under the status of a running item, and keeps a selected row's colours.
class ProgressDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    QStyledItemDelegate::paint(painter, option, index);
    const QVariant progress = index.data(kProgressRole);
    if (!progress.isValid()) return;
    QRectF bar(option.rect.left() + 4, option.rect.bottom() - 4, option.rect.width() - 12, 3);
    painter->fillRect(bar, theme::kCanvas);
    bar.setWidth(bar.width() * progress.toDouble());
    painter->fillRect(bar, theme::kAccent);
  }

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                               const QModelIndex& /*index*/) const override {
    return {0, option.fontMetrics.height() + 16};
  }

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    option->palette.setBrush(QPalette::HighlightedText, option->palette.text());
  }
};

QString status_of(const ExportItem& item) {
  switch (item.state) {
    case State::waiting: return QueueWindow::tr("Waiting");
    case State::running:
      if (item.farm && item.job->done() == 0 && !item.job->cancelling())
        return QueueWindow::tr("Waiting for the farm…");
      return item.job->total() > 0 || item.job->cancelling() ? progress_text(*item.job)
                                                             : QueueWindow::tr("Starting…");
    case State::done: return QueueWindow::tr("Done in %1").arg(duration_text(item.seconds));
    case State::failed: return QueueWindow::tr("Failed");
    case State::cancelled: break;
  }
  return QueueWindow::tr("Cancelled");
}

void fill_row(QTreeWidgetItem& row, const ExportItem& item) {
  const Size size = item.project->output.size;
  const QString picture = QString("%1×%2").arg(size.width).arg(size.height);
  row.setData(kFile, kIdRole, item.id);
  row.setText(kFile, to_text(item.options.path.filename()));
  row.setText(kPicture, item.files.size() > 1
                            ? QueueWindow::tr("%1 of %2").arg(item.files.size()).arg(picture)
                            : picture);
  row.setText(kStatus, status_of(item));
  const QColor colour = item.state == State::failed ? theme::kError
                        : item.state == State::done ? (item.notes.isEmpty() ? theme::kGood : theme::kWarning)
                        : item.state == State::running ? theme::kText
                                                       : theme::kDim;
  row.setForeground(kStatus, colour);
  const double done = item.job == nullptr
                          ? 0
                          : static_cast<double>(item.job->done()) /
                                static_cast<double>(std::max<std::int64_t>(item.job->total(), 1));
  row.setData(kStatus, kProgressRole, item.job == nullptr ? QVariant() : QVariant(done));
}

}  // namespace

void show_in_folder(const std::filesystem::path& file) {
  QDesktopServices::openUrl(QUrl::fromLocalFile(to_text(file.parent_path())));
}

QueueWindow::QueueWindow(ExportQueue& queue, QWidget* parent)
    : QDialog(parent), queue_(queue), list_(new QTreeWidget), detail_(theme::paragraph()) {
  setWindowTitle(tr("Export Queue"));
  setObjectName("Export queue");
  list_->setObjectName("exports");
  list_->setAccessibleName(tr("Exports"));
  list_->setHeaderLabels({tr("File"), tr("Picture"), tr("Status")});
  theme::set_role(list_, "table");
  list_->setRootIsDecorated(false);
  list_->setAllColumnsShowFocus(true);
  list_->setTextElideMode(Qt::ElideMiddle);
  list_->setItemDelegate(new ProgressDelegate(list_));
  list_->header()->setStretchLastSection(false);
  list_->header()->setSectionResizeMode(kFile, QHeaderView::Stretch);
  list_->setColumnWidth(kPicture, 130);
  list_->setColumnWidth(kStatus, 270);
  detail_->setObjectName("detail");
  detail_->setMinimumHeight(2 * fontMetrics().lineSpacing());
  detail_->setAlignment(Qt::AlignTop);
  detail_->setTextInteractionFlags(Qt::TextSelectableByMouse);

  auto* hold = new QCheckBox(tr("Hold the queue"));
  hold->setObjectName("hold");
  hold->setToolTip(tr("Start nothing more for now, so that editing has the whole computer."));
  hold->setChecked(queue_.held());
  connect(hold, &QCheckBox::toggled, &queue_, &ExportQueue::set_held);
  QPushButton* clear =
      theme::button(tr("Clear finished"), tr("Takes ended exports off the list. Their files stay."));
  connect(clear, &QPushButton::clicked, &queue_, &ExportQueue::remove_ended);
  auto* head = new QHBoxLayout;
  head->addWidget(hold);
  head->addStretch();
  head->addWidget(clear);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(12, 12, 12, 12);
  column->addLayout(head);
  column->addWidget(list_, 1);
  column->addWidget(detail_);
  column->addLayout(make_buttons());
  for (QPushButton* button : findChildren<QPushButton*>()) button->setAutoDefault(false);
  connect(&queue_, &ExportQueue::changed, this, &QueueWindow::show_items);
  connect(list_, &QTreeWidget::currentItemChanged, this, &QueueWindow::show_selection);
  resize(720, 380);
  list_->setFocus();
}

QHBoxLayout* QueueWindow::make_buttons() {
  using Item = const ExportItem&;
  auto* row = new QHBoxLayout;
  add_button(
      *row, tr("Earlier"), tr("Moves a waiting export up the queue."),
      [this](Item item) { return queue_.can_move(item.id, -1); },
      [this](Item item) { queue_.move(item.id, -1); });
  add_button(
      *row, tr("Later"), tr("Moves a waiting export down the queue."),
      [this](Item item) { return queue_.can_move(item.id, 1); },
      [this](Item item) { queue_.move(item.id, 1); });
  add_button(*row, tr("Cancel"), tr("Stops the export, and leaves no file."), &ExportItem::is_pending,
             [this](Item item) { queue_.cancel(item.id); });
  add_button(
      *row, tr("Try again"), tr("Queues it again, with the project as it was."),
      [](Item item) { return item.state == State::failed || item.state == State::cancelled; },
      [this](Item item) { queue_.retry(item.id); });
  add_button(
      *row, tr("Remove"), tr("Takes it off the list. A finished file stays."),
      [](Item item) { return item.state != State::running; }, [this](Item item) { queue_.remove(item.id); });
  buttons_.back().widget->setShortcut(QKeySequence::Delete);
  row->addStretch();
  add_button(
      *row, tr("Show in folder"), tr("Opens the folder that it is written to."), [](Item) { return true; },
      [](Item item) { show_in_folder(item.options.path); });
  return row;
}

void QueueWindow::add_button(QHBoxLayout& row, const QString& text, const QString& tooltip,
                             std::function<bool(const ExportItem&)> applies,
                             const std::function<void(const ExportItem&)>& run) {
  QPushButton* button = theme::button(text, tooltip);
  connect(button, &QPushButton::clicked, this, [this, run] {
    try {
      if (const ExportItem* item = selected()) run(*item);
    } catch (const Error& error) {
      theme::set_role(detail_, "error");
      detail_->setText(error.what());
    }
  });
  row.addWidget(button);
  buttons_.push_back({button, std::move(applies)});
}

const ExportItem* QueueWindow::selected() const {
  const QTreeWidgetItem* row = list_->currentItem();
  return row == nullptr ? nullptr : queue_.find(row->data(kFile, kIdRole).toInt());
}

void QueueWindow::showEvent(QShowEvent* event) {
  QDialog::showEvent(event);
  show_items();
}

void QueueWindow::show_items() {
  if (!isVisible()) return;
  const std::vector<ExportItem>& items = queue_.items();
  const int count = static_cast<int>(items.size());
  // The selection follows its export, or else keeps its place.
  const ExportItem* chosen = selected();
  const int place = chosen != nullptr ? static_cast<int>(chosen - items.data())
                                      : std::min(std::max(list_->currentIndex().row(), 0), count - 1);
  {
    const QSignalBlocker quiet(list_);
    while (list_->topLevelItemCount() > count) delete list_->topLevelItem(count);
    while (list_->topLevelItemCount() < count) list_->addTopLevelItem(new QTreeWidgetItem);
    for (int i = 0; i < count; ++i) fill_row(*list_->topLevelItem(i), items[i]);
    if (list_->currentItem() != list_->topLevelItem(place)) list_->setCurrentItem(list_->topLevelItem(place));
  }
  show_selection();
}

void QueueWindow::show_selection() {
  const ExportItem* item = selected();
  for (const Button& button : buttons_) button.widget->setEnabled(item != nullptr && button.applies(*item));
  const bool failed = item != nullptr && item->state == State::failed;
  const QString text = item == nullptr ? tr("Nothing is queued. Each export that you start waits its turn "
                                            "here, and you can go on editing.")
                       : failed        ? theme::sentence(item->problem)
                                       : (QStringList{to_text(item->options.path)} +
                                   (item->job != nullptr ? item->job->notes() : item->notes).mid(0, 2))
                                      .join('\n');
  if (detail_->text() == text) return;
  theme::set_role(detail_, failed ? "error" : "dim");
  detail_->setText(text);
}

}  // namespace seamline
