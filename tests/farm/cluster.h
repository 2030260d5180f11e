// A real Slurm of one node, for the test alone.
#pragma once

#include <memory>

#include "tests/support/servers.h"

namespace seamline::test {

/// Moves the process to a network of its own, which has only loopback. Call it before there is a second
/// thread. False where the system does not allow that.
[[nodiscard]] bool leave_the_network();

/// Its partition "open" runs jobs, and "shut" only queues them. Slurm's commands find it through SLURM_CONF.
class Cluster {
 public:
  static constexpr int kLargestArray = 4;

  [[nodiscard]] static bool is_installed();

  /// After leave_the_network(). Returns once the node takes jobs, or throws Error with the servers' logs.
  Cluster();
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  /// The ids of the jobs and tasks that have not ended, in order.
  [[nodiscard]] static QStringList queue();
  /// Lets a task of "shut" run.
  static void admit(const QString& job);
  /// Cancels every job, and waits for them to go.
  static bool empty();

 private:
  QTemporaryDir folder_;
  std::vector<std::unique_ptr<Background>> servers_;
};

}  // namespace seamline::test
