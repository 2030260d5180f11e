#pragma once

#include <QListView>

namespace seamline {

class Document;

/// The undo steps, oldest first. Choosing one undoes or redoes up to it.
class HistoryList : public QListView {
  Q_OBJECT

 public:
  explicit HistoryList(Document& document, QWidget* parent = nullptr);

 protected:
  void showEvent(QShowEvent* event) override;
  void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

 private:
  class Steps;
  void follow();

  Document& document_;
  Steps* steps_;
  bool following_ = false;
};

}  // namespace seamline
