#pragma once

#include <QObject>
#include <QStringList>
#include <memory>
#include <vector>

#include "compute/jobs/export/export.h"
#include "compute/jobs/farm/farm_options.h"

namespace seamline {

class Job;
class JobRunner;

struct ExportItem {
  enum class State { waiting, running, done, failed, cancelled };

  int id = 0;
  std::shared_ptr<Device> device;
  std::shared_ptr<const Project> project;  ///< As it was when it joined the queue.
  ExportOptions options;
  std::vector<std::filesystem::path> files;  ///< As export_files() names them.
  std::optional<FarmOptions> farm;           ///< If Slurm is to do the work.
  State state = State::waiting;
  Job* job = nullptr;  ///< While it runs.
  QString problem;     ///< Why it failed.
  QStringList notes;
  ExportResult result;
  double seconds = 0;

  [[nodiscard]] bool is_pending() const { return state == State::waiting || state == State::running; }
};

/// Runs exports one at a time, in order, while editing goes on. Those for the farm take no turn. An id that
/// is not there is ignored. GUI thread only.
class ExportQueue : public QObject {
  Q_OBJECT

 public:
  explicit ExportQueue(JobRunner& jobs, QObject* parent = nullptr) : QObject(parent), jobs_(jobs) {}

  /// For any project, open or not. Returns the item's id. Throws Error if a pending item writes one of its
  /// files.
  int add(std::shared_ptr<Device> device, Project project, const ExportOptions& options,
          const std::optional<FarmOptions>& farm = {});
  /// Those that have ended stay until they are removed.
  [[nodiscard]] const std::vector<ExportItem>& items() const { return items_; }
  [[nodiscard]] const ExportItem* find(int id) const;
  [[nodiscard]] int pending_count() const;
  [[nodiscard]] bool will_write(const std::filesystem::path& file) const;

  /// Swaps a waiting item with the waiting one before (-1) or after (1) it.
  void move(int id, int direction);
  [[nodiscard]] bool can_move(int id, int direction) const;
  void cancel(int id);
  void cancel_all();
  /// Puts one that failed or was cancelled at the end. Throws as add().
  void retry(int id);
  /// Any but the running one.
  void remove(int id);
  void remove_ended();

  /// While it is held, nothing more starts.
  void set_held(bool held);
  [[nodiscard]] bool held() const { return held_; }

 signals:
  /// Also as the running item progresses.
  void changed();
  void ended(const seamline::ExportItem& item);

 private:
  [[nodiscard]] ExportItem* item(int id);
  [[nodiscard]] int neighbour(int id, int direction) const;
  void start_next();
  void run(ExportItem& next);

  JobRunner& jobs_;
  std::vector<ExportItem> items_;
  int last_id_ = 0;
  bool held_ = false;
};

}  // namespace seamline
