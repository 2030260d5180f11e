#include "compute/jobs/farm/slurm.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <sstream>
#include <thread>

#include "compute/core/clock.h"
#include "compute/core/error.h"
#include "compute/jobs/farm/program.h"

namespace seamline::slurm {
namespace {

/// Without the user's filters, which would hide jobs.
std::vector<std::string> environment() {
  std::vector<std::string> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    if (!setting.starts_with("SQUEUE_") && !setting.starts_with("SCANCEL_")) kept.emplace_back(setting);
  }
  return kept;
}

std::string call(const std::vector<std::string>& words, const std::stop_token& stop) {
  const std::optional<farm::ProgramOutcome> outcome = farm::run_program(words, environment(), stop);
  if (!outcome) {
    throw Error(
        "Slurm's {} is not installed here; run this where sbatch works, or give another scheduler "
        "`seamline render --frames A:B` and `seamline join`",
        words.front());
  }
  if (outcome->succeeded) return outcome->out;
  const std::string& said = outcome->err.empty() ? outcome->out : outcome->err;
  throw Error("Slurm's {} failed: {}", words.front(), said.substr(0, said.find_last_not_of('\n') + 1));
}

/// The first after `key`.
int number_after(std::string_view text, std::string_view key, int otherwise) {
  const std::size_t digit = text.find_first_of("0123456789", text.find(key));
  if (digit != std::string_view::npos) std::from_chars(&text[digit], text.data() + text.size(), otherwise);
  return otherwise;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

}  // namespace

bool JobState::has_ended() const {
  return is_among(name, {"", "BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL",
                         "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT"});
}

bool JobState::is_stuck() const {
  return name == "PENDING" &&
         !is_among(reason, {"None", "Priority", "Resources", "Dependency", "JobArrayTaskLimit", "BeginTime"});
}

int largest_array(const std::stop_token& stop) {
  const std::string settings = call({"scontrol", "show", "config"}, stop);
  return std::min(number_after(settings, "\nMaxArraySize", INT_MAX),
                  number_after(settings, "max_array_tasks=", INT_MAX));
}

void check_options(std::span<const std::string> words) {
  bool may_be_value = false;
  for (const std::string& word : words) {
    const bool is_option = word.starts_with('-') && word != "-" && word != "--";
    if (!is_option && !may_be_value) throw Error("{} is not an option for sbatch, such as --qos=high", word);
    may_be_value = is_option && word.find('=') == std::string::npos;
    const std::string name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
    if (is_among(name, {"-M", "--clusters", "--cluster"}))
      throw Error("{} would hide the jobs from squeue; name the cluster in SLURM_CLUSTERS", name);
    if (is_among(name, {"-a", "--array", "-J", "--job-name", "-o", "--output", "-e", "--error", "-D",
                        "--chdir", "-W", "--wait", "--wrap", "--test-only"})) {
      throw Error("sbatch's {} is not for a farm render, which names, logs and follows its own jobs; drop it",
                  name);
    }
  }
}

std::string output_option(const std::filesystem::path& folder, const std::string& pattern) {
  std::string option = "--output=";
  for (const char letter : folder.string()) {
    // A backslash anywhere turns the whole pattern off.
    if (letter == '\\') return "--output=/dev/null";
    option.append(letter == '%' ? 2 : 1, letter);
  }
  return option + '/' + pattern;
}

std::string submit(std::vector<std::string> words, const std::stop_token& stop) {
  words.insert(words.begin(), {"sbatch", "--parsable"});
  const std::string answer = call(words, stop);
  // A site's wrapper may print lines of its own first.
  std::string id = answer.substr(answer.rfind('\n', answer.size() - 2) + 1);
  id = id.substr(0, id.find_first_not_of("0123456789"));
  if (id.empty()) throw Error("Slurm's sbatch named no job: {}", answer);
  return id;
}

Jobs jobs_named(const std::string& name, const std::stop_token& stop) {
  std::istringstream lines(call(
      {"squeue", "--noheader", "--all", "--array", "--states=all", "--name=" + name, "--format=%i %T %r"},
      stop));
  Jobs jobs;
  std::string id;
  for (JobState state; lines >> id >> state.name && std::getline(lines >> std::ws, state.reason);)
    jobs[id] = state;
  return jobs;
}

void cancel(const std::string& which) {
  constexpr double kPatienceSeconds = 10;
  std::stop_source late;
  const std::jthread timer([&](const std::stop_token& done) {
    if (sleep_for(kPatienceSeconds, done)) late.request_stop();
  });
  try {
    call({"scancel", "--quiet", which}, late.get_token());
  } catch (const Cancelled&) {
    throw Error("Slurm does not answer, so the jobs may go on; stop them with: scancel {}", which);
  }
}

}  // namespace seamline::slurm
