#pragma once

#include <QDialog>
#include <filesystem>
#include <functional>

class QHBoxLayout;
class QLabel;
class QTreeWidget;

namespace seamline {

class ExportQueue;
struct ExportItem;

/// Lists the queue, and stays open beside the editor.
class QueueWindow : public QDialog {
  Q_OBJECT

 public:
  QueueWindow(ExportQueue& queue, QWidget* parent);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  struct Button {
    QPushButton* widget;
    std::function<bool(const ExportItem&)> applies;
  };

  void add_button(QHBoxLayout& row, const QString& text, const QString& tooltip,
                  std::function<bool(const ExportItem&)> applies,
                  const std::function<void(const ExportItem&)>& run);
  [[nodiscard]] QHBoxLayout* make_buttons();
  [[nodiscard]] const ExportItem* selected() const;
  void show_items();
  void show_selection();

  ExportQueue& queue_;
  QTreeWidget* list_;
  QLabel* detail_;
  std::vector<Button> buttons_;
};

/// Opens the desktop's file manager where the file is.
void show_in_folder(const std::filesystem::path& file);

}  // namespace seamline
