#include "ui/window/history_list.h"

#include <QScopedValueRollback>

#include "app/document/document.h"
#include "ui/widgets/theme.h"

namespace seamline {

class HistoryList::Steps : public QAbstractListModel {
 public:
  struct Step {
    History::StepId id = 0;
    QString name;
    bool operator==(const Step&) const = default;
  };

  using QAbstractListModel::QAbstractListModel;

  void follow(const History& history) {
    std::vector<Step> steps;
    for (std::size_t i = 0; i < history.size(); ++i)
      steps.push_back({history.step_at(i), history.name_at(i)});
    if (steps != steps_) {
      beginResetModel();
      steps_ = std::move(steps);
      endResetModel();
    }
    if (std::exchange(current_, history.index()) != history.index())
      emit dataChanged(index(0), index(rowCount({}) - 1));
  }

  [[nodiscard]] History::StepId step_at(int row) const { return steps_.at(row).id; }
  [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(steps_.size());
  }
  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    if (role == Qt::ForegroundRole)
      return std::cmp_greater(index.row(), current_) ? theme::kFaint : theme::kText;
    if (role != Qt::DisplayRole) return {};
    const QString& name = steps_.at(index.row()).name;
    return name.isEmpty() ? HistoryList::tr("As opened") : name;
  }

 private:
  std::vector<Step> steps_;
  std::size_t current_ = 0;
};

HistoryList::HistoryList(Document& document, QWidget* parent)
    : QListView(parent), document_(document), steps_(new Steps(this)) {
  setObjectName("history");
  setAccessibleName(tr("History"));
  theme::set_role(this, "flat");
  setUniformItemSizes(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setModel(steps_);
  connect(&document, &Document::state_changed, this, &HistoryList::follow);
}

void HistoryList::showEvent(QShowEvent* event) {
  QListView::showEvent(event);
  follow();
}

void HistoryList::follow() {
  if (!isVisible()) return;
  const QScopedValueRollback following(following_, true);
  steps_->follow(document_.history());
  setCurrentIndex(steps_->index(static_cast<int>(document_.history().index())));
}

void HistoryList::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
  QListView::currentChanged(current, previous);
  if (!following_ && current.isValid() && previous.isValid()) document_.go_to(steps_->step_at(current.row()));
}

}  // namespace seamline
