#pragma once

#include <set>

#include "compute/jobs/farm/farm_folder.h"
#include "compute/jobs/farm/farm_options.h"
#include "compute/jobs/farm/slurm.h"

namespace seamline {

struct FarmSubmission {
  int chunks = 0;
  int submitted = 0;      ///< By this call. The others were finished, or in the queue already.
  std::string array_job;  ///< Empty if none was.
  std::string join_job;
  bool finished = false;  ///< An earlier call's jobs have made the output.
};

/// An export whose chunks Slurm renders and joins. All that is known of it is in a folder beside the output,
/// so a later object for the same export carries on from there. docs/farm.md describes it.
///
/// Failures throw Error. A stop cancels the jobs, keeps the finished chunks and throws Cancelled. Any thread.
class FarmRender {
 public:
  /// Checks all that can be checked here, and writes nothing. An encoder that is left open is a software one,
  /// which every node has. `progress` outlives it.
  FarmRender(Project project, const ExportOptions& options, FarmOptions farm, const Progress& progress);

  /// Submits the chunks that are neither finished nor in the queue, and a join that follows them.
  FarmSubmission submit();
  /// After submit(). Once the output is there, it removes the folder.
  ExportResult wait();

  [[nodiscard]] const ExportResult& expected() const { return result_; }
  [[nodiscard]] const farm::Folder& folder() const { return folder_; }

 private:
  struct Script;

  [[nodiscard]] FarmSubmission submit_missing();
  void make_way(const slurm::Jobs& jobs);
  [[nodiscard]] std::vector<farm::Span> missing_spans() const;
  [[nodiscard]] std::string submit_chunks(const std::vector<farm::Span>& spans);
  void submit_join(slurm::Jobs& jobs, const std::string& new_array);
  [[nodiscard]] std::string submit_job(std::vector<std::string> options, const Script& script,
                                       const std::string& commands) const;
  void cancel_jobs() const;

  const Progress& progress_;
  Project project_;
  FarmOptions farm_;
  std::set<std::string> noted_;  ///< By the check, and so by every chunk too.
  ExportResult result_;
  farm::Plan plan_;
  farm::Folder folder_;
  int largest_array_ = 0;
};

}  // namespace seamline
