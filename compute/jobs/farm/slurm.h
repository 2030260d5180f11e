// Slurm, through its own commands. A failure throws Error with what the command said.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace seamline::slurm {

struct JobState {
  std::string name;    ///< "RUNNING", "TIMEOUT"; empty for a job that Slurm has forgotten.
  std::string reason;  ///< Why it waits.

  [[nodiscard]] bool has_ended() const;
  /// It is neither at its end nor on the way there.
  [[nodiscard]] bool is_live() const { return !has_ended() && name != "COMPLETING"; }
  /// It waits for something other than its turn.
  [[nodiscard]] bool is_stuck() const;
};

/// By id: "13", or "12_3" for a task of an array.
using Jobs = std::map<std::string, JobState>;

/// The most tasks that an array may have.
[[nodiscard]] int largest_array(const std::stop_token& stop);
/// Throws Error unless they are options for sbatch, and leave to us those by which jobs are followed.
void check_options(std::span<const std::string> words);
/// Sends what Slurm says of a job to a file in `folder`, if it can be named at all.
[[nodiscard]] std::string output_option(const std::filesystem::path& folder, const std::string& pattern);
/// Returns the job's id.
[[nodiscard]] std::string submit(std::vector<std::string> words, const std::stop_token& stop);
/// With those that ended lately.
[[nodiscard]] Jobs jobs_named(const std::string& name, const std::stop_token& stop);
/// `which` is an id, or "--name=NAME". It gives up on a controller that does not answer in a few seconds.
void cancel(const std::string& which);

}  // namespace seamline::slurm
