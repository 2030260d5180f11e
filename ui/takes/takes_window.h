#pragma once

#include <QDialog>
#include <QPointer>
#include <functional>
#include <map>

#include "compute/jobs/takes/batch.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace seamline {

class Document;
class Job;
class JobButton;
class JobRunner;
class Table;

/// The takes on the cards that were dropped: one to open, or a project for each. It stays open beside the
/// editor.
class TakesWindow : public QDialog {
  Q_OBJECT

 public:
  /// `device` gives null until there is one.
  TakesWindow(Document& document, JobRunner& jobs, std::function<std::shared_ptr<Device>()> device,
              QWidget* parent);

  /// `folder` is where to suggest that the projects go.
  void show_shoot(Shoot shoot, const QString& folder);

 signals:
  /// A take's project if it has one, and otherwise its footage.
  void open_requested(const QStringList& files, const QString& name);
  /// Each has a project.
  void export_requested(const std::vector<seamline::TakeOutcome>& takes);

 private:
  [[nodiscard]] QWidget* make_recipe();
  [[nodiscard]] std::filesystem::path project_of(int take) const;
  /// The selected takes if there are several, and otherwise all; only complete ones.
  [[nodiscard]] std::vector<int> chosen_takes() const;
  /// Leaves out the takes whose projects are to stay. False if the user cancels.
  [[nodiscard]] bool settle_replacing(BatchOptions& options);
  [[nodiscard]] Job* start();
  void choose_calibration();
  void open_take(int take);
  void refresh();

  Document& document_;
  JobRunner& jobs_;
  std::function<std::shared_ptr<Device>()> device_;
  Shoot shoot_;
  std::map<int, TakeOutcome> outcomes_;
  std::vector<int> waiting_;  ///< The first is being made.
  QString calibration_file_;
  QPointer<Job> job_;
  QLabel *summary_, *notes_;
  Table* table_;
  QComboBox* calibration_;
  std::map<AutoStage, QCheckBox*> stages_;
  QLineEdit* folder_;
  QCheckBox* export_;
  QPushButton* open_;
  JobButton* make_;
};

}  // namespace seamline
